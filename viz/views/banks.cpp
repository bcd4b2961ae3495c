#include "viz/views/banks.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/checks/costs/banks.hpp"
#include "analysis/checks/races/removed_accesses.hpp"
#include "analysis/names.hpp"
#include "viz/views/choices.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::kBanks;
using trace::kWarpSize;

constexpr float kPassNameColumn = 88, kStateColumn = 78, kCellHeight = 44, kBankFootHeight = 64;
constexpr float kLowestPass = 34, kHighestPass = 58, kShortestWires = 150;

enum class LaneTurn : std::uint8_t { kDone, kWaits, kNow };

LaneTurn turn_of(std::size_t pass, std::size_t step) {
  return pass + 1 == step ? LaneTurn::kNow : pass < step ? LaneTurn::kDone : LaneTurn::kWaits;
}

Role role_of(LaneTurn turn) {
  return turn == LaneTurn::kNow    ? Role::kRunning
         : turn == LaneTurn::kDone ? Role::kRaised
                                   : Role::kWaiting;
}

class BanksView : public View {
 public:
  BanksView(const Subject& subject, const analysis::LaneEvent& choice)
      : trace_(subject.trace),
        words_(subject.words),
        block_(*choice.block),
        index_(choice.index),
        event_(block_.events[index_]),
        access_(analysis::warp_access(trace_, block_, event_, trace::Space::kShared)),
        passes_(analysis::serve_in_passes(access_)) {
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      for (const int lane : trace::Lanes{passes_[pass]}) {
        pass_of_[lane] = pass;
        for (int word = 0; word < words_each(); ++word) queues_[bank(lane, word)].push_back(lane);
      }
    }
    story_.steps = passes_.size();
    story_.shown = {block_.launch, block_.block, event_.warp, {}, event_.line};
    story_.least_width = 930;
    story_.footnote = words_("banks.footnote");
    story_.cost = static_cast<int>(passes_.size());
    story_.cost_name = words_("banks.cost");
    story_.key_step = std::min<std::size_t>(2, steps());
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const std::size_t step = cursor.done();
    const Rect foot = stage.cut_bottom(kBankFootHeight);
    draw_divider(canvas, foot, foot.y);
    if (!cursor.hide_future) draw_fullest_bank(canvas, foot.inset(kPadding, 0), step);

