#include "capture/build/linker.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "capture/build/libraries.hpp"
#include "capture/build/linker_messages.hpp"
#include "capture/build/symbols.hpp"
#include "capture/process/child.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExecutableFile = "program";

/// What is linked besides the objects.
struct Libraries {
  std::vector<fs::path> files;
  /// For the compiler to find.
  std::vector<std::string> names;
  /// The C source of the emulator's stand-ins.
  std::string refusals;
  std::vector<fs::path> folders_to_load_from;
};

bool comes_with_the_compiler(std::string_view name) {
  return std::ranges::count(std::array{"m", "c", "dl", "rt", "pthread", "util", "stdc++",
                                       "stdc++fs", "gomp", "gcc", "gcc_s", "atomic"},
                            name) > 0;
}

/// "libz.so.1" gives "z".
std::string library_name(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with("lib") ? name.substr(3, name.find('.') - 3) : "";
}

class LibraryFinder {
 public:
  LibraryFinder(const Toolkit& toolkit, const Request& request, const Observer& observer)
      : toolkit_(toolkit), request_(request), observer_(observer) {}

  Libraries find(const std::set<std::string>& imports) && {
    const Build& build = request_.source.build;
    for (const std::string& path : build.binaries) add_binary(home() / path);
    for (const std::string& name : build.libraries) add_named(name);
    for (const std::string& symbol : imports) {
      if (symbol.starts_with("GOMP_") || symbol.starts_with("omp_")) add_named("gomp");
      const CudaLibrary* library = library_of_function(symbol);
      if (!library) continue;
      if (!is_linked_for_real(*library)) {
        found_.refusals += "void " + symbol + "(void) { warpwatch_refuse(\"" +
                           symbol.substr(0, symbol.find("_v2")) + "\"); }\n";
      }
      if (used_.insert(library).second) add_cuda_library(*library);
    }
    return std::move(found_);
  }

 private:
  fs::path home() const { return real_path(request_.include_folders.front()); }

  void refuse(const std::string& reason) const {
    throw CompileError(
        request_.source.name() + " does not link:\n" +
        format_diagnostic(request_.source.name(), {0, MessageLevel::kError, reason}));
  }

  void add_file(const fs::path& file) {
    if (std::ranges::count(found_.files, file) > 0) return;
    found_.files.push_back(file);
    if (std::ranges::count(system_library_folders(), file.parent_path()) == 0) {
      found_.folders_to_load_from.push_back(file.parent_path());
    }
  }

  /// CMake names even the system's and the toolkit's libraries by their paths.
  void add_binary(const fs::path& file) {
    const std::string name = library_name(file);
    if (is_linked_by_need(name) || comes_with_the_compiler(name)) return add_named(name);
    if (!fs::exists(file)) {
      refuse("there is no file '" + file.lexically_relative(home()).string() + "'");
    }
    const bool is_shared = file.extension() != ".o" && file.extension() != ".a";
    if (!is_shared && read_file(file).find("__cudaRegisterFunction") != std::string::npos) {
      throw Error(Failure::kUnsupported, "cannot follow the kernels in " +
                                             file.filename().string() +
                                             ", which is built already; give its source instead");
    }
    add_file(file.lexically_normal());
  }

  void add_named(const std::string& name) {
    if (is_linked_by_need(name)) return;
    if (comes_with_the_compiler(name)) return found_.names.push_back(name);
    std::vector<fs::path> folders;
    for (const std::string& folder : request_.source.build.library_folders) {
      folders.push_back(real_path(home() / folder));
    }
    std::ranges::copy(system_library_folders(), std::back_inserter(folders));
    std::ranges::copy(toolkit_.library_folders, std::back_inserter(folders));
    const auto file = name.starts_with(':')
                          ? find_in(folders, {name.substr(1)})
                          : find_in(folders, {"lib" + name + ".so", "lib" + name + ".a"});
    if (file) return add_binary(*file);
    refuse("cannot find the library '" + name + "'; install it, or name its folder with -L");
  }

  std::optional<fs::path> find_installed(const std::string& file) const {
    const auto found = find_in(toolkit_.library_folders, {file});
    return found ? found : find_in(package_library_folders(toolkit_), {file});
  }

  /// The emulator draws its numbers from cuRAND's own generators for the host.
  bool is_linked_for_real(const CudaLibrary& library) const {
    return request_.device == trace::DeviceKind::kGpu || library.name == "curand";
  }

