#include "capture/build/nvcc.hpp"

#include <algorithm>
#include <future>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "capture/build/libraries.hpp"
#include "capture/build/options.hpp"
#include "capture/build/registration.hpp"
#include "source/decode.hpp"
#include "source/edits.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPreludeFile = "warpwatch-prelude.h";
/// Searched last, it holds stand-ins for headers that are gone, or that only Windows has.
constexpr const char* kFallbackFolder = "warpwatch-fallback";

/// The words of a makefile rule, in which a backslash escapes a space or a line's end.
std::vector<std::string> words_of_rule(std::string_view rule) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < rule.size(); ++at) {
    const bool escaped = rule[at] == '\\' && ++at < rule.size();
    if (at == rule.size()) break;
    if (rule[at] == '\n' || (rule[at] == ' ' && !escaped)) {
      words.emplace_back();
    } else {
      words.back() += rule[at];
    }
  }
  return words;
}

/// The source is preprocessed for the host and for the device, and both say what they find.
std::string without_echo(std::string_view messages) {
  for (std::size_t half = messages.size() / 2; half > 0; --half) {
    if (messages[half - 1] == '\n' && messages.substr(half).starts_with(messages.substr(0, half))) {
      return std::string(messages.substr(half));
    }
  }
  return std::string(messages);
}

}  // namespace

Nvcc::Nvcc(const Toolkit& toolkit, const Unit& unit, const fs::path& folder, std::stop_token stop)
    : toolkit_(toolkit),
      unit_(unit),
      stop_(std::move(stop)),
      work_(folder / "work"),
      tree_(unit),
      guard_(Guard::removing(work_)) {
  fs::remove_all(work_);
  fs::create_directories(work_ / "kept");
  fs::create_directories(work_ / kFallbackFolder);
  for (const char* header : {"conio.h", "stdafx.h", "pch.h"}) {
    write_file(work_ / kFallbackFolder / header, "");
  }
  for (const std::string header : {"nvToolsExt.h", "nvToolsExtCuda.h", "nvToolsExtCudaRt.h"}) {
    write_file(work_ / kFallbackFolder / header, "#include <nvtx3/" + header + ">\n");
  }
  tree_.write(work_, unit.texts);
  write_file(work_ / kPreludeFile, unit.prelude);
}

Nvcc::~Nvcc() {
  std::error_code ignored;
  fs::remove_all(work_, ignored);
}

std::vector<std::string> Nvcc::options(Dialect dialect) const {
  const Source& source = unit_.request.source;
  std::vector<std::string> words = tree_.include_options(dialect.has_own_headers_in_brackets);
  words.push_back(std::string("-I") + kFallbackFolder);
  std::vector<fs::path> last_folders = package_include_folders(toolkit_);
  // A compiler that came with the toolkit does not look into the system's folders.
  if (dialect.has_own_headers_in_brackets && !toolkit_.host_compiler.empty()) {
    last_folders.insert(last_folders.end(), {"/usr/local/include", "/usr/include"});
  }
  for (const fs::path& folder : last_folders) {
    words.push_back("-Xcompiler=-idirafter," + folder.string());
  }
  // The text of a library's `assert` would bring the toolkit's path into the trace.
  words.push_back("-Xcompiler=-fmacro-prefix-map=" + toolkit_.programs.parent_path().string() +
                  "=cuda");
  if (source.mentions("omp.h")) words.emplace_back("-Xcompiler=-fopenmp");
  if (unit_.file.language == Language::kC) {
    // Before GCC 14 these were warnings, and courses' support code counts on that.
    words.emplace_back(
        "-Xcompiler=-Wno-error=implicit-function-declaration,-Wno-error=implicit-int,"
        "-Wno-error=int-conversion,-Wno-error=incompatible-pointer-types");
  }

  // An optimiser would merge and move calls of CUDA, which would then have wrong lines.
  const bool calls_cuda = unit_.file.language == Language::kCuda || source.mentions("cuda");
  std::map<std::string, std::string> last_of_name;
  for (const std::string& option : unit_.file.options) {
    if (!is_kept_option(option) || option.starts_with("-rdc") ||
        (calls_cuda && option.starts_with("-Xcompiler=-O"))) {
      continue;
    }
    if (option.starts_with("-Xcompiler=")) {
      words.push_back(option);
    } else if (unit_.file.language != Language::kC) {
      last_of_name[option.substr(0, option.find('='))] = option;
    }
  }
  // nvcc warns of an option that it gets twice.
  for (const auto& [name, option] : last_of_name) words.push_back(option);
  if (dialect.has_device_lambdas) words.emplace_back("--extended-lambda");
  if (dialect.is_relocatable) words.emplace_back(kRelocatable);
  return words;
}

trace::Outcome Nvcc::run(std::vector<std::string> arguments, Dialect dialect, bool debug,
                         const std::function<void()>& meanwhile) const {
  // Given `-arch=compute_90a`, nvcc would build for compute_90 too.
  const std::string target = "compute_" + dialect.target_name();
  arguments.insert(arguments.end(),
                   {"-gencode=arch=" + target + ",code=" + target, debug ? "-G" : "-lineinfo",
                    "-include", kPreludeFile, tree_.input_file()});
  std::ranges::copy(options(dialect), std::back_inserter(arguments));
  return toolkit_.run("nvcc", std::move(arguments), work_, stop_, meanwhile);
}

