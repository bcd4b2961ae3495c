#include "source/switches.hpp"

#include <algorithm>
#include <array>

#include "source/code.hpp"
#include "source/outline.hpp"

namespace warpwatch::source {
namespace {

using Position = Code::Position;

constexpr auto kDeviceCalls =
    std::to_array<std::string_view>({"__syncthreads", "__syncwarp", "__pipeline_wait_prior"});
/// These names are common ones, and so count only in device code of a program that has such types.
constexpr auto kLibraryWaits = std::to_array<std::string_view>(
    {"wait", "wait_prior", "wait_parity", "arrive_and_wait", "consumer_wait",
     "pipeline_consumer_wait_prior", "barrier_wait"});
constexpr std::array<std::string_view, 4> kHostCalls = {
    "cudaDeviceSynchronize", "cudaStreamSynchronize", "cudaEventSynchronize",
    "cudaThreadSynchronize"};

/// A word that may stand right before a call. Any other makes a declaration of it.
bool may_precede_call(const Code& code, Position at) {
  const bool names_macro = code.is(at - 1, "define");
  return !code.is_word(at) || names_macro || code[at].directive != code[at + 1].directive ||
         code.is(at, "else") || code.is(at, "do") || code.is(at, "return");
}

/// The tokens of the `.`, `->` or `::` that ends at this position; 0 if there is none.
int joiner_length(const Code& code, Position at) {
  if (code.is(at, ".")) return 1;
  const bool is_arrow = code.is(at - 1, "-") && code.is(at, ">");
  return is_arrow || (code.is(at - 1, ":") && code.is(at, ":")) ? 2 : 0;
}

/// Where `cg::this_thread_block().sync` starts, given its last name.
Position start_of_callee(const Code& code, Position name) {
  while (const int joiner = joiner_length(code, name - 1)) {
    Position before = name - joiner - 1;
    // No call or subscript comes before `::`, so that bracket is the end of an `if (...)`.
    const bool is_scope = code.is(name - 1, ":");
    while (code.is(before, ">") || (!is_scope && (code.is(before, ")") || code.is(before, "]")))) {
      before = code.partner(before).value_or(0) - 1;
    }
    if (may_precede_call(code, before)) return name - joiner;
    name = before;
  }
  return name;
}

bool is_group_sync(const Code& code, Position name) {
  const bool is_member = joiner_length(code, name - 1) > 0 && !code.is(name - 1, ":");
  return code.is(name, "sync") && is_member == code.is(name + 2, ")");
}

/// After a name and its template arguments.
Position opening_bracket(const Code& code, Position name) {
  if (code.is(name + 1, "<")) return code.partner(name + 1).value_or(name) + 1;
  return name + (code.is_any(name + 1, {"volatile", "__volatile__"}) ? 2 : 1);
}

/// An `asm` statement that holds one wait for copies and nothing else.
bool is_copy_wait_in_ptx(const Code& code, Position name, Position bracket) {
  const std::string_view text = code[bracket + 1].text;
  const bool is_wait =
      text.starts_with("\"cp.async.wait_") || text.starts_with("\"cp.async.bulk.wait_");
  return code.is_any(name, {"asm", "__asm__"}) && is_wait && std::ranges::count(text, ';') == 1 &&
         code[bracket + 2].kind != TokenKind::kString;
}

/// Which of CUDA's libraries of waits a program mentions.
struct WaitLibraries {
  bool groups = false, barriers = false;
};

std::vector<Switch> switches_in(const Code& code, WaitLibraries uses) {
  const std::vector<Function> functions =
      uses.groups || uses.barriers ? find_functions(code) : std::vector<Function>{};
  const auto is_library_wait = [&](Position name) {
    return std::ranges::count(kLibraryWaits, code[name].text) > 0 &&
           std::ranges::any_of(functions, [&](const Function& function) {
             return function.on_device && function.body.first <= name && name < function.body.end;
           });
  };
  std::vector<Switch> switches;
  for (Position at = 0; at < code.size(); ++at) {
    const Position bracket = opening_bracket(code, at);
    if (!code.is_word(at) || !code.is(bracket, "(") || code.is(at - 1, "define")) continue;
    const bool on_device = std::ranges::count(kDeviceCalls, code[at].text) > 0 ||
                           (uses.groups && is_group_sync(code, at)) || is_library_wait(at) ||
                           is_copy_wait_in_ptx(code, at, bracket);
    if (!on_device && std::ranges::count(kHostCalls, code[at].text) == 0) continue;
    const Position start = start_of_callee(code, at);
    const auto end = code.partner(bracket);
    const bool overlaps =
        !switches.empty() && code[start].offset < switches.back().offset + switches.back().length;
    if (!end || overlaps || !may_precede_call(code, start - 1)) continue;
    switches.push_back({.line = code[start].line,
                        .offset = code[start].offset,
                        .length = code[*end].end() - code[start].offset,
                        .on_device = on_device});
  }
  return switches;
}

}  // namespace

std::vector<Switch> find_switches(std::span<const SourceFile> files) {
  const auto mentions = [&](std::string_view name) {
    return std::ranges::any_of(
        files, [&](const SourceFile& file) { return file.text.find(name) != std::string::npos; });
  };
  const WaitLibraries uses{mentions("cooperative_groups"),
                           mentions("cuda/barrier") || mentions("cuda/pipeline")};
  std::vector<Switch> switches;
  for (FileId id = 0; id < files.size(); ++id) {
    std::ranges::copy(switches_in(Code(files[id].text, id), uses), std::back_inserter(switches));
  }
  return switches;
}

std::vector<Switch> find_switches(std::string_view text) {
  return find_switches(std::array{SourceFile{.text = std::string(text)}});
}

}  // namespace warpwatch::source
