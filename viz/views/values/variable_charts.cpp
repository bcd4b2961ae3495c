#include "viz/views/values/variable_charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>

#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::VariableRow;

constexpr float kTableRow = 36, kTableName = 150, kTableSpread = 190;
constexpr TextStyle kValueStyle = kNote.with(Face::kMono).in(Role::kText).centred();

/// Those of the chosen thread's warp that the table has room for.
struct TableColumns {
  std::uint32_t first = 0;
  int count = 0;
};

TableColumns table_columns(const Canvas& canvas, float width, const VariableSheet& sheet) {
  constexpr float kWidest = 190;
  const std::uint32_t warp_start = sheet.thread / trace::kWarpSize * trace::kWarpSize;
  const std::uint32_t lanes =
      std::min<std::uint64_t>(sheet.shape.count() - warp_start, trace::kWarpSize);
  float needed = canvas.width(coordinates(sheet.shape, warp_start + lanes - 1), kStrongNote);
  for (const VariableRow& row : sheet.rows) {
    for (std::uint32_t lane = 0; lane < lanes && row.spread != analysis::Spread::kSame; ++lane) {
      needed = std::max(needed, canvas.width(row.values[warp_start + lane], kValueStyle));
    }
  }
  const std::uint32_t count =
      std::clamp<std::uint32_t>(width / std::clamp(needed + 18, 64.F, kWidest), 1, lanes);
  return {static_cast<std::uint32_t>(warp_start +
                                     first_visible(sheet.thread - warp_start, count, lanes)),
          static_cast<int>(count)};
}

/// Each thread has a box of its own, as it has a variable of its own. Only a value that is too long
/// for that shares one with its equal neighbours.
void draw_table_values(const Canvas& canvas, Rect strip, const VariableRow& row,
                       TableColumns columns) {
  for (int from = 0, to = 0; from < columns.count; from = to) {
    const std::string& value = row.values[columns.first + from];
    const bool fits = canvas.width(value, kValueStyle) + 14 <= strip.w / columns.count;
    to = from + 1;
    while (!fits && to < columns.count && row.values[columns.first + to] == value) ++to;
    const Rect box = Rect::between(strip.column(from, columns.count).x, strip.y,
                                   strip.column(to - 1, columns.count).right(), strip.bottom())
                         .inset(3, 3);
    if (value.empty()) {
      canvas.circle(box.centre(), 3, Role::kMasked);
      continue;
    }
    canvas.box(box, row.has_changed ? Paint(Role::kNow, 0.3F) : Paint(Role::kRaised), 6);
    canvas.text(box.centre(), value, kValueStyle.within(box.w - 8));
  }
}

/// From 0 to 1, by the order of the values. Text that is no number goes by its first one.
std::map<std::string, float> shades_of(const VariableRow& row) {
  std::vector<std::pair<double, std::string>> order;
  for (const std::string& value : row.values) {
    if (value.empty()) continue;
    const std::size_t digit =
        value.find_first_of("-0123456789", value[0] == '&' ? value.find('[') : 0);
    const double number =
        std::strtod(value.c_str() + (digit == std::string::npos ? 0 : digit), nullptr);
    order.emplace_back(std::isnan(number) ? HUGE_VAL : number, value);
  }
  std::ranges::sort(order);
  order.erase(std::ranges::unique(order).begin(), order.end());
  std::map<std::string, float> shades;
  for (std::size_t nth = 0; nth < order.size(); ++nth) {
    shades[order[nth].second] =
        order.size() == 1 ? 0.4F : static_cast<float>(nth) / (order.size() - 1);
  }
  return shades;
}

/// A warp takes two rows where only that leaves room for its values.
int warp_columns(Rect area, float widest_value, int threads) {
  constexpr int kHalf = trace::kWarpSize / 2;
  const bool helps = widest_value > area.w / trace::kWarpSize && widest_value <= area.w / kHalf &&
                     static_cast<float>(threads) / kHalf * 28 <= area.h;
  return helps ? kHalf : trace::kWarpSize;
}

}  // namespace

std::string spread_key(std::string_view form, analysis::Spread spread) {
  constexpr std::array kKeys = {"alone", "same", "along_x", "along_y", "in_warp", "own", "mixed"};
  return "values." + std::string(form) + "." + kKeys[static_cast<std::size_t>(spread)];
}

float variable_table_height(std::size_t rows) { return kTableRow * (rows + 1) + 1; }

