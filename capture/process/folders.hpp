#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "capture/process/guard.hpp"

namespace warpwatch::capture {

/// Ours under XDG_CACHE_HOME, for what can be made again.
std::filesystem::path cache_folder();

/// Ours under XDG_STATE_HOME, for unsaved text and recent files.
std::filesystem::path state_folder();

/// Ours under XDG_CONFIG_HOME, for settings. These three throw Error if there is no home.
std::filesystem::path config_folder();

/// A path as typed, in which `~/` stands for the home folder.
std::filesystem::path expand_home(const std::string& typed);

/// A lock among threads and processes, which ends with its holder however that ends.
class FolderLock {
 public:
  enum class Kind : std::uint8_t { kExclusive, kShared };

  /// Makes the folder and waits for it. Throws Cancelled on a stop.
  explicit FolderLock(const std::filesystem::path& folder, const std::stop_token& stop = {},
                      Kind kind = Kind::kExclusive);
  FolderLock(FolderLock&& other) noexcept;
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

  /// Nothing if the folder is missing or anyone holds a lock on it.
  static std::optional<FolderLock> if_free(const std::filesystem::path& folder);

 private:
  explicit FolderLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_ = -1;
};

/// A fresh, private folder that goes with this object, or with Warpwatch if that is killed. Any
/// that outlived both, as in a power cut, are swept away when the next one is made.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  FolderLock in_use_;
  Guard guard_;
};

}  // namespace warpwatch::capture
