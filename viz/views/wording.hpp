// Lists, places and actions as a picture writes them. analysis/names.hpp names memory.
#pragma once

#include <string>
#include <vector>

#include "analysis/names.hpp"
#include "trace/site.hpp"
#include "trace/warp.hpp"
#include "viz/text/catalog.hpp"
#include "viz/text/numbers.hpp"

namespace warpwatch::viz {

/// For the start of a sentence: "Five", or digits above twelve.
std::string spelled(const Catalog& words, std::size_t number);

/// "2, 6 and 7", "0–11 and 15", or the first few and how many more. The numbers rise.
std::string number_list(const Catalog& words, const std::vector<int>& numbers);
std::vector<int> lanes_of(trace::LaneMask mask);

/// "load", "barrier" and so on; empty for a site at which nothing of note happens.
std::string action_name(const Catalog& words, trace::SiteKind kind);

/// "5" or "(1, 2)": the place in a block or grid of that shape.
std::string coordinates(trace::Dim3 shape, std::uint64_t linear);

/// `in[ ]`, so that a name in a sentence is not taken for a word.
inline std::string array_text(const analysis::Array& array) {
  return array.shape.empty() ? array.name : array.name + "[ ]";
}

}  // namespace warpwatch::viz
