#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/disk.hpp"
#include "base/files.hpp"
#include "capture/machine.hpp"
#include "source/edits.hpp"
#include "source/headers.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch::testing {

inline capture::Request emulation_of(std::string_view program, trace::Options options = {}) {
  const std::filesystem::path file = checkout_path(program);
  return {
      .source = source::apply_edits(
          source::with_headers(disk(), {{file.filename(), read_file(file)}}, {file.parent_path()}),
          {}),
      .include_folders = {file.parent_path()},
      .options = std::move(options),
      .device = trace::DeviceKind::kEmulator};
}

inline trace::Trace emulate(std::string_view program, trace::Options options = {}) {
  return capture::run(emulation_of(program, std::move(options)), {});
}

/// A site that a thread passed: with an access's region and offset, or whether it took a branch.
using Visit = std::tuple<trace::SiteId, trace::RegionId, std::int64_t>;

inline std::map<int, std::vector<Visit>> visits_by_thread(const std::vector<trace::Site>& sites,
                                                          const trace::BlockLog& log) {
  std::map<int, std::vector<Visit>> visits;
  for (const trace::WarpEvent& event : log.events) {
    const trace::Site& site = sites[event.site];
    for (const int lane : trace::Lanes{event.mask}) {
      const trace::Address address = site.is_access() ? log.address(event, lane) : trace::Address{};
      const bool taken =
          site.kind == trace::SiteKind::kBranch && trace::has_lane(event.detail, lane);
      visits[event.warp * trace::kWarpSize + lane].emplace_back(event.site, address.region(),
                                                                address.offset() + taken);
    }
  }
  return visits;
}

}  // namespace warpwatch::testing
