// Follows the `.loc` directives of PTX back to places in the user's files.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trace/place.hpp"

namespace warpwatch::trace {

/// Gives the `.file` directives of the user's files a name that holds their FileId, so that the
/// PTX tells its places by itself. `file_at` is given each path as the compiler wrote it.
std::string name_user_files(std::string_view ptx,
                            const std::function<std::optional<FileId>(std::string_view)>& file_at);

/// The user's files in such PTX, by the numbers of their `.file` directives.
std::map<std::uint32_t, FileId> user_files(std::string_view ptx);

/// The paths of the other files that some code came from.
std::vector<std::string_view> library_files(std::string_view ptx);

/// Cuts those paths down to the header's own name, so that a trace tells nothing of its machine.
std::string without_library_folders(std::string_view ptx);

class PtxPlaces {
 public:
  /// Takes PTX that went through `name_user_files`.
  explicit PtxPlaces(std::string_view ptx);

  /// Of the code on this line of the PTX, counted from 1.
  Place at(std::uint32_t ptx_line) const;
  /// Whether that code is part of CUB, Thrust, libcu++ or cooperative groups. Only PTX that still
  /// has its libraries' folders can tell.
  bool is_in_library(std::uint32_t ptx_line) const;
  /// What `Place::inlined_at` refers to.
  const std::vector<Place>& calls() const { return calls_; }

 private:
  PlaceId add_call(Place call);

  /// By the line of its `.loc`.
  std::map<std::uint32_t, Place> places_ = {{0, {}}};
  std::map<std::uint32_t, bool> in_library_ = {{0, false}};
  std::vector<Place> calls_;
  std::map<Place, PlaceId> call_ids_;
};

}  // namespace warpwatch::trace
