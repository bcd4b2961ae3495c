#include "capture/build/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/text.hpp"
#include "capture/build/libraries.hpp"
#include "source/generated_main.hpp"
#include "source/old_apis.hpp"
#include "source/paste_damage.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::capture {
namespace {

constexpr std::array<std::string_view, 3> kLevelNames = {"note", "warning", "error"};

struct Advice {
  std::string_view symptom, remedy;
};

constexpr std::string_view kNoMemory = "the compiler ran out of memory; it may take 8 GiB at most";
constexpr std::string_view kNoMainSymptom = "undefined reference to `main'";

constexpr std::string_view kPyTorch =
    "this is the source of an extension for Python or PyTorch, which has no main and needs their "
    "headers; copy its kernels, with plain pointers for tensors, into a .cu file and run that";

/// The first that matches is given.
constexpr auto kAdvice = std::to_array<Advice>({
    {"out of memory", kNoMemory},
    {"memory exhausted", kNoMemory},
    {"relocation truncated", "global arrays may take 2 GiB in all; get larger ones from malloc"},
    {"torch/", kPyTorch},
    {"ATen/", kPyTorch},
    {"c10/", kPyTorch},
    {"pybind11/", kPyTorch},
    {"cutil", "cutil.h is gone; check each call's cudaError_t and time with cudaEventRecord"},
    {"indows.h: No such", "windows.h does not exist on Linux; for timers, use <chrono>"},
    {"f_s\" is undefined",
     "scanf_s and its kin exist only on Windows; use scanf, snprintf and so on"},
    {"atomicAdd(double *, double)\" has already", "CUDA has this atomicAdd now; delete yours"},
    {"helper_cuda.h: No such", "it is in the Common folder of NVIDIA's samples; name that with -I"},
    {"No such file or directory", "put the header beside the source, or name its folder with -I"},
    {kNoMainSymptom,
     "there is no main, and no kernel that one could be made for; if a template has several "
     "numbers, give each a default, as in `int BM = 64`"},
    {"undefined reference to",
     "name the file that defines this too, or the project's folder, or a library with -l"},
    {"multiple definition of",
     "define it in one file, or make it static or inline; a file that is #included is not compiled "
     "too"},
});

std::optional<Diagnostic> read_diagnostic(std::string_view text, std::string_view file_name) {
  if (!text.starts_with(file_name) || text.size() <= file_name.size()) return std::nullopt;
  text.remove_prefix(file_name.size() + 1);
  std::uint32_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) return std::nullopt;
  Diagnostic diagnostic{number};
  // What lies between the place and the message: " fatal error", " warning #177-D".
  const std::size_t label = text.find(": "), message = text.find(": ", label + 1);
  if (label == std::string_view::npos || message == std::string_view::npos) return std::nullopt;
  const auto* level = std::ranges::find_if(kLevelNames, [&](std::string_view word) {
    return text.substr(label, message - label).find(word) != std::string_view::npos;
  });
  if (level == kLevelNames.end()) return std::nullopt;
  diagnostic.level = static_cast<MessageLevel>(level - kLevelNames.begin());
  diagnostic.message = text.substr(message + 2);
  return diagnostic;
}

/// Empty unless the compiler stumbled at one, since they may lie in code that `#if` hides.
std::string describe_paste_damage(const SourceFile& file, const std::vector<Diagnostic>& errors) {
  const std::vector<source::PasteDamage> damage = source::find_paste_damage(file.text);
  const bool are_to_blame = std::ranges::any_of(damage, [&](const source::PasteDamage& spot) {
    return std::ranges::any_of(errors, [&](const Diagnostic& error) {
      return error.level == MessageLevel::kError && error.line >= spot.line &&
             error.line <= spot.line.below(2);
    });
  });
  std::string text;
  for (const source::PasteDamage& spot :
       are_to_blame ? damage : std::vector<source::PasteDamage>{}) {
    text += "\n" + file.path + ":" + std::to_string(spot.line.number()) + ":" +
            std::to_string(spot.column) + ": error: " + spot.message;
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
    text += "\n" + format_diagnostic(file_name, {error.line, MessageLevel::kNote, advice});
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
         (diagnostic.line != 0 ? ":" + std::to_string(diagnostic.line.number()) : "") + ": " +
         std::string(kLevelNames[static_cast<int>(diagnostic.level)]) + ": " + diagnostic.message;
}

std::string_view missing_header(std::string_view messages) {
  const std::size_t end = messages.find(": No such file");
  if (end == std::string_view::npos) return {};
  messages = messages.substr(0, end);
  return messages.substr(messages.rfind(' ') + 1);
}

/// As they are copied from a slide or a forum.
static bool is_loose_statements(const Source& source) {
  const auto mentions = [&](const char* text) { return source.mentions(text); };
  return !source.mentions("__global__") && !source.mentions("__device__") &&
         !source::has_main(source.text()) &&
         std::ranges::any_of(
             std::array{"threadIdx", "blockIdx", "__syncthreads", "cudaMalloc", "<<<"}, mentions);
}

void throw_explained(const Source& source, const std::string& messages) {
  std::string text = source.name() + " does not compile:", damage, constants;
  for (const SourceFile& file : source.files) {
    const std::vector<Diagnostic> errors = read_diagnostics(messages, file.path);
    damage += describe_paste_damage(file, errors);
    constants += describe_missing_constants(file.path, errors);
  }
  if (!damage.empty()) throw CompileError(text + damage);
  for (const source::OldApi& api : source::find_old_apis(source.text())) {
    if (!api.stand_in.empty()) continue;
    text += "\n" + format_diagnostic(source.name(), {api.line, MessageLevel::kError, api.message});
  }
  text += "\n" + messages + constants;
  const auto* advice = std::ranges::find_if(kAdvice, [&](const Advice& candidate) {
    return messages.find(candidate.symptom) != std::string::npos;
  });
  std::string remedy(advice == kAdvice.end() ? "" : advice->remedy);
  if (const CudaLibrary* library = library_of_header(missing_header(messages))) {
    remedy = "this header is part of the package " + std::string(library->package) +
             " of conda-forge, or of the whole CUDA Toolkit; install it beside nvcc";
  }
  if (is_loose_statements(source)) {
    remedy =
        "these statements stand in no function; put those of a thread into `__global__ void "
        "kernel(...) { }`, and those of the host into `main`";
  }
  if (!remedy.empty()) {
    text += "\n" + format_diagnostic(source.name(), {0, MessageLevel::kNote, remedy});
  }
  if (messages.find(kNoMainSymptom) != std::string::npos) throw NoMain(text);
  throw CompileError(text);
}

void throw_if_about_ptx(const Source& source, std::string_view ptx, std::string_view messages) {
  constexpr std::string_view kLine = ".ptx, line ";
  const trace::PtxPlaces places(ptx);
  std::string text;
  while (!messages.empty()) {
    const std::string_view message = take_until(messages, '\n');
    const std::size_t at = message.find(kLine), reason = message.find(": ", at);
    if (reason == std::string_view::npos) continue;
    std::uint32_t ptx_line = 0;
    std::from_chars(message.begin() + at + kLine.size(), message.end(), ptx_line);
    const std::string line = "\n" + source.spell(places.at(ptx_line).line) + ": error" +
                             std::string(message.substr(reason));
    if (text.find(line) == std::string::npos) text += line;
  }
  if (text.empty()) return;
  throw CompileError(source.name() + " does not compile for this device:" + text);
}

}  // namespace warpwatch::capture
