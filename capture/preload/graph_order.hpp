// The order in which a graph's nodes go into the trace, and the chains that they form there.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace warpwatch::capture {

/// For each node, the numbers of those that it follows.
using Edges = std::vector<std::vector<std::size_t>>;

/// Each node after all that it follows, and otherwise as given. Empty if the edges form a circle.
std::optional<std::vector<std::size_t>> sort_nodes(const Edges& edges);

/// Gives each node of a sorted graph a branch, from 1. A branch's nodes follow one another, so it
/// can stand for a stream.
std::vector<std::uint32_t> find_branches(const Edges& edges);

/// Takes the nodes of a graph with no circle in their order, and puts those of a child graph in its
/// place. `add(node, after)` appends one or several, and gives those that a later node must follow.
template <typename Add>
std::vector<std::size_t> flatten(const Edges& edges, const std::vector<std::size_t>& before,
                                 Add add) {
  Edges ends(edges.size());
  std::vector<bool> is_followed(edges.size());
  for (const std::size_t node : sort_nodes(edges).value_or(std::vector<std::size_t>{})) {
    std::vector<std::size_t> after = edges[node].empty() ? before : std::vector<std::size_t>{};
    for (const std::size_t other : edges[node]) {
      after.insert(after.end(), ends[other].begin(), ends[other].end());
      is_followed[other] = true;
    }
    ends[node] = add(node, after);
  }
  std::vector<std::size_t> last = edges.empty() ? before : std::vector<std::size_t>{};
  for (std::size_t node = 0; node < edges.size(); ++node) {
    if (!is_followed[node]) last.insert(last.end(), ends[node].begin(), ends[node].end());
  }
  return last;
}

}  // namespace warpwatch::capture
