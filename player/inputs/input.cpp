#include "player/inputs/input.hpp"

#include <strings.h>

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "source/decode.hpp"
#include "source/generated_main.hpp"
#include "source/headers.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::player {

namespace {

void refuse_python(const Resources& resources, const std::filesystem::path& path) {
  const bool is_package =
      resources.is_folder(path) && !holds_lessons(resources, path) &&
      (resources.exists(path / "setup.py") || resources.exists(path / "pyproject.toml"));
  if (!is_package && path.extension() != ".py" && path.extension() != ".ipynb") return;
  throw Error(Failure::kUnsupported,
              "'" + path.string() + "' is " +
                  (is_package ? "a Python package" : "a Python script") +
                  ", and Warpwatch runs CUDA C++. Copy its __global__ kernels, with plain pointers "
                  "for tensors, into a .cu file and run that; it needs no main");
}

}  // namespace

std::vector<std::filesystem::path> folders_of(const Resources& resources, const Input& input) {
  const std::filesystem::path home = resources.resolve(input.home());
  std::vector<std::filesystem::path> folders = {home};
  std::ranges::copy(input.include_folders, std::back_inserter(folders));
  if (!input.trace) return folders;
  for (const std::string& folder : input.trace->source.include_folders) {
    folders.push_back(home / folder);
  }
  return folders;
}

Source source_of(const Resources& resources, const Input& input) {
  std::vector<SourceFile> at_hand = {{input.name, input.text}};
  std::ranges::copy(input.headers, std::back_inserter(at_hand));
  Build build = input.build;
  // The editor may have saved it under another name.
  if (!build.files.empty()) build.files.front().path = input.name;
  return source::with_headers(resources, at_hand, folders_of(resources, input), build);
}

bool seems_to_lack_main(const Resources& resources, const Input& input) {
  return !source::has_main(input.text) && std::ranges::none_of(source_of(resources, input).files,
                                                               source::has_main, &SourceFile::text);
}

std::vector<source::LaunchForm> guess_launches(const Resources& resources, const Input& input) {
  std::string headers;
  const Source source = source_of(resources, input);
  for (const SourceFile& file : source.files | std::views::drop(1)) headers += file.text + "\n";
  return source::guess_launches(input.text, headers);
}

Input with_generated_main(const Resources& resources, Input input) {
  const std::vector<source::LaunchForm> launches = guess_launches(resources, input);
  if (launches.empty()) return input;
  input.has_generated_main = true;
  input.text = source::with_main(input.text, launches);
  return input;
}

Input source_input(const Resources& resources, const std::filesystem::path& path,
                   std::string_view bytes,
                   const std::vector<std::filesystem::path>& include_folders) {
  Input input{.path = path, .name = path.filename(), .include_folders = include_folders};
  source::DecodedSource decoded;
  try {
    decoded = source::decode_source(bytes);
  } catch (const Error& error) {
    throw Error(Failure::kFile, "cannot open '" + path.string() + "': " + error.what());
  }
  input.text = std::move(decoded.text);
  for (const std::string& note : decoded.notes) {
    input.notes.push_back(input.name + ": note: " + note);
  }
  return seems_to_lack_main(resources, input) ? with_generated_main(resources, std::move(input))
                                              : input;
}

Input lesson_input(Lesson lesson) {
  return {.path = lesson.source_path,
          .name = lesson.source_path.filename(),
          .text = lesson.source.text(),
          .lesson = lesson,
          .knobs = std::move(lesson.knobs)};
}

Input open_input(const Resources& resources, const std::string& argument,
                 const std::vector<std::filesystem::path>& include_folders) {
  const std::filesystem::path path = argument;
  if (strcasecmp(path.extension().c_str(), ".wwt") == 0) {
    auto trace = std::make_shared<const trace::Trace>(trace::read_trace(path, resources));
    return {.path = path,
            .name = trace->source.name(),
            .text = trace->source.text(),
            .headers = {trace->source.files.begin() + 1, trace->source.files.end()},
            .trace = trace,
            .build = trace->source.build};
  }
  if (path.extension() == ".toml") return lesson_input(load_lesson(resources, path));
  if (!path.has_extension() && !path.has_parent_path()) {
    if (auto lesson = find_lesson(resources, argument)) return lesson_input(std::move(*lesson));
    if (!resources.exists(path)) {
      throw Error(
          Failure::kFile,
          "'" + argument + "' is no lesson and no file; `warpwatch lessons` lists the lessons");
    }
  }
  refuse_python(resources, path);
  if (resources.is_folder(path)) return lesson_input(load_course(resources, path).front());
  return source_input(resources, path, resources.read(path, source::kLargestSource),
                      include_folders);
}

std::set<trace::FindingKind> points_of(const Input& input) {
  using enum trace::FindingKind;
  if (!input.lesson) return {};
  std::set<trace::FindingKind> points;
  const auto add_point = [&](std::string_view view) {
    if (view.starts_with("banks")) points.insert(kBankConflict);
    if (view.starts_with("sectors")) points.insert(kUncoalesced);
    if (view.starts_with("divergence")) points.insert(kDivergence);
  };
  add_point(input.lesson->view);
  for (const Step& step : input.lesson->steps) add_point(step.view);
  return points;
}

}  // namespace warpwatch::player
