#include "capture/compile/nvcc.hpp"

#include <algorithm>
#include <future>

#include "capture/ptx/parser.hpp"
#include "trace/files.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPreludeFile = "warpwatch-prelude.h";
/// Searched last, it holds empty stand-ins for headers that Windows projects include by habit.
constexpr const char* kFallbackFolder = "warpwatch-fallback";

std::string include_link(std::size_t number) {
  return "warpwatch-include" + std::to_string(number);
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

Nvcc::Nvcc(const Toolkit& toolkit, const Request& request, const Unit& unit, const fs::path& folder,
           std::stop_token stop)
    : toolkit_(toolkit),
      request_(request),
      stop_(std::move(stop)),
      work_(folder / "work"),
      file_(ptx::compiled_name(request.source.name)),
      guard_(Guard::removing(work_)) {
  fs::remove_all(work_);
  fs::create_directories(work_ / "kept");
  fs::create_directories(work_ / kFallbackFolder);
  for (const char* header : {"conio.h", "stdafx.h", "pch.h"}) {
    write_file(work_ / kFallbackFolder / header, "");
  }
  copy_headers(unit);
  write_file(work_ / file_, unit.text);
  write_file(work_ / kPreludeFile, unit.prelude);
  for (std::size_t number = 0; number < request.include_folders.size(); ++number) {
    fs::create_directory_symlink(fs::absolute(request.include_folders[number]),
                                 work_ / include_link(number));
  }
}

Nvcc::~Nvcc() {
  std::error_code ignored;
  fs::remove_all(work_, ignored);
}

/// The compiler cannot read every encoding, so it finds decoded copies first. They are made only
/// where all lie under the source's folder, lest `#pragma once` meet a header and its copy.
void Nvcc::copy_headers(const Unit& unit) const {
  const auto place_of = [&](const LocalHeader& header) {
    return header.path.lexically_relative(
        fs::absolute(request_.include_folders.front()).lexically_normal());
  };
  const auto is_outside = [&](const LocalHeader& header) {
    return *place_of(header).begin() == "..";
  };
  const auto is_plain = [](const LocalHeader& header) {
    return read_file(header.path) == header.text;
  };
  if (std::ranges::any_of(unit.headers, is_outside) ||
      std::ranges::all_of(unit.headers, is_plain)) {
    return;
  }
  for (const LocalHeader& header : unit.headers) {
    fs::create_directories((work_ / place_of(header)).parent_path());
    write_file(work_ / place_of(header), header.text);
  }
}

trace::Outcome Nvcc::run(std::vector<std::string> arguments, Dialect dialect, bool debug,
                         const std::function<void()>& meanwhile) const {
  arguments.insert(arguments.end(), {"-arch=compute_" + std::to_string(dialect.target),
                                     debug ? "-G" : "-lineinfo", "-include", kPreludeFile, file_});
  if (dialect.has_device_lambdas) arguments.emplace_back("--extended-lambda");
  for (std::size_t number = 0; number < request_.include_folders.size(); ++number) {
    arguments.push_back("-I" + include_link(number));
  }
  arguments.push_back(std::string("-I") + kFallbackFolder);
  if (request_.source.text.find("omp.h") != std::string::npos) {
    arguments.emplace_back("-Xcompiler=-fopenmp");
  }
  return toolkit_.run("nvcc", std::move(arguments), work_, stop_, meanwhile);
}

std::string Nvcc::run_checked(std::vector<std::string> arguments, Dialect dialect,
                              const std::function<void()>& meanwhile) const {
  const trace::Outcome outcome =
      run(std::move(arguments), dialect, request_.options.as_written, meanwhile);
  std::string messages = without_echo(outcome.standard_output + outcome.standard_error);
  replace_all(messages, work_.string() + "/", "");
  replace_all(messages, file_, request_.source.name);
  for (std::size_t number = 0; number < request_.include_folders.size(); ++number) {
    replace_all(messages, include_link(number) + "/", request_.include_folders[number] / "");
  }
  messages.erase(messages.find_last_not_of('\n') + 1);
  if (outcome.succeeded()) return messages;
  throw explain_failure(request_.source, messages);
}

void Nvcc::build_debug_cubin(Dialect dialect) const {
  const fs::path cubin = work_.parent_path() / kDebugCubinFile;
  fs::remove(cubin);
  if (!run({"-ptx", "-o", "kept/debug.out"}, dialect, true).succeeded()) return;
  toolkit_.run("ptxas",
               {"-g", "-arch=sm_" + std::to_string(dialect.target), "kept/debug.out", "-o", cubin},
               work_, stop_);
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

Nvcc::Built Nvcc::build_program(Dialect dialect,
                                const std::function<void(std::string)>& on_ptx) const {
  auto debug_build = std::async(std::launch::async, [&] { build_debug_cubin(dialect); });
  std::vector<std::string> arguments = {"-cudart=shared",
                                        "-cudadevrt=none",
                                        "-nodlink",
                                        "-Xcompiler=-g1,-fno-optimize-sibling-calls",
                                        "--keep",
                                        "--keep-dir=kept",
                                        "-MMD",
                                        "-MF=kept/rule",
                                        "-o",
                                        "kept/program"};
  for (const fs::path& folder : toolkit_.library_folders) {
    arguments.push_back("-L" + folder.string());
  }
  const auto kept = [&](const char* extension) {
    return work_ / "kept" / fs::path(file_).replace_extension(extension);
  };
  bool has_told = false;
  const auto watch_for_ptx = [&] {
    // The fatbin is made of the PTX, so by then that is whole.
    if (has_told || !fs::exists(kept(".fatbin"))) return;
    has_told = true;
    on_ptx(read_file(kept(".ptx")));
  };
  Built built;
  try {
    std::vector<std::string> in_parallel = arguments;
    in_parallel.emplace_back("--threads=2");
    built.warnings = run_checked(std::move(in_parallel), dialect, watch_for_ptx);
  } catch (const CompileError& error) {
    // If its two preprocessors fail, nvcc may go on and complain of its own files too.
    if (std::string_view(error.what()).find("kept/") == std::string_view::npos) throw;
    built.warnings = run_checked(std::move(arguments), dialect);
  }
  built.ptx = read_file(kept(".ptx"));
  built.headers = headers_read();
  fs::rename(work_ / "kept/program", work_.parent_path() / kExecutableFile);
  debug_build.get();
  return built;
}

std::string Nvcc::build_ptx(Dialect dialect) const {
  run_checked({"-ptx", "-o", "kept/device.out"}, dialect);
  return read_file(work_ / "kept/device.out");
}

}  // namespace warpwatch::capture
