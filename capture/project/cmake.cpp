// Has the real CMake configure a copy of the project, and reads its answer through its file API.
#include <wordexp.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "capture/build/cache.hpp"
#include "capture/build/libraries.hpp"
#include "capture/project/build_tools.hpp"
#include "capture/project/compiler_call.hpp"
#include "source/file_kinds.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

json list_in(const json& object, const char* key) { return object.value(key, json::array()); }

/// CMake quotes each fragment for a shell.
void add_words(const json& fragments, std::vector<std::string>& words) {
  for (const json& fragment : fragments) {
    wordexp_t split{};
    if (wordexp(fragment.value("fragment", "").c_str(), &split, WRDE_NOCMD) != 0) continue;
    words.insert(words.end(), split.we_wordv, split.we_wordv + split.we_wordc);
    wordfree(&split);
  }
}

class CodeModel {
 public:
  CodeModel(const ProjectCopy& copy, fs::path build_folder)
      : copy_(copy), build_folder_(std::move(build_folder)) {
    const fs::path replies = build_folder_ / ".cmake/api/v1/reply";
    for (const fs::path& file : fs::directory_iterator(replies)) {
      if (!file.filename().string().starts_with("codemodel-")) continue;
      const json model = json::parse(read_file(file));
      for (const json& entry : model.at("configurations").at(0).at("targets")) {
        const json target = json::parse(read_file(replies / entry.value("jsonFile", "")));
        targets_[target.value("id", "")] = target;
      }
    }
  }

  std::map<std::string, Build> programs() const {
    std::map<std::string, Build> programs;
    for (const auto& [id, target] : targets_) {
      if (target.at("type") != "EXECUTABLE") continue;
      std::set<std::string> seen;
      add_target(target, false, programs[target.value("name", "")], seen);
    }
    return programs;
  }

 private:
  CompilerCall read_call(Driver driver, const std::vector<std::string>& words) const {
    return read_compiler_call(driver, words, [&](const std::string& path) {
      return copy_.name_of(build_folder_ / path);
    });
  }

  CompiledFile settings_of(const json& group) const {
    const std::string language = group.value("language", "");
    std::vector<std::string> words;
    add_words(list_in(group, "compileCommandFragments"), words);
    for (const json& folder : list_in(group, "includes")) {
      words.push_back("-I" + folder.value("path", ""));
    }
    for (const json& define : list_in(group, "defines")) {
      words.push_back("-D" + define.value("define", ""));
    }
    CompiledFile file = read_call(language == "CUDA" ? Driver::kNvcc : Driver::kCc, words).settings;
    file.language = language == "CUDA" ? Language::kCuda
                    : language == "C"  ? Language::kC
                                       : Language::kCpp;
    return file;
  }

  /// The targets that make an object or a library which a target names.
  const json* maker_of(const std::string& name) const {
    for (const auto& [id, target] : targets_) {
      for (const json& artifact : list_in(target, "artifacts")) {
        const std::string made = copy_.name_of(build_folder_ / artifact.value("path", ""));
        if (name == made || name.starts_with(made + ".")) return &target;
      }
    }
    return nullptr;
  }

  void add_sources(const json& target, bool is_in_library, Build& build,
                   std::set<std::string>& seen) const {
    const json sources = list_in(target, "sources"), groups = list_in(target, "compileGroups");
    // The old FindCUDA module compiles CUDA files by commands of its own.
    const bool uses_find_cuda = std::ranges::any_of(sources, [](const json& source) {
      return source.value("path", "").find("_generated_") != std::string::npos;
    });
    for (const json& source : sources) {
      const std::string path = copy_.name_of(copy_.folder() / source.value("path", ""));
      CompiledFile file;
      if (source.contains("compileGroupIndex")) {
        file = settings_of(groups.at(source.value("compileGroupIndex", 0)));
      } else if (uses_find_cuda && path.ends_with(".cu")) {
        if (!groups.empty()) file = settings_of(groups[0]);
        file.language = Language::kCuda;
        file.options.clear();
      } else {
        if (source::is_binary(path) && !uses_find_cuda) {
          add_binary(path, is_in_library, build, seen);
        }
        continue;
      }
      file.path = path;
      file.is_in_library = is_in_library;
      if (is_relocatable(target) && file.language == Language::kCuda) {
        file.options.emplace_back("-rdc=true");
      }
      build.files.push_back(std::move(file));
    }
  }

  bool is_relocatable(const json& target) const {
    return fs::exists(build_folder_ / "warpwatch-separable" / target.value("name", ""));
  }

