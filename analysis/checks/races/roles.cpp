#include "analysis/checks/races/roles.hpp"

namespace warpwatch::analysis {
namespace {

using trace::AtomicOp;
using trace::Order;
using trace::Site;
using trace::SiteId;
using trace::SiteKind;

bool stores(const Site& site) { return site.kind == SiteKind::kStore; }

/// The next access is an atomic that gives the right result even if this load was stale.
bool is_checked_by_atomic(const std::vector<Site>& sites, SiteId load) {
  for (SiteId id = load + 1; id < sites.size() && sites[id].kind != SiteKind::kEntry; ++id) {
    const Site& next = sites[id];
    if (next.kind == SiteKind::kBarrierArrive || stores(next)) break;
    if (next.kind != SiteKind::kAtomic) continue;
    return next.width == sites[load].width &&
           (next.atomic == AtomicOp::kCompareAndSwap || next.atomic == AtomicOp::kMin ||
            next.atomic == AtomicOp::kMax);
  }
  return false;
}

AccessRole role_of(const std::vector<Site>& sites, SiteId id) {
  const Site& site = sites[id];
  if (site.kind == SiteKind::kAtomic) {
    return site.scope == trace::Scope::kBlock ? AccessRole::kBlockAtomic : AccessRole::kAtomic;
  }
  if (site.order > Order::kVolatile && site.scope == trace::Scope::kBlock) {
    return stores(site) ? AccessRole::kBlockSignal : AccessRole::kBlockPoll;
  }
  if (site.order > Order::kVolatile) return stores(site) ? AccessRole::kSignal : AccessRole::kPoll;
  if (site.order == Order::kVolatile) {
    if (stores(site)) return AccessRole::kVolatileWrite;
    return site.is_spun_on ? AccessRole::kPoll : AccessRole::kVolatileRead;
  }
  if (stores(site)) return AccessRole::kWrite;
  return is_checked_by_atomic(sites, id) ? AccessRole::kPeek : AccessRole::kRead;
}

}  // namespace

std::vector<AccessRole> find_roles(const std::vector<Site>& sites) {
  std::vector<AccessRole> roles(sites.size());
  for (SiteId id = 0; id < sites.size(); ++id) {
    if (sites[id].is_access()) roles[id] = role_of(sites, id);
  }
  return roles;
}

bool uses_signals(const std::vector<Site>& sites, const std::vector<AccessRole>& roles,
                  SiteId entry) {
  const auto is_signal = [&](SiteId id) {
    const Site& site = sites[id];
    return site.kind == SiteKind::kFence || (site.is_access() && site.order >= Order::kAcquire) ||
           (synchronises(roles[id]) && !is_atomic(roles[id])) ||
           (site.kind == SiteKind::kAtomic && site.atomic == AtomicOp::kExchange);
  };
  bool calls = false;
  for (SiteId id = entry + 1; id < sites.size() && sites[id].kind != SiteKind::kEntry; ++id) {
    if (is_signal(id)) return true;
    calls |= sites[id].kind == SiteKind::kCall;
  }
  for (SiteId id = 0; calls && id < sites.size(); ++id) {
    if (is_signal(id)) return true;
  }
  return false;
}

}  // namespace warpwatch::analysis
