#include "source/kernels.hpp"

#include <utility>

#include "base/text.hpp"
#include "source/outline.hpp"

namespace warpwatch::source {
namespace {

using Position = Code::Position;
using Range = Code::Range;

/// The position after the token, or after the whole bracket that it opens within the range.
Position skip(const Code& code, Position at, Position end) {
  const Position close = code.is_any(at, {"(", "[", "{", "<"}) ? code.partner(at).value_or(at) : at;
  return (close < end ? close : at) + 1;
}

std::vector<Range> split_at_commas(const Code& code, Range list) {
  std::vector<Range> items;
  Position first = list.first;
  for (Position at = first; at < list.end; at = skip(code, at, list.end)) {
    if (!code.is(at, ",")) continue;
    items.push_back({first, at});
    first = at + 1;
  }
  if (first < list.end) items.push_back({first, list.end});
  return items;
}

bool is_qualifier(const Code& code, Position at) {
  return code.is_any(at, {"const", "volatile", "__restrict__", "__restrict", "restrict", "&",
                          "__grid_constant__", "struct", "(", ")"});
}

Declaration read_declaration(const Code& code, Range range) {
  Declaration declaration;
  std::vector<Range> words;
  for (Position at = range.first, next = 0; at < range.end; at = next) {
    next = code.is(at, "(") ? at + 1 : skip(code, at, range.end);
    if (code.is(at, "=")) {
      declaration.default_value = code.spell({at + 1, range.end});
      break;
    }
    if (code.is(at, "[") && declaration.pointers > 0 && code.is_any(at - 1, {"]", ")"})) {
      declaration.row_extents += code.spell({at, next});
    } else if (code.is_any(at, {"*", "["})) {
      ++declaration.pointers;
    } else if (!words.empty() && (code.is_any(at, {":", "<"}) || code.is(at - 1, ":"))) {
      words.back().end = next;
    } else if (!is_qualifier(code, at)) {
      words.push_back({at, next});
    }
  }
  if (words.size() > 1 && !code.is_any(words.back().first, {"int", "long", "char", "short"})) {
    declaration.name = code.spell(words.back());
    words.pop_back();
  }
  for (const Range word : words) append_item(declaration.type, code.spell(word), " ");
  if (declaration.type == "class") declaration.type = "typename";
  return declaration;
}

std::vector<Declaration> read_list(const Code& code, Range range) {
  std::vector<Declaration> list;
  for (const Range item : split_at_commas(code, range)) {
    if (code.spell(item) != "void") list.push_back(read_declaration(code, item));
  }
  return list;
}

/// The opening brace of `struct Name {`, or of `typedef struct { ... } Name;`.
std::optional<Position> find_structure(const Code& code, std::string_view type) {
  if (const auto named = code.find({"struct", type, "{"})) return *named + 2;
  const std::optional<Position> close = code.find({"}", type, ";"});
  const std::optional<Position> open = close ? code.partner(*close) : std::nullopt;
  return open && (code.is(*open - 1, "struct") || code.is(*open - 2, "struct")) ? open
                                                                                : std::nullopt;
}

}  // namespace

std::vector<Declaration> find_members(const Code& code, std::string_view type) {
  const std::optional<Position> open = find_structure(code, type);
  if (!open) return {};
  std::vector<Declaration> members;
  Position first = *open + 1;
  for (Position at = first; at < code.partner(*open).value_or(0); ++at) {
    if (code.is_any(at, {"(", "[", "{", ":", "#", "static", "using", "typedef"})) return {};
    if (!code.is(at, ";")) continue;
    for (const Range item : split_at_commas(code, {first, at})) {
      Declaration member = read_declaration(code, item);
      // The `height` of `int width, height`.
      if (item.first != first) member.name = std::exchange(member.type, members.back().type);
      if (member.pointers > 1) return {};
      members.push_back(std::move(member));
    }
    first = at + 1;
  }
  return members;
}

std::optional<WrittenLaunch> find_launch(const Code& code, std::string_view kernel) {
  const auto spelled = [&](Range list) {
    std::vector<std::string> items;
    for (const Range item : split_at_commas(code, list)) items.push_back(code.spell(item));
    return items;
  };
  const auto is_chevrons = [&](Position at, std::string_view sign) {
    return code.is(at, sign) && code.is(at + 1, sign) && code.is(at + 2, sign);
  };
  for (auto name = code.find({kernel, "<"}); name;
       name = code.find({kernel, "<"}, {*name + 1, code.size()})) {
    Position open = *name + 1;
    while (open < code.size() && !code.is(open, ";") && !is_chevrons(open, "<")) ++open;
    Position close = open;
    while (close < code.size() && !code.is(close, ";") && !is_chevrons(close, ">")) ++close;
    if (!is_chevrons(close, ">")) continue;
    const std::vector<Range> shape = split_at_commas(code, {open + 3, close});
    if (shape.size() < 2) continue;
    WrittenLaunch launch;
    if (open > *name + 2) launch.template_arguments = spelled({*name + 2, open - 1});
    // The block is a number, a `dim3(...)`, or a variable that is declared as one.
    const Position block = shape[1].first;
    const auto declared = code.find({"dim3", code[block].text, "("});
    const Position bracket = code.is(block, "dim3") ? block + 1 : declared ? *declared + 2 : 0;
    launch.block =
        spelled(bracket == 0 ? shape[1] : Range{bracket + 1, code.partner(bracket).value_or(0)});
    return launch;
  }
  return {};
}

std::vector<KernelHead> find_kernels(const Code& code) {
  std::vector<KernelHead> kernels;
  for (const Function& function : find_functions(code)) {
    if (!function.is_kernel) continue;
    KernelHead head{.name = function.name,
                    .parameters = read_list(code, function.parameters),
                    .body = function.body};
    if (const auto keyword = code.find({"template", "<"}, function.head)) {
      head.template_parameters =
          read_list(code, {*keyword + 2, code.partner(*keyword + 1).value_or(0)});
      // An explicit specialisation is reached through its template.
      if (head.template_parameters.empty()) continue;
    }
    if (const auto bounds = code.find({"__launch_bounds__", "("}, function.head)) {
      head.most_threads = code[*bounds + 2].text;
    }
    kernels.push_back(std::move(head));
  }
  return kernels;
}

}  // namespace warpwatch::source
