#include "player/inputs/project.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "source/decode.hpp"
#include "source/file_kinds.hpp"
#include "source/generated_main.hpp"
#include "source/headers.hpp"

namespace warpwatch::player {
namespace {

namespace fs = std::filesystem;

std::string text_in(const Resources& resources, const Input& input, const std::string& name) {
  const auto held = std::ranges::find(input.headers, name, &SourceFile::path);
  if (held != input.headers.end()) return held->text;
  const std::string bytes = resources.read(input.project_folder / name, source::kLargestSource);
  try {
    return source::decode_source(bytes).text;
  } catch (const Error& error) {
    throw Error(Failure::kFile, "cannot open '" + name + "': " + error.what());
  }
}

/// The first of its build's files is the input file.
Input with_input_file(const Resources& resources, Input input) {
  if (input.build.files.empty()) throw Error(Failure::kUsage, "the program has no source file");
  input.name = input.build.files.front().path;
  input.path = input.project_folder / input.name;
  input.text = text_in(resources, input, input.name);
  std::erase_if(input.headers, [&](const SourceFile& file) { return file.path == input.name; });
  return input;
}

/// `*.cu` also names a `kernel.cu` that `main.cu` includes.
void drop_included_files(const Resources& resources, Input& input) {
  std::set<std::string> included;
  for (const CompiledFile& file : input.build.files) {
    if (included.contains(file.path)) continue;
    const Source own =
        source::with_headers(resources, {{file.path, text_in(resources, input, file.path)}},
                             folders_of(resources, input));
    for (FileId other = 1; other < own.files.size(); ++other) {
      included.insert(own.files[other].path);
    }
  }
  std::erase_if(input.build.files,
                [&](const CompiledFile& file) { return included.contains(file.path); });
}

}  // namespace

Input project_input(const Resources& resources, const fs::path& folder, Build build,
                    std::vector<SourceFile> generated,
                    const std::vector<fs::path>& include_folders) {
  Input input{.headers = std::move(generated),
              .include_folders = include_folders,
              .build = std::move(build),
              .project_folder = resources.resolve(folder)};
  std::vector<CompiledFile>& files = input.build.files;
  const auto with_main = std::ranges::find_if(files, [&](const CompiledFile& file) {
    return !file.is_in_library && source::has_main(text_in(resources, input, file.path));
  });
  if (with_main != files.end()) std::rotate(files.begin(), with_main, with_main + 1);
  return with_input_file(resources, std::move(input));
}

Input files_input(const Resources& resources, const std::vector<fs::path>& files,
                  const std::vector<fs::path>& include_folders) {
  Input input{.include_folders = include_folders,
              .project_folder = resources.resolve(files.front().parent_path())};
  for (const fs::path& file : files) {
    const std::string name = (resources.resolve(file.parent_path()) / file.filename())
                                 .lexically_relative(input.project_folder);
    if (const auto language = source::language_of(file)) {
      const CompiledFile compiled{name, *language};
      if (std::ranges::count(input.build.files, compiled) == 0) {
        input.build.files.push_back(compiled);
      }
    } else if (source::is_binary(file)) {
      input.build.binaries.push_back(name);
    } else if (std::ranges::count(std::array{".h", ".hpp", ".cuh"}, file.extension()) == 0) {
      throw Error(
          Failure::kUsage,
          "'" + file.string() + "' is no .cu, .cpp or .c file; a program's arguments follow --");
    }
  }
  drop_included_files(resources, input);
  return with_input_file(resources, std::move(input));
}

}  // namespace warpwatch::player
