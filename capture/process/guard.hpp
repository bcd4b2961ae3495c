#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

namespace warpwatch::capture {

/// Tidies up if Warpwatch is killed while this object exists, when no destructor runs. It is a
/// shell that waits for the end of a pipe which only we hold open.
class Guard {
 public:
  static Guard killing_group(pid_t group);
  static Guard removing(const std::filesystem::path& folder);

  Guard(Guard&& other) noexcept;
  Guard& operator=(Guard&&) = delete;
  /// Dismisses the shell without its doing anything.
  ~Guard();

 private:
  /// The argument reaches the script as `$1`, never as code.
  Guard(const char* script, const std::string& argument);

  pid_t shell_ = 0;
  int lifeline_ = -1;
};

}  // namespace warpwatch::capture
