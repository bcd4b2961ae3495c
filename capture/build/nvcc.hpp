// The nvcc commands that compile one file, and what they leave in its folder.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "capture/build/diagnostics.hpp"
#include "capture/build/source_tree.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/build/unit.hpp"
#include "capture/process/guard.hpp"

namespace warpwatch::capture {

inline constexpr const char* kObjectFile = "object.o";
inline constexpr const char* kDebugCubinFile = "debug.cubin";

/// What a source needs of the compiler beyond the usual.
struct Dialect {
  /// Such as 90 for sm_90.
  std::uint32_t target = 0;
  /// Allowing them pulls in <functional>, which would make every compile half as long again.
  bool has_device_lambdas = false;
  /// As for sm_90a, which has instructions such as `wgmma` that no later architecture has.
  bool is_for_target_only = false;
  /// `#include <mine.h>` with no `-I`. Allowing it lets a file named `vector` hide the system's.
  bool has_own_headers_in_brackets = false;
  /// Its device code uses that of another file, or launches kernels.
  bool is_relocatable = false;

  /// Such as "90a".
  std::string target_name() const {
    return std::to_string(target) + (is_for_target_only ? "a" : "");
  }
};

/// nvcc hands definitions to a shell, so it gets them in a header.
class Nvcc {
 public:
  /// Lays out the unit's files in `folder`/work. All variants of a unit must use one
  /// folder, since the names in an anonymous namespace hash the source's path.
  Nvcc(const Toolkit& toolkit, const Unit& unit, const std::filesystem::path& folder,
       std::stop_token stop);
  Nvcc(const Nvcc&) = delete;
  Nvcc& operator=(const Nvcc&) = delete;
  ~Nvcc();

  struct Built {
    /// As nvcc wrote it. Empty for a file of C or C++.
    std::string ptx;
    /// What nvcc calls a relocatable file in the names of its symbols.
    std::string module_id;
    std::string warnings;
    /// The user's headers that it read.
    std::vector<std::filesystem::path> headers;
  };

  /// Makes kObjectFile, and beside it kDebugCubinFile if the source allows. `on_ptx` may
  /// be called once before that, while the host code compiles.
  Built build_object(Dialect dialect, const std::function<void(std::string)>& on_ptx) const;

  /// The device code alone, in a quarter of the time.
  std::string build_ptx(Dialect dialect) const;

 private:
  trace::Outcome run(std::vector<std::string> arguments, Dialect dialect, bool debug,
                     const std::function<void()>& meanwhile = {}) const;
  std::string run_checked(std::vector<std::string> arguments, Dialect dialect,
                          const std::function<void()>& meanwhile = {}) const;
  void build_debug_cubin(Dialect dialect) const;
  std::vector<std::string> options(Dialect dialect) const;
  std::vector<std::filesystem::path> headers_read() const;
  void check_edits_were_read(const std::vector<std::filesystem::path>& headers) const;

  const Toolkit& toolkit_;
  const Unit& unit_;
  std::stop_token stop_;
  std::filesystem::path work_;
  SourceTree tree_;
  Guard guard_;
};

}  // namespace warpwatch::capture
