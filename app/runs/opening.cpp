#include "app/runs/opening.hpp"

#include "base/disk.hpp"
#include "base/error.hpp"
#include "capture/project/project.hpp"
#include "player/inputs/project.hpp"

namespace warpwatch::app {

bool is_project(const std::filesystem::path& folder) {
  return capture::has_build_file(folder) && !player::holds_lessons(disk(), folder);
}

bool names_a_project(const Naming& naming) {
  return !naming.others.empty() || (!naming.first.empty() && is_project(naming.first) &&
                                    !player::find_lesson(disk(), naming.first));
}

player::Input open_named(const Naming& naming,
                         const std::vector<std::filesystem::path>& include_folders,
                         const std::stop_token& stop) {
  if (naming.others.empty() && names_a_project(naming)) {
    capture::Project project = capture::read_project(naming.first, naming.target, stop);
    return player::project_input(disk(), naming.first, std::move(project.build),
                                 std::move(project.generated), include_folders);
  }
  if (!naming.target.empty()) {
    throw Error(Failure::kUsage, "--target is for a folder with a Makefile or a CMakeLists.txt");
  }
  if (naming.others.empty()) return player::open_input(disk(), naming.first, include_folders);
  std::vector<std::filesystem::path> files = {naming.first};
  files.insert(files.end(), naming.others.begin(), naming.others.end());
  return player::files_input(disk(), files, include_folders);
}

}  // namespace warpwatch::app
