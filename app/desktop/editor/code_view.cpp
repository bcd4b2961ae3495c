#include "app/desktop/editor/code_view.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/desktop/editor/highlight.hpp"
#include "app/desktop/widgets.hpp"
#include "viz/scene/icons.hpp"

namespace warpwatch::app {
namespace {

using viz::Face;
using viz::Rect;
using viz::Role;

constexpr float kGutter = 88, kScrollbarRoom = 24;
constexpr int kTabColumns = 4;
constexpr std::size_t kMostMessageRows = 4;

}  // namespace

/// One frame's work.
class CodeView::Pass {
 public:
  Pass(CodeView& view, const viz::Canvas& canvas, Rect area, TextBuffer& buffer,
       const CodeMarks& marks)
      : view_(view),
        canvas_(canvas.clipped(area)),
        area_(area),
        text_(area),
        buffer_(buffer),
        marks_(marks) {
    text_.cut_left(kGutter);
    text_.cut_right(kScrollbarRoom);
  }

  void run() {
    const bool is_edited = std::exchange(view_.revision_, buffer_.revision()) != buffer_.revision();
    if (is_edited) view_.tokens_ = source::tokenise(buffer_.text());
    follow_pointer();
    if (std::exchange(view_.cursor_, buffer_.cursor()) != buffer_.cursor() || is_edited) {
      reveal_cursor();
    }
    follow_wheel();
    show_scrollbar();
    Rect rest = area_;
    for (int row = view_.first_row_; row < buffer_.rows() && rest.h >= kRowHeight - 1; ++row) {
      draw_row(rest.cut_top(kRowHeight), row);
      if (const LineMessage* message = message_on(row)) draw_message(rest, *message);
    }
  }

 private:
  int page() const { return std::max(1, static_cast<int>(area_.h / kRowHeight)); }

  const LineMessage* message_on(int row) const {
    const auto found = std::ranges::find(marks_.messages, row, &LineMessage::row);
    return found == marks_.messages.end() ? nullptr : &*found;
  }

  std::vector<viz::RichText> rows_of(const LineMessage& message) const {
    std::vector<viz::RichText> rows = canvas_.wrap({{message.text}}, viz::kLabel.within(text_.w));
    rows.resize(std::clamp<std::size_t>(rows.size(), 1, kMostMessageRows));
    return rows;
  }

  int height_of(int row) const {
    const LineMessage* message = message_on(row);
    return message ? 1 + static_cast<int>(rows_of(*message).size()) : 1;
  }

  /// Takes one character off the text, and gives where the next one starts.
  float advance(std::string_view& text, float x) const {
    const std::string_view before = text;
    if (viz::take_character(text) != '\t') {
      return x + canvas_.width(before.substr(0, before.size() - text.size()), viz::kCode);
    }
    const float tab = kTabColumns * canvas_.width(" ", viz::kCode);
    return (std::floor(x / tab + 0.01F) + 1) * tab;
  }

  float x_of(int row, std::size_t place) const {
    const TextRange span = buffer_.row(row);
    float x = 0;
    for (auto text = buffer_.slice({span.from, std::clamp(place, span.from, span.to)});
         !text.empty();) {
      x = advance(text, x);
    }
    return x;
  }

  std::size_t place_at(viz::Point point) const {
    int row = view_.first_row_;
    if (point.y < area_.y) row = std::max(0, row - 1);
    for (float y = area_.y; (y += height_of(row) * kRowHeight) < point.y && y < area_.bottom();) {
      ++row;
    }
    const TextRange span = buffer_.row(row);
    const float wanted = point.x - text_.x + view_.left_;
    float x = 0;
    for (std::string_view text = buffer_.slice(span); !text.empty();) {
      const std::size_t place = span.to - text.size();
      const float from = std::exchange(x, advance(text, x));
      if (wanted < (from + x) / 2) return place;
    }
    return span.to;
  }

