#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "capture/journal/journal.hpp"

namespace warpwatch::capture {

class DebugFile;

/// Finds the line of the input file from which the host made a call.
class HostLines {
 public:
  HostLines(const std::filesystem::path& executable, std::string_view input_file);
  ~HostLines();

  /// The innermost frame that is in the input file; 0 if none is.
  trace::Line line_of(const CallStack& stack);

 private:
  trace::Line look_up(std::uint64_t address) const;

  std::unique_ptr<DebugFile> debug_;
  std::string compiled_name_;
  std::map<std::uint64_t, trace::Line> known_;
};

}  // namespace warpwatch::capture
