#include "capture/emulator/runtime/repeats.hpp"

#include <algorithm>
#include <cstring>

#include "analysis/checks/ledger.hpp"
#include "capture/emulator/lockstep/steps.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::uint64_t kFewestThreads = 1 << 18;
/// From this launch on, small ones count too.
constexpr trace::LaunchId kFirstOfMany = 256;
constexpr std::size_t kMostOriginals = 16;

bool is_large(const LaunchContext& launch) {
  return launch.grid.count() * launch.block.count() >= kFewestThreads;
}

bool share_a_region(const std::set<trace::RegionId>& a, const std::set<trace::RegionId>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

template <typename Test>
bool all_regions(const analysis::LaunchRecord& record, Test test) {
  return std::ranges::all_of(record.read, test) && std::ranges::all_of(record.written, test) &&
         std::ranges::all_of(record.updated, test);
}

}  // namespace

trace::LaunchId Repeats::first_of_its_kind(const LaunchContext& launch) {
  if (!is_large(launch)) return launch.id;
  const trace::KernelId kernel = trace_.launches[launch.id].kernel;
  return firsts_.try_emplace({kernel, launch.arguments}, launch.id).first->second;
}

bool Repeats::may_be_repeated(const LaunchContext& launch) const {
  const trace::Options& options = trace_.options;
  const DecodedKernel& program = *launch.program;
  return !options.runs_every_launch && options.blocks.empty() && options.gpus == 1 &&
         !program.blocks_interact && !program.prints && launch.textures->empty() &&
         launch.cluster.count() == 1 &&
         (is_large(launch) || (launch.id >= kFirstOfMany && !program.has_blind_atomics));
}

/// Of the same kernel and shape, on arrays that are all still there.
bool Repeats::is_alike(const Original& original, const LaunchContext& launch) const {
  const trace::Launch &earlier = trace_.launches[original.launch],
                      &asked = trace_.launches[launch.id];
  return earlier.kernel == asked.kernel && earlier.grid == asked.grid &&
         earlier.block == asked.block &&
         earlier.dynamic_shared_bytes == asked.dynamic_shared_bytes &&
         all_regions(original.record,
                     [&](trace::RegionId id) { return trace_.regions[id].freed_by == kNone; });
}

const Repeats::Original* Repeats::find_same_results(const LaunchContext& launch,
                                                    DeviceMemory& memory) const {
  if (!may_be_repeated(launch)) return nullptr;
  // The host may change pinned and managed memory unseen.
  const auto is_ours_alone = [&](trace::RegionId id) {
    const Allocation* const allocation = memory.find(trace_.regions[id].base);
    return allocation && !allocation->is_host_visible();
  };
  const auto found = std::ranges::find_if(originals_, [&](const Original& original) {
    return original.results_stand && original.arguments == launch.arguments &&
           is_alike(original, launch) && all_regions(original.record, is_ours_alone);
  });
  return found == originals_.end() ? nullptr : &*found;
}

const Repeats::Original* Repeats::find_same_paths(const LaunchContext& launch) {
  // It would leave no footprints for the work of another stream to be checked against.
  if (!may_be_repeated(launch) || trace_.streams.size() > 1 || originals_.empty()) return nullptr;
  const auto [known, is_new] = deciding_arguments_.try_emplace(trace_.launches[launch.id].kernel);
  if (is_new) known->second = find_deciding_arguments(*launch.program);
  if (!known->second) return nullptr;
  const auto found = std::ranges::find_if(originals_, [&](const Original& original) {
    const auto is_same = [&](StackRange range) {
      return std::memcmp(&original.arguments[range.offset], &launch.arguments[range.offset],
                         range.bytes) == 0;
    };
    return analysis::has_only_costs(original.record.tally) && is_alike(original, launch) &&
           std::ranges::all_of(*known->second, is_same);
  });
  return found == originals_.end() ? nullptr : &*found;
}

void Repeats::add_sums(const Original& original, DeviceMemory& memory) {
  for (const auto& [address, added] : original.sums) {
    const auto [sum, width] = added;
    std::uint8_t* const cell = memory.find(address)->extent.at(address);
    std::uint64_t value = 0;
    std::memcpy(&value, cell, width);
    value += sum;
    std::memcpy(cell, &value, width);
  }
}

void Repeats::note_launch(const LaunchContext& launch, Original done) {
  const analysis::LaunchRecord& record = done.record;
  // A surface's writes, and those of a launch that was cut, are not all in the record.
  if (!record.is_complete || !launch.textures->empty()) return forget();
  for (const auto* regions : {&record.written, &record.updated}) {
    for (const trace::RegionId region : *regions) note_change(region);
  }
  const bool changes_its_input = share_a_region(record.read, record.written) ||
                                 share_a_region(record.read, record.updated) ||
                                 share_a_region(record.written, record.updated);
  if (!may_be_repeated(launch) || done.cost.counts.empty()) return;
  done.results_stand = (is_large(launch) || analysis::has_only_costs(record.tally)) &&
                       !changes_its_input && !launch.program->depends_on_timing &&
                       done.sums.size() <= kMostSums;
  std::erase_if(originals_, [&](const Original& original) {
    return original.arguments == done.arguments && is_alike(original, launch);
  });
  if (originals_.size() == kMostOriginals) originals_.erase(originals_.begin());
  originals_.push_back(std::move(done));
}

void Repeats::note_transfer(const trace::Operation& operation) {
  // Reads of constant memory are in no record.
  if (operation.kind == trace::OperationKind::kLibrary ||
      trace_.region(operation.destination).kind == trace::RegionKind::kVariable) {
    for (Original& original : originals_) original.results_stand = false;
  }
  note_change(operation.destination.region());
}

void Repeats::note_change(trace::RegionId region) {
  for (Original& original : originals_) {
    const analysis::LaunchRecord& record = original.record;
    if (record.read.contains(region) || record.written.contains(region)) {
      original.results_stand = false;
    }
  }
}

}  // namespace warpwatch::emulator