    Rect area = stage.inset(kPadding - 8, 0);
    Rect heading = area.cut_top(kHeadingHeight).inset(8, 0);
    heading.cut_right(canvas.text(heading.right_middle(), formula(), kCode.right()).w + kPadding);
    draw_heading(canvas, heading, words_("view.warp_title", {{"warp", event_.warp}}),
                 words_(access_.is_load ? "banks.reads" : "banks.writes", {{"line", event_.line}}));
    area = area.inset(0, 10);
    const float room = area.h - 2 * kCellHeight - kShortestWires;
    const int visible = std::clamp<int>(room / kLowestPass, 1, steps());
    const Rect rows = area.cut_bottom(std::min(room, std::max(visible, 3) * kHighestPass));
    area.cut_bottom(10);
    const Rect lanes = area.cut_top(kCellHeight), banks = area.cut_bottom(kCellHeight);
    draw_wires(canvas, columns(area), cursor);
    draw_lanes(canvas, lanes, step);
    draw_banks(canvas, banks, cursor);
    draw_passes(canvas, {rows.x, rows.y, rows.w, std::min(rows.h, visible * kHighestPass)}, visible,
                cursor);
  }

  SourceMarks marks(std::size_t /*step*/) const override {
    return {{{event_.line, std::to_string(event_.warp)}}, event_.line};
  }

  std::string progress(std::size_t step) const override {
    return words_("banks.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t /*step*/) const override {
    return instant_of(trace_, block_, index_);
  }

 private:
  int words_each() const { return std::max<int>(1, access_.width / analysis::kBankBytes); }
  std::uint64_t word(int lane) const { return access_.addresses[lane] / analysis::kBankBytes; }
  int bank(int lane, int nth_word = 0) const { return (word(lane) + nth_word) % kBanks; }

  /// A narrow stage does without the words on the right of each pass.
  static bool is_narrow(Rect row) { return row.w < 1088; }

  static Rect columns(Rect row) {
    const bool narrow = is_narrow(row);
    row.cut_left(narrow ? kPassNameColumn - 6 : kPassNameColumn);
    row.cut_right(narrow ? 0 : kStateColumn);
    return row;
  }

  /// A lane for each different word that is wanted from a bank.
  std::vector<int> distinct(const std::vector<int>& queue) const {
    std::set<std::uint64_t> seen;
    std::vector<int> lanes = queue;
    std::erase_if(lanes, [&](int lane) { return !seen.insert(word(lane)).second; });
    return lanes;
  }

  int fullest_bank() const {
    const auto size = [&](const std::vector<int>& queue) { return distinct(queue).size(); };
    return static_cast<int>(std::ranges::max_element(queues_, {}, size) - queues_.begin());
  }

  /// The rule that the addresses follow, if they step evenly from lane to lane.
  std::string formula() const {
    const auto stride = static_cast<std::int64_t>(word(1) - word(0));
    bool even = access_.mask == trace::kAllLanes && stride >= 0 && words_each() == 1;
    for (int lane = 0; even && lane < kWarpSize; ++lane) {
      even = word(lane) == word(0) + stride * lane;
    }
    if (!even) return words_("banks.formula.general");
    return words_(bank(0) == 0 ? "banks.formula.stride" : "banks.formula.offset",
                  {{"stride", stride}, {"offset", bank(0)}});
  }

  RichText summary() const {
    const analysis::PassCount count = analysis::count_passes(access_);
    const Fields fields = {{"passes", count.actual},
                           {"words", distinct(queues_[fullest_bank()]).size()},
                           {"bytes", access_.width},
                           {"access", words_(access_.is_load ? "banks.read" : "banks.write")}};
    const std::vector<int> lanes = lanes_of(access_.mask);
    const std::size_t different = distinct(lanes).size();
    const char* key = count.actual > count.best ? (words_each() > 1 ? "wide_conflict" : "conflict")
                      : count.actual > 1        ? "wide"
                      : different == lanes.size() ? "spread"
                      : different == 1            ? "broadcast"
                                                  : "shared";
    return rich(words_, std::string("banks.caption.") + key, fields);
  }

  void add_moments() {
    add_moment(0, words_("banks.request"),
               rich(words_, "banks.caption.request", {{"count", trace::lane_count(access_.mask)}}));
    int waiting = trace::lane_count(access_.mask);
    for (std::size_t pass = 1; pass <= steps(); ++pass) {
      const int served = trace::lane_count(passes_[pass - 1]);
      waiting -= served;
      const bool is_told = pass == story_.key_step || pass == steps();
      captions_.push_back(is_told
                              ? summary()
                              : rich(words_, "banks.caption.pass",
                                     {{"pass", pass}, {"count", served}, {"waiting", waiting}}));
      if (is_told || pass <= 4) {
        add_moment(pass, words_("banks.pass", {{"pass", pass}}), captions_.back());
      }
    }
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    return step == 0 ? std::nullopt : std::optional(captions_[step - 1]);
  }

  bool is_hidden(int lane, const Cursor& cursor) const {
    return cursor.hide_future && pass_of_[lane] >= cursor.done();
  }

  void draw_wires(const Canvas& canvas, Rect area, const Cursor& cursor) const {
    for (const LaneTurn turn : {LaneTurn::kDone, LaneTurn::kWaits, LaneTurn::kNow}) {
      for (const int lane : trace::Lanes{access_.mask}) {
        if (turn_of(pass_of_[lane], cursor.done()) != turn || is_hidden(lane, cursor)) continue;
        const Point from{area.column(lane, kWarpSize).centre().x, area.y};
        const Point to{area.column(bank(lane), kBanks).centre().x, area.bottom()};
        Pen pen = turn == LaneTurn::kNow    ? Pen{Role::kRunning, 4}
                  : turn == LaneTurn::kDone ? Pen{}
                                            : Pen{{Role::kWaiting, 0.8F}};
        if (pass_of_[lane] == cursor.done() && cursor.motion() > 0) {
          pen = {{Role::kRunning, cursor.motion(), Role::kWaiting}, 2 + 2 * cursor.motion()};
        }
        canvas.curve(from, {from.x, area.centre().y}, {to.x, area.centre().y}, to, pen);
      }
    }
  }

  void draw_lanes(const Canvas& canvas, Rect row, std::size_t step) const {
    canvas.text({row.x + 8, row.centre().y}, words_("view.lane"), kStrongLabel);
    draw_lane_row(canvas, columns(row), access_.mask,
                  [&](int lane) { return role_of(turn_of(pass_of_[lane], step)); });
    offer_lanes(canvas, columns(row), block_, event_.warp, access_.mask);
  }

  /// Busy banks side by side cannot all bear a number in a narrow row.
  bool has_room_for_label(Rect row, int number) const {
    const auto busy = [&](int other) {
      return other >= 0 && other < kBanks && !queues_[other].empty();
    };
    return number % number_interval(columns(row).w / kBanks) == 0 ||
           (!busy(number - 1) && !busy(number + 1));
  }

  void draw_banks(const Canvas& canvas, Rect row, const Cursor& cursor) const {
    canvas.text({row.x + 8, row.centre().y}, words_("banks.bank"), kStrongLabel);
    for (int number = 0; number < kBanks; ++number) {
      const Rect cell = columns(row).column(number, kBanks).inset(1, 0);
      const bool busy = !queues_[number].empty() && !is_hidden(queues_[number].front(), cursor);
      canvas.box(cell, busy ? Role::kText : Role::kRaised, 2);
      if (!has_room_for_label(row, number)) continue;
      const bool beside_busy = !queues_[(number + 1) % kBanks].empty() ||
                               !queues_[(number + kBanks - 1) % kBanks].empty();
      if (!busy && is_narrow(row) && (number % 4 != 0 || beside_busy)) continue;
      canvas.text(cell.centre(), std::to_string(number),
                  (busy ? kStrongNote.in(Role::kPanel) : kNote).centred());
    }
  }

  /// Under each bank, the lane that it serves in a pass, or how many share its word.
  void draw_served(const Canvas& canvas, Rect row, std::size_t pass, Role role) const {
    std::array<std::vector<int>, kBanks> served;
    for (const int lane : trace::Lanes{passes_[pass]}) served[bank(lane)].push_back(lane);
    const Rect cells = columns(row).inset(0, std::max(3.F, row.h * 0.12F));
    const auto chip = [&](int number) {
      Rect cell = cells.column(number, kBanks);
      cell.w *= static_cast<float>(std::min(words_each(), kBanks - number));
      return cell.inset(1, 0);
    };
    for (int number = 0; number < kBanks; ++number) {
      if (!served[number].empty()) draw_tag(canvas, chip(number), role);
    }
    float free_from = 0;
    for (int number = 0; number < kBanks; ++number) {
      const std::vector<int>& lanes = served[number];
      if (lanes.empty() || (words_each() == 1 && !has_room_for_label(row, number))) continue;
      const std::string label =
          lanes.size() == 1 ? std::to_string(lanes[0]) : "×" + std::to_string(lanes.size());
      const Rect text =
          Rect::around(chip(number).centre(), canvas.width(label, kStrongNote) + 2, cells.h);
      if (text.x < free_from) continue;
      if (text.w > chip(number).w + 2) draw_tag(canvas, text, role);
      canvas.text(text.centre(), label, kStrongNote.in(ink_on(role)).centred());
      free_from = text.right();
    }
  }

  void draw_pass(const Canvas& canvas, Rect row, std::size_t pass, LaneTurn turn) const {
    const float y = row.centre().y;
    if (turn == LaneTurn::kNow) {
      canvas.outline(row.inset(-6, 0), {Role::kNowText, 3}, 10, tint(Role::kNow));
    }
    canvas.text(
        {row.x + 8, y}, words_("banks.pass", {{"pass", pass + 1}}),
        turn == LaneTurn::kNow ? kStrongNote.in(Role::kRunningText) : kNote.in(Role::kText));
    draw_served(canvas, row, pass, role_of(turn));
    canvas.hotspot(row, Seek{static_cast<double>(pass + 1)});
    if (is_narrow(row)) return;
    const Role role = turn == LaneTurn::kNow    ? Role::kRunning
                      : turn == LaneTurn::kDone ? Role::kSecondary
                                                : Role::kWaiting;
    const float x = columns(row).right() + 14;
    draw_icon(canvas,
              turn == LaneTurn::kNow    ? Icon::kPlay
              : turn == LaneTurn::kDone ? Icon::kTick
                                        : Icon::kPause,
              {x, y}, 14, role);
    canvas.text({x + 12, y},
                words_(turn == LaneTurn::kNow    ? "view.now"
                       : turn == LaneTurn::kDone ? "banks.done"
                                                 : "banks.waits"),
                kStrongNote.in(text_role(role)));
  }

  void draw_passes(const Canvas& canvas, Rect area, int slots, const Cursor& cursor) const {
    const int count = static_cast<int>(cursor.hide_future ? cursor.done() : steps());
    if (count == 0) return;
    const int visible = count > slots ? std::max(1, slots - 1) : count;
    const int natural = static_cast<int>(
        first_visible(std::max<std::size_t>(cursor.done(), 1) - 1, visible, count));
    const int first =
        scroll_rows(canvas, area.inset(8 - kPadding, 0), {natural, visible, count}, cursor.scroll);
    for (int i = 0; i < visible; ++i) {
      draw_pass(canvas, area.row(i, slots), first + i, turn_of(first + i, cursor.done()));
    }
    if (const int rest = count - first - visible; rest > 0 && slots > visible) {
      canvas.text({area.x + 8, area.row(visible, slots).centre().y},
                  words_("banks.more", {{"count", rest}}), kStrongNote.in(Role::kWaitingText));
    }
  }

  void draw_fullest_bank(const Canvas& canvas, Rect strip, std::size_t step) const {
    const TextStyle quiet = kLabel.in(Role::kSecondary);
    const auto idle =
        std::ranges::count_if(queues_, [](const auto& queue) { return queue.empty(); });
    const std::string use = words_(idle == 0 ? "banks.all_busy" : "banks.idle", {{"number", idle}});
    strip.cut_right(canvas.text(strip.right_middle(), use, quiet.right()).w + kPadding);
    const std::vector<int> lanes = distinct(queues_[fullest_bank()]);
    const std::string lead =
        words_("banks.holds", {{"bank", fullest_bank()}, {"count", lanes.size()}});
    strip.cut_left(canvas.text(strip.left_middle(), lead, quiet).w + 16);
    for (const int lane : lanes) {
      const std::string name =
          analysis::cell_name(trace_, block_.launch, block_.address(event_, lane), access_.width);
      const bool now = turn_of(pass_of_[lane], step) == LaneTurn::kNow;
      const TextStyle style =
          kCode.with(Face::kMonoBold).in(now ? Role::kRunningText : Role::kText);
      const bool fits = canvas.width(name, style) + (lane == lanes.back() ? 0 : 36) <= strip.w;
      strip.cut_left(canvas.text(strip.left_middle(), fits ? name : "…", style).w + 18);
      if (!fits) break;
    }
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::BlockLog& block_;
  trace::EventIndex index_;
  const trace::WarpEvent& event_;
  analysis::WarpAccess access_;
  std::vector<trace::LaneMask> passes_;
  trace::PerLane<std::size_t> pass_of_{};
  /// The lanes that want each bank, in the order served.
  std::array<std::vector<int>, kBanks> queues_;
  /// For each pass.
  std::vector<RichText> captions_;
};

}  // namespace

std::unique_ptr<View> make_banks_view(const Subject& subject) {
  const auto blocks = selected_blocks(subject);
  if (blocks.empty()) return no_events_view(subject);
  if (const auto choice = dearest_access(subject, blocks, trace::Space::kShared)) {
    return std::make_unique<BanksView>(subject, choice->access);
  }
  const bool removed =
      !subject.trace.options.as_written && analysis::find_removed_shared_access(subject.trace) != 0;
  return empty_view(rich(subject.words, "banks.none"),
                    subject.words(removed ? "banks.removed" : "banks.none_reason"),
                    removed ? std::optional(RunCommand::kAsWritten) : std::nullopt);
}

}  // namespace warpwatch::viz
