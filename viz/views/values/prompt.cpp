#include <utility>

#include "viz/scene/widgets.hpp"
#include "viz/text/origins.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/values/pictures.hpp"

namespace warpwatch::viz {
namespace {

class PromptView : public View {
 public:
  PromptView(RichText caption, std::string reason, std::string button, Action action,
             Selection shown, std::optional<analysis::Question> wanted)
      : reason_(std::move(reason)), button_(std::move(button)), action_(std::move(action)) {
    story_.empty = true;
    story_.least_width = kNarrowStage;
    story_.shown = std::move(shown);
    story_.wanted = wanted;
    add_moment(0, "", std::move(caption));
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& /*cursor*/) const override {
    constexpr float kLineHeight = 40;
    draw_stage_heading(canvas, stage, story_, "", "");
    const TextStyle style{26, Face::kRegular, Role::kSecondary, Align::kCentre, stage.w * 0.7F};
    const std::vector<RichText> lines = canvas.wrap({{reason_}}, style);
    Point at{stage.centre().x, stage.centre().y - kLineHeight * (lines.size() + 1) / 2};
    for (const RichText& line : lines) {
      canvas.text(at, line, style);
      at.y += kLineHeight;
    }
    draw_button(canvas, Rect::around({at.x, at.y + 30}, button_width(canvas, button_), 44), button_,
                action_);
  }

 private:
  std::string reason_, button_;
  Action action_;
};

}  // namespace

std::unique_ptr<View> make_prompt_view(RichText caption, std::string reason, std::string button,
                                       Action action, Selection shown,
                                       std::optional<analysis::Question> wanted) {
  return std::make_unique<PromptView>(std::move(caption), std::move(reason), std::move(button),
                                      std::move(action), std::move(shown), wanted);
}

std::unique_ptr<View> make_unfetched_view(const Subject& subject, Selection shown,
                                          const analysis::Question& wanted) {
  const Catalog& words = subject.words;
  return make_prompt_view(rich(words, "values.unfetched.caption"), words("values.unfetched.reason"),
                          words("values.unfetched.button"), RunCommand::kFollow, std::move(shown),
                          wanted);
}

std::string warning_of(const Catalog& words, const analysis::Agreement& agreement) {
  return agreement.kind >= analysis::Agreement::Kind::kRounded ? describe(words, agreement) : "";
}

}  // namespace warpwatch::viz