  void add_binary(const std::string& path, bool is_in_library, Build& build,
                  std::set<std::string>& seen) const {
    if (const json* maker = maker_of(path)) {
      add_target(*maker, is_in_library || maker->at("type") != "OBJECT_LIBRARY", build, seen);
    } else {
      build.binaries.push_back(path);
    }
  }

  void add_target(const json& target, bool is_in_library, Build& build,
                  std::set<std::string>& seen) const {
    if (!seen.insert(target.value("id", "")).second) return;
    add_sources(target, is_in_library, build, seen);
    std::vector<std::string> words;
    add_words(list_in(target.value("link", json::object()), "commandFragments"), words);
    const CompilerCall link = read_call(Driver::kCc, words);
    for (const std::string& path : link.binaries) add_binary(path, true, build, seen);
    std::ranges::copy(link.libraries, std::back_inserter(build.libraries));
    std::ranges::copy(link.library_folders, std::back_inserter(build.library_folders));
  }

  const ProjectCopy& copy_;
  fs::path build_folder_;
  std::map<std::string, json> targets_;
};

/// CMake remembers options, so an edit of its files gets a fresh folder.
std::string configuration_key(const ProjectQuestion& question) {
  std::vector<std::string> parts = {"cmake", question.toolkit.identity(), question.folder};
  for (const fs::path& file : project_entries(question.folder)) {
    if (file.filename() == "CMakeLists.txt" || file.extension() == ".cmake") {
      parts.push_back(fs::is_regular_file(file) ? read_file(file) : "");
    }
  }
  return digest(parts);
}

std::vector<std::string> configure_arguments(const Toolkit& toolkit, const fs::path& build_folder) {
  const auto define = [](const std::string& name, const std::string& value) {
    return "-D" + name + "=" + value;
  };
  std::string c_compiler = toolkit.host_compiler;
  if (!c_compiler.empty()) c_compiler.replace(c_compiler.size() - 2, 2, "cc");
  const fs::path prefix = toolkit.programs.parent_path();
  std::vector<std::string> arguments = {
      "-S.",
      "-B" + build_folder.string(),
      "-Wno-dev",
      "-Wno-deprecated",
      define("CMAKE_POLICY_VERSION_MINIMUM", "3.5"),
      define("CMAKE_PROJECT_INCLUDE_BEFORE", resource_path("assets/projects/before-project.cmake")),
      define("CMAKE_PROJECT_INCLUDE", resource_path("assets/projects/after-project.cmake")),
      define("CUDAToolkit_ROOT", prefix),
      define("CUDA_TOOLKIT_ROOT_DIR", prefix),
      define("WARPWATCH_NVCC", toolkit.programs / "nvcc"),
      define("WARPWATCH_CXX", toolkit.host_compiler),
      define("WARPWATCH_CC", c_compiler),
      define("WARPWATCH_LIBRARIES", join_items(cuda_library_names(), ";"))};
  if (const auto ninja = find_build_tool(toolkit, "ninja")) {
    arguments.insert(arguments.end(), {"-GNinja", define("CMAKE_MAKE_PROGRAM", *ninja)});
  }
  return arguments;
}

}  // namespace

Project ask_cmake(const ProjectQuestion& question) {
  const CacheEntry entry = lease_cache_entry(configuration_key(question), question.stop);
  const FolderLock lock(entry.folder, question.stop);
  const fs::path build_folder = real_path(entry.folder) / "build";
  ProjectCopy copy(question.folder, entry.folder / "copy");
  copy.set_build_folder(build_folder);

  fs::create_directories(build_folder / ".cmake/api/v1/query");
  write_file(build_folder / ".cmake/api/v1/query/codemodel-v2", "");
  const ToolOutcome outcome =
      run_build_tool(question, copy, "cmake", configure_arguments(question.toolkit, build_folder));
  if (!outcome.succeeded) {
    fs::remove_all(build_folder);
    throw Error(Failure::kCompile, "CMake cannot configure the project:\n" + outcome.errors);
  }

  const std::map<std::string, Build> programs = CodeModel(copy, build_folder).programs();
  const std::string name = choose_program(question, programs);
  // Ninja has a target for what must be generated before a program's files are compiled. If that
  // fails, the compiler names the missing file.
  if (fs::exists(build_folder / "build.ninja")) {
    run_build_tool(question, copy, "ninja",
                   {"-C", build_folder, "cmake_object_order_depends_target_" + name});
  }
  return {programs.at(name), copy.generated_files()};
}

}  // namespace warpwatch::capture
