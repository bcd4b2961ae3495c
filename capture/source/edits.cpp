#include "capture/source/edits.hpp"

#include <algorithm>

#include "capture/ptx/module.hpp"
#include "capture/source/constants.hpp"
#include "capture/source/switches.hpp"
#include "trace/error.hpp"
#include "trace/text.hpp"

namespace warpwatch::capture {
namespace {

/// Continued lines stand in for the replaced ones, which is right inside a macro too.
void replace_keeping_lines(std::string& text, std::size_t offset, std::size_t length,
                           std::string replacement) {
  const auto lines = std::ranges::count(std::string_view(text).substr(offset, length), '\n');
  for (int line = 0; line < lines; ++line) replacement += " \\\n";
  text.replace(offset, length, replacement);
}

void set_knob(trace::Source& source, const std::string& name, const std::string& value) {
  if (value.empty() || value.find_first_of("\r\n") != std::string::npos || value.ends_with('\\') ||
      value.find("//") != std::string::npos || value.find("/*") != std::string::npos) {
    throw Error("the value of " + name + " must be one line of code, with no comment");
  }
  std::vector<Constant> constants = find_constants(source.text);
  std::erase_if(constants, [&](const Constant& constant) { return constant.name != name; });
  if (constants.empty()) {
    throw Error(source.name + " has no #define or constexpr constant named " + name);
  }
  for (auto constant = constants.rbegin(); constant != constants.rend(); ++constant) {
    replace_keeping_lines(source.text, constant->offset, constant->value.size(), value);
  }
}

Error no_switch_error(const trace::Source& source, trace::Line line) {
  std::string lines;
  for (const trace::Switch& control : source.switches) {
    append_item(lines, std::to_string(control.line));
  }
  return Error(source.name + " has no switch on line " + std::to_string(line) +
               (lines.empty() ? "; it has no synchronising call" : "; lines with one: " + lines));
}

std::string blank_for(const trace::Switch& control, std::string_view text) {
  if (!control.on_device) return "[] { return cudaSuccess; }()";
  // Were the call simply deleted, the compiler would also drop and hoist shared accesses.
  const std::string fence =
      "asm volatile(\"" + std::string(ptx::kSwitchedOffMark) + "\" ::: \"memory\")";
  const auto before = text.substr(0, control.offset).find_last_not_of(" \t\n");
  const auto after = text.find_first_not_of(" \t\n", control.offset + control.length);
  const bool is_statement = after < text.size() && text[after] == ';' && before < text.size() &&
                            std::string_view(";{})").find(text[before]) != std::string_view::npos &&
                            !text.substr(0, before).ends_with("(void");
  return is_statement ? fence : "[] { " + fence + "; }()";
}

}  // namespace

trace::Source apply_edits(std::string name, std::string_view text, const Edits& edits) {
  trace::Source source{.name = std::move(name), .text = std::string(text), .knobs = edits.knobs};
  for (const auto& [knob, value] : edits.knobs) set_knob(source, knob, value);
  source.switches = find_switches(source.text);
  for (const trace::Line line : edits.off) {
    if (std::ranges::count(source.switches, line, &trace::Switch::line) == 0) {
      throw no_switch_error(source, line);
    }
  }
  for (trace::Switch& control : source.switches) control.on = !edits.off.contains(control.line);
  return source;
}

std::string text_to_compile(const trace::Source& source) {
  std::string text = source.text;
  for (auto control = source.switches.rbegin(); control != source.switches.rend(); ++control) {
    if (control->on) continue;
    replace_keeping_lines(text, control->offset, control->length, blank_for(*control, source.text));
  }
  return text;
}

}  // namespace warpwatch::capture