std::string Nvcc::run_checked(std::vector<std::string> arguments, Dialect dialect,
                              const std::function<void()>& meanwhile) const {
  const trace::Outcome outcome =
      run(std::move(arguments), dialect, unit_.request.options.as_written, meanwhile);
  std::string messages = without_echo(outcome.standard_output + outcome.standard_error);
  replace_all(messages, work_.string() + "/", "");
  messages = tree_.in_users_names(std::move(messages));
  messages.erase(messages.find_last_not_of('\n') + 1);
  if (outcome.succeeded()) return messages;
  throw_explained(unit_.request.source, messages);
}

void Nvcc::build_debug_cubin(Dialect dialect) const {
  const fs::path cubin = work_.parent_path() / kDebugCubinFile;
  fs::remove(cubin);
  if (!run({"-ptx", "-o", "kept/debug.out"}, dialect, true).succeeded()) return;
  std::vector<std::string> arguments = {"-g", "-arch=sm_" + dialect.target_name(), "kept/debug.out",
                                        "-o", cubin};
  if (dialect.is_relocatable) arguments.emplace_back("-c");
  toolkit_.run("ptxas", std::move(arguments), work_, stop_);
}

std::vector<fs::path> Nvcc::headers_read() const {
  std::vector<fs::path> headers;
  for (const std::string& word : words_of_rule(read_file(work_ / "kept/rule"))) {
    std::error_code missing;
    const fs::path header = fs::canonical(work_ / word, missing);
    const bool is_ours = header.string().starts_with(real_path(work_).string() + "/");
    const bool is_toolkit = word.starts_with(toolkit_.programs.parent_path().string() + "/");
    if (!missing && !is_ours && !is_toolkit && !word.empty()) headers.push_back(header);
  }
  return headers;
}

/// A header that is named by an absolute path, or by one that we could not follow, is read from
/// the user's folder. A switch that was turned off in it would then be on with nobody told.
void Nvcc::check_edits_were_read(const std::vector<fs::path>& headers) const {
  const Source& source = unit_.request.source;
  for (FileId file = 1; file < source.files.size(); ++file) {
    const fs::path real = real_path(tree_.real_file(file));
    if (std::ranges::count(headers, real) == 0 ||
        source::decode_source(read_file(real)).text == source::text_to_compile(source, file)) {
      continue;
    }
    throw Error(Failure::kUnsupported,
                "cannot change " + source.files[file].path +
                    ": the program reaches it by an absolute or roundabout path; include it by a "
                    "plain, relative one");
  }
}

Nvcc::Built Nvcc::build_object(Dialect dialect,
                               const std::function<void(std::string)>& on_ptx) const {
  // An attempt in a narrower dialect may have left its files.
  fs::remove_all(work_ / "kept");
  fs::create_directories(work_ / "kept");
  const bool is_cuda = unit_.file.language == Language::kCuda;
  auto debug_build = std::async(std::launch::async, [&] {
    if (is_cuda) build_debug_cubin(dialect);
  });
  std::vector<std::string> arguments = {"-c",
                                        "-Xcompiler=-g1,-fno-optimize-sibling-calls",
                                        registration_macros(unit_.tag),
                                        "--keep",
                                        "--keep-dir=kept",
                                        "-MMD",
                                        "-MF=kept/rule",
                                        "-o",
                                        "kept/object.out"};
  const auto kept = [&](const char* extension) {
    return work_ / "kept" / fs::path(tree_.input_file()).replace_extension(extension);
  };
  Built built;
  const auto watch_for_ptx = [&] {
    // The fatbin is made of the PTX, so by then that is whole.
    if (!built.ptx.empty() || !fs::exists(kept(".fatbin"))) return;
    built.ptx = read_file(kept(".ptx"));
    on_ptx(built.ptx);
  };
  try {
    std::vector<std::string> in_parallel = arguments;
    in_parallel.emplace_back("--threads=2");
    built.warnings = run_checked(std::move(in_parallel), dialect, watch_for_ptx);
  } catch (const CompileError& error) {
    if (fs::exists(kept(".ptx"))) {
      throw_if_about_ptx(unit_.request.source, tree_.with_files_named(read_file(kept(".ptx"))),
                         error.what());
    }
    // If its two preprocessors fail, nvcc may go on and complain of its own files too.
    if (std::string_view(error.what()).find("kept/") == std::string_view::npos) throw;
    built.warnings = run_checked(std::move(arguments), dialect);
  }
  if (is_cuda && built.ptx.empty()) built.ptx = read_file(kept(".ptx"));
  if (is_cuda && dialect.is_relocatable) built.module_id = read_file(kept(".module_id"));
  built.headers = headers_read();
  check_edits_were_read(built.headers);
  fs::rename(work_ / "kept/object.out", work_.parent_path() / kObjectFile);
  debug_build.get();

  return built;
}

std::string Nvcc::build_ptx(Dialect dialect) const {
  // Asked for the rule itself, nvcc would run the preprocessor a second time.
  run_checked({"-ptx", "-Xcompiler=-MMD,-MF,kept/rule", "-o", "kept/device.out"}, dialect);
  check_edits_were_read(headers_read());
  return read_file(work_ / "kept/device.out");
}

}  // namespace warpwatch::capture
