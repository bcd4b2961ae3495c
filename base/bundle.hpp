// Files that are held in memory and travel as one: those of a web page, or of a run on another
// machine.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/resources.hpp"

namespace warpwatch {

/// Its paths start at its own root, "/", which is also where shipped files are.
class Bundle : public Resources {
 public:
  /// Throws Error unless `pack` gave the bytes.
  static Bundle unpack(std::string_view bytes);
  std::string pack() const;

  void add(const Path& path, std::string bytes) { files_[resolve(path)] = std::move(bytes); }
  /// A file of `from`, or a folder with all that is under it.
  void add_copy(const Resources& from, const Path& original, const Path& path);
  const std::map<std::string, std::string>& files() const { return files_; }

  Path shipped(std::string_view relative) const override { return resolve(relative); }
  Path resolve(const Path& path) const override;
  Kind kind_of(const Path& path) const override;
  std::vector<Path> list(const Path& folder) const override;
  std::string read(const Path& path, std::uint64_t most_bytes) const override;
  using Resources::read;

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace warpwatch
