// The nvcc commands that build a program, and what they leave in its folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "capture/compile/toolkit.hpp"
#include "capture/run.hpp"

namespace warpwatch::capture {

inline constexpr const char* kExecutableFile = "program";
inline constexpr const char* kDebugCubinFile = "debug.cubin";

/// The source did not compile. The message is the compiler's, in the user's file names.
class CompileError : public Error {
 public:
  using Error::Error;
};

/// nvcc hands paths and definitions to a shell, so it is given none of the user's: it gets links
/// to the include folders and a header with the definitions.
class Nvcc {
 public:
  /// Lays out the request's source in `folder`/work. All variants of a program must use one
  /// folder, since the names in an anonymous namespace hash the source's path.
  Nvcc(const Toolkit& toolkit, const Request& request, const std::filesystem::path& folder,
       const Observer& observer);
  Nvcc(const Nvcc&) = delete;
  Nvcc& operator=(const Nvcc&) = delete;
  ~Nvcc();

  struct Built {
    std::string ptx;
    std::string warnings;
    /// The user's headers that it read.
    std::vector<std::filesystem::path> headers;
  };

  /// Makes kExecutableFile, and beside it kDebugCubinFile if the source allows.
  Built build_program() const;

  /// The device code alone, in a quarter of the time.
  std::string build_ptx() const;

 private:
  trace::Outcome run(std::vector<std::string> arguments, bool debug) const;
  std::string run_checked(std::vector<std::string> arguments) const;
  void build_debug_cubin() const;
  std::vector<std::filesystem::path> headers_read() const;

  const Toolkit& toolkit_;
  const Request& request_;
  const Observer& observer_;
  std::filesystem::path work_;
  std::string file_;
};

}  // namespace warpwatch::capture
