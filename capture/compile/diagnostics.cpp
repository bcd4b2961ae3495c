#include "capture/compile/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "capture/source/old_apis.hpp"
#include "capture/source/slips.hpp"
#include "trace/text.hpp"

namespace warpwatch::capture {
namespace {

constexpr std::array<std::string_view, 3> kGravities = {"note", "warning", "error"};

struct Advice {
  std::string_view symptom, remedy;
};

constexpr std::string_view kNoRoom =
    "the disk that holds the cache is full; free some of it, or set XDG_CACHE_HOME to another";
constexpr std::string_view kNoMemory = "the compiler ran out of memory; it may take 8 GiB at most";

/// The first that matches is given. GCC blames a failed write on a missing file.
constexpr auto kAdvice = std::to_array<Advice>({
    {"when writing output", kNoRoom},
    {"No space left on device", kNoRoom},
    {"Disk quota exceeded", kNoRoom},
    {"File too large", kNoRoom},
    {"out of memory", kNoMemory},
    {"memory exhausted", kNoMemory},
    {"relocation truncated", "global arrays may take 2 GiB in all; get larger ones from malloc"},
    {"nvToolsExt.h: No such", "nvToolsExt.h is gone from CUDA 13; use <nvtx3/nvToolsExt.h>"},
    {"cutil", "cutil.h is gone; check each call's cudaError_t and time with cudaEventRecord"},
    {"indows.h: No such", "windows.h does not exist on Linux; for timers, use <chrono>"},
    {"f_s\" is undefined",
     "scanf_s and its kin exist only on Windows; use scanf, snprintf and so on"},
    {"atomicAdd(double *, double)\" has already", "CUDA has this atomicAdd now; delete yours"},
    {"helper_cuda.h: No such", "it is in the Common folder of NVIDIA's samples; name that with -I"},
    {"No such file or directory", "put the header beside the source, or name its folder with -I"},
    {"undefined reference to `main'", "there is no main, and no kernel that one could be made for"},
    {"undefined reference to", "Warpwatch builds one file, so #include the one that defines this"},
    {"separate compilation mode", "Warpwatch cannot trace a launch from device code"},
});

std::optional<Diagnostic> read_diagnostic(std::string_view text, std::string_view file_name) {
  if (!text.starts_with(file_name) || text.size() <= file_name.size()) return std::nullopt;
  text.remove_prefix(file_name.size() + 1);
  Diagnostic diagnostic;
  if (std::from_chars(text.begin(), text.end(), diagnostic.line).ec != std::errc()) {
    return std::nullopt;
  }
  // What lies between the place and the message: " fatal error", " warning #177-D".
  const std::size_t label = text.find(": "), message = text.find(": ", label + 1);
  if (label == std::string_view::npos || message == std::string_view::npos) return std::nullopt;
  const auto* gravity = std::ranges::find_if(kGravities, [&](std::string_view word) {
    return text.substr(label, message - label).find(word) != std::string_view::npos;
  });
  if (gravity == kGravities.end()) return std::nullopt;
  diagnostic.gravity = static_cast<Gravity>(gravity - kGravities.begin());
  diagnostic.message = text.substr(message + 2);
  return diagnostic;
}

/// Empty unless the compiler stumbled at one, since they may lie in code that `#if` hides.
std::string describe_slips(const trace::Source& source, const std::vector<Diagnostic>& errors) {
  const std::vector<Slip> slips = find_slips(source.text);
  const bool are_to_blame = std::ranges::any_of(slips, [&](const Slip& slip) {
    return std::ranges::any_of(errors, [&](const Diagnostic& error) {
      return error.gravity == Gravity::kError && error.line >= slip.line &&
             error.line <= slip.line + 2;
    });
  });
  std::string text;
  for (const Slip& slip : are_to_blame ? slips : std::vector<Slip>{}) {
    text += "\n" + source.name + ":" + std::to_string(slip.line) + ":" +
            std::to_string(slip.column) + ": error: " + slip.message;
  }
  return text;
}

/// A kernel from a post often comes without the `#define`s that stood above it.
std::string describe_missing_constants(const std::string& file_name,
                                       const std::vector<Diagnostic>& errors) {
  constexpr std::string_view kBefore = "identifier \"", kAfter = "\" is undefined";
  std::string text;
  for (const Diagnostic& error : errors) {
    std::string_view name = error.message;
    if (!name.starts_with(kBefore) || !name.ends_with(kAfter)) continue;
    name = name.substr(kBefore.size(), name.size() - kBefore.size() - kAfter.size());
    if (std::ranges::any_of(name, [](char c) { return c >= 'a'; })) continue;
    const std::string advice = "if " + std::string(name) + " is a constant, put #define " +
                               std::string(name) + " and its value above";
    if (text.find(advice) != std::string::npos) continue;
    text += "\n" + format_diagnostic(file_name, {error.line, Gravity::kNote, advice});
  }
  return text;
}

}  // namespace

std::vector<Diagnostic> read_diagnostics(std::string_view messages, std::string_view file_name) {
  std::vector<Diagnostic> diagnostics;
  while (!messages.empty()) {
    const auto diagnostic = read_diagnostic(take_until(messages, '\n'), file_name);
    if (diagnostic && std::ranges::count(diagnostics, *diagnostic) == 0) {
      diagnostics.push_back(*diagnostic);
    }
  }
  return diagnostics;
}

std::string format_diagnostic(std::string_view file_name, const Diagnostic& diagnostic) {
  return std::string(file_name) +
         (diagnostic.line != 0 ? ":" + std::to_string(diagnostic.line) : "") + ": " +
         std::string(kGravities[static_cast<int>(diagnostic.gravity)]) + ": " + diagnostic.message;
}

CompileError explain_failure(const trace::Source& source, const std::string& messages) {
  std::string text = source.name + " does not compile:";
  const std::vector<Diagnostic> errors = read_diagnostics(messages, source.name);
  const std::string slips = describe_slips(source, errors);
  if (!slips.empty()) return CompileError(text + slips);
  for (const OldApi& api : find_old_apis(source.text)) {
    if (!api.stand_in.empty()) continue;
    text += "\n" + format_diagnostic(source.name, {api.line, Gravity::kError, api.message});
  }
  text += "\n" + messages + describe_missing_constants(source.name, errors);
  const auto* advice = std::ranges::find_if(kAdvice, [&](const Advice& candidate) {
    return messages.find(candidate.symptom) != std::string::npos;
  });
  if (advice != kAdvice.end()) {
    text += "\n" + format_diagnostic(source.name, {0, Gravity::kNote, std::string(advice->remedy)});
  }
  return CompileError(text);
}

}  // namespace warpwatch::capture