  void follow_pointer() {
    const viz::Point pointer = in_design_units(ImGui::GetMousePos());
    const bool is_on_text = is_hovered_ && pointer.x < text_.right();
    if (is_on_text) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    if (is_on_text && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
      const std::size_t place = place_at(pointer);
      const int clicks = ImGui::GetMouseClickedCount(ImGuiMouseButton_Left);
      view_.is_dragging_ = clicks == 1;
      if (clicks == 1) return buffer_.move_to(place, ImGui::GetIO().KeyShift);
      return buffer_.select(clicks == 2 ? buffer_.word_at(place)
                                        : buffer_.row(buffer_.row_of(place)));
    }
    view_.is_dragging_ = view_.is_dragging_ && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (view_.is_dragging_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
      buffer_.move_to(place_at(pointer), true);
    }
  }

  /// The first row of the page that ends with this one.
  int top_for(int row) const {
    for (int room = page() - height_of(row); row > 0 && room >= height_of(row - 1);) {
      room -= height_of(--row);
    }
    return row;
  }

  void reveal_cursor() {
    const int row = buffer_.row_of(buffer_.cursor());
    const bool jumps = row < view_.first_row_ - 2 || top_for(row) > view_.first_row_ + 2;
    view_.first_row_ = std::clamp(jumps ? row - page() / 3 : view_.first_row_, top_for(row), row);
    const float x = x_of(row, buffer_.cursor());
    if (x < view_.left_ || x > view_.left_ + text_.w - 4) {
      view_.left_ = x < text_.w - 4 ? 0 : x - text_.w * 0.7F;
    }
  }

  void follow_wheel() {
    if (!is_hovered_) return;
    const ImGuiIO& io = ImGui::GetIO();
    const float rows = -std::copysign(std::ceil(3 * std::abs(io.MouseWheel)), io.MouseWheel);
    const float sideways = io.KeyShift ? rows : -3 * io.MouseWheelH;
    view_.left_ = std::max(0.F, view_.left_ + sideways * kRowHeight);
    if (!io.KeyShift) view_.first_row_ += static_cast<int>(rows);
  }

  /// It counts in rows, since a float cannot count the pixels of a long file.
  void show_scrollbar() {
    const int last_top = top_for(buffer_.rows() - 1);
    ImS64 top = std::clamp(view_.first_row_, 0, last_top);
    if (last_top > 0) {
      ImRect track = ImGui::GetCurrentWindow()->Rect();
      track.Min.x = track.Max.x - ImGui::GetStyle().ScrollbarSize;
      ImGui::ScrollbarEx(track, ImGui::GetID("rows"), ImGuiAxis_Y, &top, page(), last_top + page());
    }
    view_.first_row_ = static_cast<int>(top);
  }

  /// The part of a row that a span covers; with the line's end, a little more.
  Rect extent(Rect strip, int row, TextRange span) const {
    const float origin = text_.x - view_.left_, end = span.to > buffer_.row(row).to ? 8 : 0;
    return Rect::between(origin + x_of(row, span.from), strip.y, origin + x_of(row, span.to) + end,
                         strip.bottom());
  }

  void draw_row(Rect strip, int row) const {
    const TextRange span = buffer_.row(row), selected = buffer_.selection();
    const bool has_cursor = marks_.has_cursor && buffer_.row_of(buffer_.cursor()) == row;
    draw_gutter(strip, row, has_cursor);

    const viz::Canvas canvas = canvas_.clipped(text_.inset(-2, 0));
    if (marks_.has_cursor && !selected.empty() && selected.from <= span.to &&
        selected.to > span.from) {
      canvas.box(extent(strip, row, selected), Role::kRule, 3);
    }
    for (auto match = std::ranges::lower_bound(marks_.matches, span.from, {}, &TextRange::from);
         match != marks_.matches.end() && match->from < span.to; ++match) {
      const Rect box = extent(strip, row, *match);
      if (box.x > text_.right()) break;
      canvas.outline(box.inset(-1, 1), {Role::kNow}, 4);
    }
    draw_text(canvas, strip.centre().y, span);
    if (std::ranges::count(marks_.struck, row) > 0) {
      const std::size_t indent =
          std::min(buffer_.slice(span).find_first_not_of(" \t"), span.to - span.from);
      const Rect code = extent(strip, row, {span.from + indent, span.to});
      canvas.line(code.left_middle(), code.right_middle(), {Role::kWaitingText, 3});
    }
    if (!has_cursor) return;
    const float x = text_.x - view_.left_ + x_of(row, buffer_.cursor());
    canvas.box({x - 1, strip.y + 2, 2, strip.h - 4}, Role::kText);
  }

