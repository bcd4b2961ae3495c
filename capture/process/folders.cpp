#include "capture/process/folders.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "trace/error.hpp"

namespace warpwatch::capture {

namespace fs = std::filesystem;

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/') {
    return fs::path(cache) / "warpwatch";
  }
  const char* home = std::getenv("HOME");
  if (!home || *home != '/') throw Error("there is no place for a cache; set HOME");
  return fs::path(home) / ".cache/warpwatch";
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::absolute(fs::temp_directory_path()) / "warpwatch-XXXXXX";
  if (!mkdtemp(pattern.data())) {
    throw Error("cannot make the folder '" + pattern + "': " + std::strerror(errno));
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

FolderLock::FolderLock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) {
    throw Error("cannot use the folder '" + folder.string() +
                "': " + (error ? error.message() : std::strerror(errno)));
  }
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace warpwatch::capture
