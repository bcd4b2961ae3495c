#include "capture/build/program.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <set>
#include <thread>

#include "capture/build/libraries.hpp"
#include "capture/build/linker_messages.hpp"
#include "capture/build/options.hpp"
#include "capture/build/registration.hpp"
#include "capture/ptx/link.hpp"

namespace warpwatch::capture {
namespace {

/// Does `work(0)`, `work(1)`... on all cores. After a failure it starts no more, and throws that.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  constexpr std::size_t kMostCompilers = 8;
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t at = 0; (at = next++) < count;) {
      try {
        work(at);
      } catch (...) {
        failures[at] = std::current_exception();
        next = count;
      }
    }
  };
  {
    const std::size_t cores = std::thread::hardware_concurrency();
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min({count, cores, kMostCompilers})) {
      helpers.emplace_back(take_turns);
    }
    take_turns();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

/// Says whether a package was installed for a header that the compiler did not find.
bool install_missing_library(const Toolkit& toolkit, const CompileError& error,
                             const Observer& observer) {
  const CudaLibrary* library = library_of_header(missing_header(error.what()));
  if (!library || !can_install_packages(toolkit)) return false;
  const std::string package(library->package);
  if (std::filesystem::exists(toolkit.packages_folder() / package / ".complete")) return false;
  observer.note("installing " + package +
                " from conda-forge, which this program is the first to need");
  install_package(toolkit, package, observer.stop);
  return true;
}

std::vector<Object> compile_all(const Toolkit& toolkit, const std::vector<Unit>& units,
                                std::uint32_t architecture, const Observer& observer,
                                const EarlyPtx& on_ptx) {
  std::vector<Object> objects(units.size());
  while (true) {
    try {
      in_parallel(units.size(), [&](std::size_t at) {
        objects[at] = compile_object(toolkit, units[at], architecture, observer.stop, on_ptx);
      });
      return objects;
    } catch (const CompileError& error) {
      if (!install_missing_library(toolkit, error, observer)) throw;
    }
  }
}

/// Files that were merely named are compiled as plain nvcc would, unless one needs another's device
/// code. Without `-rdc`, nvcc gives an `extern __device__` variable a copy in each file, and warns.
bool should_all_be_relocatable(const Build& build, const std::vector<Object>& objects) {
  const auto needs_others = [](const Object& object) {
    return object.dialect.is_relocatable ||
           object.warnings.find("treated as a static definition") != std::string::npos;
  };
  return !build.is_from_project &&
         std::ranges::count(build.files, Language::kCuda, &CompiledFile::language) > 1 &&
         std::ranges::any_of(objects, needs_others);
}

}  // namespace

Program compile(const Toolkit& toolkit, const Request& request, const Observer& observer,
                std::uint32_t architecture, const HeadStart& head_start) {
  std::set<std::string> said = {""};
  const auto say_once = [&](const std::string& note) {
    if (said.insert(note).second) observer.note(note);
  };
  std::vector<Unit> units = make_units(request);
  for (const Unit& unit : units) std::ranges::for_each(unit.notes, say_once);

  const EarlyPtx on_ptx = [&](const std::filesystem::path& folder, std::string ptx) {
    if (units.size() == 1) head_start({folder, std::move(ptx)});
  };
  std::vector<Object> objects = compile_all(toolkit, units, architecture, observer, on_ptx);
  if (should_all_be_relocatable(request.source.build, objects)) {
    for (const Object& object : objects) {
      CompiledFile& file = units[&object - objects.data()].file;
      if (file.language == Language::kCuda && !object.dialect.is_relocatable) {
        file.options.emplace_back(kRelocatable);
      }
    }
    objects = compile_all(toolkit, units, architecture, observer, on_ptx);
  }

  std::vector<ptx::LinkInput> inputs(objects.size());
  in_parallel(objects.size(), [&](std::size_t at) {
    inputs[at] = {device_code_of(toolkit, objects[at], observer.stop),
                  objects[at].dialect.is_relocatable, objects[at].unit.file.is_in_library};
  });
  ptx::Linked linked = ptx::link(inputs);
  if (!linked.problems.empty()) throw_device_link_error(request.source, objects, linked.problems);
  // A program may be all C++, and leave the kernels to a library.
  if (linked.text.empty()) linked.text = ".version 9.0\n.target sm_75\n.address_size 64\n";

  Program program{objects.front().entry.folder, std::move(linked.text)};
  program.executable = link_executable(toolkit, request, objects,
                                       registration_source(objects, linked.names), observer);
  require_assembles(toolkit, request.source, program.ptx, program.folder, architecture,
                    observer.stop);
  for (std::size_t at = 0; at < objects.size(); ++at) {
    say_once(objects[at].warnings);
    if (objects.size() > 1 && linked.names[at].empty()) continue;
    program.debug_cubins.push_back({objects[at].debug_cubin(), std::move(linked.names[at])});
  }
  program.objects = std::move(objects);
  return program;
}

}  // namespace warpwatch::capture
