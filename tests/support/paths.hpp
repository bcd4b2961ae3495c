#pragma once

#include <filesystem>
#include <string_view>

namespace warpwatch::testing {

/// A file of the checkout, such as "tests/programs/cases/ok-early-return.cu".
std::filesystem::path checkout_path(std::string_view relative);

/// A fresh folder that goes with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  /// Writes a file and gives its path.
  std::filesystem::path write(std::string_view name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace warpwatch::testing
