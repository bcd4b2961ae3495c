#include "capture/preload/graph_order.hpp"

#include <algorithm>
#include <set>

namespace warpwatch::capture {

std::optional<std::vector<std::size_t>> sort_nodes(const Edges& edges) {
  Edges followers(edges.size());
  std::vector<std::size_t> awaited(edges.size()), order;
  std::set<std::size_t> ready;
  for (std::size_t node = 0; node < edges.size(); ++node) {
    for (const std::size_t other : edges[node]) followers[other].push_back(node);
    awaited[node] = edges[node].size();
    if (edges[node].empty()) ready.insert(node);
  }
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::size_t node : followers[order.back()]) {
      if (--awaited[node] == 0) ready.insert(node);
    }
  }
  return order.size() == edges.size() ? std::optional(order) : std::nullopt;
}

std::vector<std::uint32_t> find_branches(const Edges& edges) {
  std::vector<std::uint32_t> branches;
  // One more than the last node of each branch: of all, and of those that each node follows.
  std::vector<std::size_t> tails;
  Edges seen(edges.size());
  for (std::size_t node = 0; node < edges.size(); ++node) {
    std::vector<std::size_t>& own = seen[node];
    own.resize(tails.size());
    for (const std::size_t other : edges[node]) {
      for (std::size_t at = 0; at < seen[other].size(); ++at) {
        own[at] = std::max(own[at], seen[other][at]);
      }
    }
    std::size_t branch = 0;
    while (branch < tails.size() && own[branch] != tails[branch]) ++branch;
    tails.resize(std::max(tails.size(), branch + 1));
    own.resize(tails.size());
    own[branch] = tails[branch] = node + 1;
    branches.push_back(branch + 1);
  }
  return branches;
}

}  // namespace warpwatch::capture
