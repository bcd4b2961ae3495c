// Numbers, times and the program's own names, as a picture writes them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trace/trace.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

/// "12,345" or "1.50".
std::string decimal(double value, int decimals = 0);

struct TimeUnit {
  double nanoseconds = 1;
  std::string name;
};
/// The unit in which a duration has one to three digits.
TimeUnit time_unit(const Catalog& words, double nanoseconds);
/// "6.80 ms".
std::string duration_text(const Catalog& words, double nanoseconds);

/// "2, 6 and 7", "0–11 and 15", or the first few and how many more. The numbers rise.
std::string number_list(const Catalog& words, const std::vector<int>& numbers);
std::vector<int> lanes_of(trace::LaneMask mask);

/// "256" or "16×16".
std::string shape_text(trace::Dim3 shape);

/// The size of a region's elements, or of the access where their type is unknown.
std::uint32_t element_bytes(const trace::Trace& trace, trace::LaunchId launch,
                            trace::RegionId region, std::uint32_t access_width = 4);
/// The type of a region's elements, from the launch's parameter for an allocation.
const trace::ElementType& element_type(const trace::Trace& trace, trace::LaunchId launch,
                                       trace::RegionId region);
/// "tile", or the name of the launch's parameter that points into the region.
std::string array_name(const trace::Trace& trace, const Catalog& words, trace::LaunchId launch,
                       trace::RegionId region);
/// "tile[3][7]".
std::string element_name(const trace::Trace& trace, const Catalog& words, trace::LaunchId launch,
                         trace::Address address);
/// The low `bytes` of `bits`, read as a scalar of that kind.
std::string value_text(std::uint64_t bits, trace::Scalar scalar, std::uint32_t bytes);

}  // namespace warpwatch::viz
