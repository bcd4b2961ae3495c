// The one folder that `serve` reads and writes.
#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace warpwatch::app {

class OutsideFolder : public Error {
 public:
  explicit OutsideFolder(const std::string& name)
      : Error(Failure::kUsage, "'" + name + "' is no source file of the served folder") {}
};

struct VersionedText {
  std::string text;
  /// Of the file's bytes; empty where there is no file.
  std::string version;
};

/// Names are relative to it. For use from any thread.
class ServedFolder {
 public:
  explicit ServedFolder(const std::filesystem::path& root);

  const std::filesystem::path& root() const { return root_; }
  std::vector<std::string> sources() const;

  // These throw OutsideFolder, also for a link that leads out and for a hidden file.

  std::filesystem::path path_of(const std::string& name) const;
  VersionedText read(const std::string& name) const;
  /// Only if the file still has that version, which it says. `file` gets the present one.
  bool write(const std::string& name, VersionedText& file);

 private:
  std::filesystem::path root_;
  std::mutex writing_;
};

}  // namespace warpwatch::app