  void add_cuda_library(const CudaLibrary& library) {
    const std::string name(library.name);
    if (is_linked_for_real(library)) {
      const auto file = find_installed("lib" + name + ".so");
      return file ? add_file(*file) : found_.names.push_back(name);
    }
    if (name != "cublas") return;
    // The emulator loads this itself, and says so if it is missing.
    const std::string blas = "libopenblas.so.0";
    if (!find_installed(blas) && can_install_packages(toolkit_)) {
      observer_.note("installing libopenblas, with which the emulator does the work of cuBLAS");
      install_package(toolkit_, "libopenblas", observer_.stop);
    }
    if (const auto file = find_installed(blas)) {
      found_.folders_to_load_from.push_back(file->parent_path());
    }
  }

  const Toolkit& toolkit_;
  const Request& request_;
  const Observer& observer_;
  std::set<const CudaLibrary*> used_;
  Libraries found_;
};

std::string stamp_of(const fs::path& file) {
  return file.string() + " " + std::to_string(fs::file_size(file)) + " " +
         std::to_string(fs::last_write_time(file).time_since_epoch().count());
}

fs::path find_archiver(const Toolkit& toolkit) {
  const fs::path own = toolkit.programs / "x86_64-conda-linux-gnu-ar";
  return fs::exists(own) ? own : find_program("ar").value_or("ar");
}

/// nvcc hands paths to a shell, so it gets links with plain names.
void run_linker(const Toolkit& toolkit, const Request& request, const std::vector<Object>& objects,
                const Libraries& libraries, const fs::path& folder, const std::stop_token& stop) {
  const auto run = [&](const std::string& program, std::vector<std::string> arguments) {
    const trace::Outcome outcome = toolkit.run(program, std::move(arguments), folder, stop);
    if (!outcome.succeeded()) throw_link_error(request.source, objects, outcome.standard_error);
  };
  std::vector<std::string> arguments = {"-cudart=shared",
                                        "-cudadevrt=none",
                                        "-nodlink",
                                        "-Xlinker=--allow-shlib-undefined",
                                        "-o",
                                        "linked",
                                        "-L.",
                                        "-ldl"};
  std::vector<std::string> archived = {"rcs", "project.a"};
  for (std::size_t at = 0; at < objects.size(); ++at) {
    fs::create_symlink(objects[at].file(), folder / object_link_name(at));
    (objects[at].unit.file.is_in_library ? archived : arguments).push_back(object_link_name(at));
  }
  if (archived.size() > 2) {
    run(find_archiver(toolkit), archived);
    arguments.emplace_back("project.a");
  }
  arguments.emplace_back("registration.c");
  for (const fs::path& file : libraries.files) {
    std::string name = "library" + std::to_string(arguments.size());
    name += file.extension() == ".o" ? ".o" : file.extension() == ".a" ? ".a" : ".so";
    fs::create_symlink(file, folder / name);
    arguments.push_back("-l:" + name);
  }
  if (!libraries.refusals.empty()) {
    write_file(folder / "refusals.c", "void warpwatch_refuse(const char*);\n" + libraries.refusals);
    run("nvcc", {"-shared", "-nodlink", "-cudart=none", "-cudadevrt=none", "-Xcompiler=-fPIC",
                 "refusals.c", "-o", "librefusals.so"});
    arguments.emplace_back("-lrefusals");
  }
  for (const std::string& name : libraries.names) arguments.push_back("-l" + name);
  for (const fs::path& place : toolkit.library_folders) arguments.push_back("-L" + place.string());
  run("nvcc", std::move(arguments));
  fs::rename(folder / "linked", folder / kExecutableFile);
}

}  // namespace

Executable link_executable(const Toolkit& toolkit, const Request& request,
                           const std::vector<Object>& objects, const std::string& registration,
                           const Observer& observer) {
  std::vector<fs::path> files;
  for (const Object& object : objects) files.push_back(object.file());
  Libraries libraries = LibraryFinder(toolkit, request, observer).find(imports_of(files));

  std::vector<std::string> key = {"executable", registration, libraries.refusals};
  std::ranges::copy(libraries.names, std::back_inserter(key));
  std::ranges::transform(libraries.files, std::back_inserter(key), stamp_of);
  for (const Object& object : objects) {
    key.push_back(stamp_of(object.file()) +
                  (object.unit.file.is_in_library ? " in a library" : ""));
  }
  const CacheEntry entry = lease_cache_entry(digest(key), observer.stop);
  const FolderLock lock(entry.folder, observer.stop);
  if (!fs::exists(entry.folder / kExecutableFile)) {
    for (const fs::path& stale : fs::directory_iterator(entry.folder)) fs::remove_all(stale);
    write_file(entry.folder / "registration.c", registration);
    run_linker(toolkit, request, objects, libraries, entry.folder, observer.stop);
    trim_cache();
  }
  libraries.folders_to_load_from.push_back(entry.folder);
  return {entry, entry.folder / kExecutableFile, std::move(libraries.folders_to_load_from)};
}

}  // namespace warpwatch::capture
