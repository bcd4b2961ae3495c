#include "capture/compile/nvcc.hpp"

#include <algorithm>
#include <future>

#include "capture/ptx/parser.hpp"
#include "capture/source/edits.hpp"
#include "trace/files.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefinesFile = "warpwatch-defines.h";

std::string include_link(std::size_t number) {
  return "warpwatch-include" + std::to_string(number);
}

std::string defines_header(const std::vector<std::string>& defines) {
  std::string header;
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    header += "#define " + define.substr(0, equals) + " " + value + "\n";
  }
  return header;
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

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

}  // namespace

Nvcc::Nvcc(const Toolkit& toolkit, const Request& request, const fs::path& folder,
           const Observer& observer)
    : toolkit_(toolkit),
      request_(request),
      observer_(observer),
      work_(folder / "work"),
      file_(ptx::compiled_name(request.source.name)) {
  fs::remove_all(work_);
  fs::create_directories(work_ / "kept");
  write_file(work_ / file_, text_to_compile(request.source));
  write_file(work_ / kDefinesFile, defines_header(request.options.defines));
  for (std::size_t number = 0; number < request.include_folders.size(); ++number) {
    fs::create_directory_symlink(fs::absolute(request.include_folders[number]),
                                 work_ / include_link(number));
  }
}

Nvcc::~Nvcc() {
  std::error_code ignored;
  fs::remove_all(work_, ignored);
}

trace::Outcome Nvcc::run(std::vector<std::string> arguments, bool debug) const {
  arguments.insert(arguments.end(), {"-arch=compute_75", debug ? "-G" : "-lineinfo",
                                     "--extended-lambda", "-include", kDefinesFile, file_});
  for (std::size_t number = 0; number < request_.include_folders.size(); ++number) {
    arguments.push_back("-I" + include_link(number));
  }
  if (request_.source.text.find("omp.h") != std::string::npos) {
    arguments.emplace_back("-Xcompiler=-fopenmp");
  }
  return toolkit_.run("nvcc", std::move(arguments), work_, observer_.stop);
}

std::string Nvcc::run_checked(std::vector<std::string> arguments) const {
  const trace::Outcome outcome = run(std::move(arguments), request_.options.as_written);
  std::string messages = outcome.standard_output + outcome.standard_error;
  replace_all(messages, work_.string() + "/", "");
  replace_all(messages, file_, request_.source.name);
  for (std::size_t number = 0; number < request_.include_folders.size(); ++number) {
    replace_all(messages, include_link(number) + "/", request_.include_folders[number] / "");
  }
  messages.erase(messages.find_last_not_of('\n') + 1);
  if (outcome.succeeded()) return messages;
  throw CompileError(request_.source.name + " does not compile:\n" + messages);
}

void Nvcc::build_debug_cubin() const {
  const fs::path cubin = work_.parent_path() / kDebugCubinFile;
  fs::remove(cubin);
  if (!run({"-ptx", "-o", "kept/debug.out"}, true).succeeded()) return;
  toolkit_.run("ptxas", {"-g", "-arch=sm_75", "kept/debug.out", "-o", cubin}, work_,
               observer_.stop);
}

std::vector<fs::path> Nvcc::headers_read() const {
  std::vector<fs::path> headers;
  for (const std::string& word : words_of_rule(read_file(work_ / "kept/rule"))) {
    std::error_code missing;
    const fs::path header = fs::canonical(work_ / word, missing);
    const bool is_ours = fs::path(word).is_relative() && !word.starts_with("warpwatch-include");
    const bool is_toolkit = word.starts_with(toolkit_.programs.parent_path().string() + "/");
    if (!missing && !is_ours && !is_toolkit) headers.push_back(header);
  }
  return headers;
}

Nvcc::Built Nvcc::build_program() const {
  auto debug_build = std::async(std::launch::async, [this] { build_debug_cubin(); });
  std::vector<std::string> arguments = {"-cudart=shared",
                                        "-nodlink",
                                        "-Xcompiler=-g1,-fno-optimize-sibling-calls",
                                        "--keep",
                                        "--keep-dir=kept",
                                        "-MMD",
                                        "-MF=kept/rule",
                                        "-o",
                                        "kept/program"};
  for (const fs::path& folder : toolkit_.library_folders)
    arguments.push_back("-L" + folder.string());
  Built built{.warnings = run_checked(std::move(arguments))};
  built.ptx = read_file(work_ / "kept" / fs::path(file_).replace_extension(".ptx"));
  built.headers = headers_read();
  fs::rename(work_ / "kept/program", work_.parent_path() / kExecutableFile);
  debug_build.get();
  return built;
}

std::string Nvcc::build_ptx() const {
  run_checked({"-ptx", "-o", "kept/device.out"});
  return read_file(work_ / "kept/device.out");
}

}  // namespace warpwatch::capture
