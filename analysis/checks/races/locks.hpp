// The stretches in which a block's threads hold a lock, and what each lacks to guard an access.
//
// Which thread takes a lock first is chance, so every holder needs both an acquire and a release,
// whatever the order of this run.
#pragma once

#include <vector>

#include "analysis/checks/races/races.hpp"

namespace warpwatch::analysis {

class Locks {
 public:
  explicit Locks(const BlockSummary& block);

  struct Section {
    const SyncAccess *take = nullptr, *release = nullptr;
    /// The latest release of this section and of those before it.
    trace::EventIndex reach = 0;
  };

  /// The sections that an access is in, the innermost first.
  std::vector<Section> around(Point point) const;
  /// kOrdered if the section keeps the access inside, as seen from all threads of the scope.
  Ordering guards(const Section& section, const AccessLane& access, trace::Scope scope) const;

 private:
  const BlockOrder* order_;
  /// By the events of their takes.
  std::vector<Section> sections_;
};

}  // namespace warpwatch::analysis