  void draw_gutter(Rect strip, int row, bool has_cursor) const {
    if (const LineMessage* message = message_on(row)) {
      const float height = height_of(row) * strip.h;
      canvas_.box({strip.x, strip.y, strip.w, height}, viz::tint(message->role));
      canvas_.box({strip.x, strip.y, 4, height}, message->role);
    } else if (has_cursor) {
      canvas_.box(strip, {Role::kRaised, 0.6F});
    }
    canvas_.text(
        {text_.x - 20, strip.centre().y}, std::to_string(row + 1),
        viz::kNote.with(Face::kMono).in(has_cursor ? Role::kText : Role::kSecondary).right());
  }

  /// In runs that end with a token, at a tab, or where the text leaves sight.
  void draw_text(const viz::Canvas& canvas, float y, TextRange span) const {
    float x = 0;
    for (std::size_t place = span.from; place < span.to && x < view_.left_ + text_.w;) {
      const auto token = std::ranges::upper_bound(view_.tokens_, place, {}, &source::Token::end);
      const bool is_inside = token != view_.tokens_.end() && token->offset <= place;
      const std::size_t end = token == view_.tokens_.end() ? span.to
                              : is_inside                  ? token->end()
                                                           : token->offset;
      const std::string_view whole = buffer_.slice({place, std::min(end, span.to)});
      std::string_view rest = whole;
      const float from = x;
      do {
        x = advance(rest, x);
      } while (!rest.empty() && rest.front() != '\t' && whole.front() != '\t' &&
               x < view_.left_ + text_.w);
      const std::string_view run = whole.substr(0, whole.size() - rest.size());
      if (x > view_.left_ && run.find_first_not_of(" \t") != std::string_view::npos) {
        canvas.text({text_.x - view_.left_ + from, y}, run,
                    is_inside ? style_of(*token) : viz::kCode);
      }
      place += run.size();
    }
  }

  /// Cut off the top of the area.
  void draw_message(Rect& area, const LineMessage& message) const {
    constexpr float kLift = 2;
    const Role role = viz::text_role(message.role);
    if (message.role != Role::kSecondary) {
      viz::draw_icon(canvas_,
                     message.role == Role::kWrong ? viz::Icon::kCross : viz::Icon::kWarning,
                     {text_.x - 28, area.y + kRowHeight / 2 - kLift}, 17, role);
    }
    for (const viz::RichText& row : rows_of(message)) {
      if (area.h < kRowHeight - 1) return;
      canvas_.text({text_.x, area.cut_top(kRowHeight).centre().y - kLift}, row,
                   viz::kLabel.in(role));
    }
  }

  CodeView& view_;
  viz::Canvas canvas_;
  /// The whole, and the part of it beside the line numbers.
  Rect area_, text_;
  TextBuffer& buffer_;
  const CodeMarks& marks_;
  bool is_hovered_ = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
};

void CodeView::show(const viz::Canvas& canvas, Rect area, TextBuffer& buffer,
                    const CodeMarks& marks) {
  const Pane pane("code", area);
  Pass(*this, canvas, area, buffer, marks).run();
}

}  // namespace warpwatch::app
