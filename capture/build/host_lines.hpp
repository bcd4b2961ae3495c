#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "capture/build/object.hpp"
#include "capture/journal/journal.hpp"

namespace warpwatch::capture {

class DebugFile;

/// Tells which of the user's files a path in the debug information of a program's objects means.
class CompiledFiles {
 public:
  explicit CompiledFiles(const std::vector<Object>& objects);

  std::optional<FileId> file_at(std::string_view path) const;

 private:
  struct Compilation {
    /// The name of its entry in the cache, which is part of the path of each file that was copied.
    std::string key;
    SourceTree tree;
    std::vector<FileId> ids;
  };

  std::vector<Compilation> compilations_;
};

/// Finds the line of the user's files from which the host made a call.
class HostLines {
 public:
  HostLines(const std::filesystem::path& executable, CompiledFiles files);
  ~HostLines();

  /// The innermost frame that is in one of them; 0 if none is.
  Line line_of(const CallStack& stack);

 private:
  Line look_up(std::uint64_t address) const;

  std::unique_ptr<DebugFile> debug_;
  CompiledFiles files_;
  std::map<std::uint64_t, Line> known_;
};

}  // namespace warpwatch::capture