void draw_variable_table(const Canvas& canvas, Rect area, const VariableSheet& sheet, int scroll) {
  const Catalog& words = canvas.words();
  Rect head = area.cut_top(kTableRow);
  const int count = static_cast<int>(sheet.rows.size());
  const int visible = std::min(count, static_cast<int>(area.h / kTableRow));
  const int natural =
      static_cast<int>(first_visible(&sheet.focus - sheet.rows.data(), visible, count));
  const int first = scroll_rows(canvas, area.inset(-20, 0), {natural, visible, count}, scroll);

  canvas.text(head.cut_left(kTableName).left_middle(), words("values.table.thread"), kNote);
  canvas.text(head.cut_right(kTableSpread).right_middle(), words("values.table.across"),
              kNote.right());
  const TableColumns columns = table_columns(canvas, head.w, sheet);
  for (int nth = 0; nth < visible; ++nth) {
    const VariableRow& row = sheet.rows[first + nth];
    Rect strip = area.cut_top(kTableRow);
    canvas.hotspot(strip, sheet.choose(sheet.thread, row.own.name));
    const Rect name = strip.cut_left(kTableName), spread = strip.cut_right(kTableSpread);
    const bool is_focus = &row == &sheet.focus;
    if (is_focus) canvas.box({name.x - 14, name.y + 6, 5, name.h - 12}, Role::kText, 2);
    canvas.text(name.left_middle(), row.own.name,
                kCode.with(is_focus ? Face::kMonoBold : Face::kMono).within(name.w - 8));
    canvas.text(spread.right_middle(),
                words(spread_key("spread", row.spread), {{"number", row.different_values}}),
                (is_focus ? kStrongNote : kNote).right().within(spread.w - 8));
    draw_table_values(canvas, strip, row, columns);
  }
  for (int column = 0; column < columns.count; ++column) {
    const std::uint32_t thread = columns.first + column;
    const Rect cell = head.column(column, columns.count).inset(3, 3);
    const bool is_own = thread == sheet.thread;
    if (is_own) canvas.box(cell, Role::kRunning, 6);
    canvas.text(cell.centre(), coordinates(sheet.shape, thread),
                (is_own ? kStrongNote.in(Role::kOnRunning) : kNote).centred().within(cell.w));
    canvas.hotspot(cell, sheet.choose(thread, sheet.focus.own.name));
  }
}

void draw_variable_map(const Canvas& canvas, Rect area, const VariableSheet& sheet) {
  const Catalog& words = canvas.words();
  const VariableRow& row = sheet.focus;
  const bool has_rows = sheet.shape.y > 1 && sheet.shape.x > 1 && sheet.shape.x <= 64;
  const int threads = static_cast<int>(row.values.size());
  draw_heading(canvas, area.cut_top(44), words("values.map.title", {{"name", row.own.name}}),
               words(has_rows ? "values.map.axes" : "values.map.warps"));
  const Rect labels = area.cut_left(has_rows ? 76 : 92);
  float widest = 0;
  for (const std::string& value : row.values) {
    widest = std::max(widest, canvas.width(value, kNote) + 2);
  }
  const int columns =
      has_rows ? static_cast<int>(sheet.shape.x) : warp_columns(area, widest, threads);
  const int rows = (threads + columns - 1) / columns;
  const int rows_per_label = has_rows ? 1 : trace::kWarpSize / columns;
  area.h = std::min(area.h, 52.F * rows);
  const std::map<std::string, float> shades = shades_of(row);
  const TextStyle style = kNote.in(Role::kText).centred();
  for (int y = 0; y < rows; ++y) {
    const Rect strip = area.row(y, rows);
    if (y % (rows_per_label * label_interval(strip.h)) == 0) {
      canvas.text({labels.x, strip.centre().y},
                  has_rows ? "y = " + std::to_string(y % sheet.shape.y)
                           : words("view.warp", {{"warp", y / rows_per_label}}),
                  kNote);
    }
    for (int x = 0; x < columns && y * columns + x < threads; ++x) {
      const std::string& value = row.values[y * columns + x];
      const Rect cell = strip.column(x, columns);
      canvas.hotspot(cell, sheet.choose(y * columns + x, row.own.name));
      if (value.empty()) {
        canvas.circle(cell.centre(), 2.5F, Role::kMasked);
        continue;
      }
      canvas.box(cell.inset(0.75F, 0.75F), {Role::kRunning, 0.08F + 0.47F * shades.at(value)}, 3);
      if (cell.h >= style.size && widest <= cell.w) {
        canvas.text(cell.centre(), value, style);
      }
    }
  }
  const int own = static_cast<int>(sheet.thread);
  canvas.outline(area.row(own / columns, rows).column(own % columns, columns).inset(-2, -2),
                 {Role::kNowText, 3}, 5);
}

}  // namespace warpwatch::viz
