#include "capture/emulator/runtime/repeats.hpp"

#include <algorithm>
#include <cstring>

namespace warpwatch::emulator {
namespace {

constexpr std::uint64_t kFewestThreads = 1 << 18;
constexpr std::size_t kMostOriginals = 16;

bool share_a_region(const std::set<trace::RegionId>& a, const std::set<trace::RegionId>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

}  // namespace

bool Repeats::may_be_repeated(const LaunchContext& launch) const {
  const trace::Options& options = trace_.options;
  const DecodedKernel& program = *launch.program;
  return !options.runs_every_launch && options.blocks.empty() && options.gpus == 1 &&
         !program.blocks_interact && !program.depends_on_timing && !program.prints &&
         launch.textures->empty() && launch.cluster.count() == 1 &&
         launch.grid.count() * launch.block.count() >= kFewestThreads;
}

const Repeats::Original* Repeats::find(const LaunchContext& launch, DeviceMemory& memory) const {
  if (!may_be_repeated(launch)) return nullptr;
  // The host may change pinned and managed memory unseen.
  const auto is_ours_alone = [&](trace::RegionId id) {
    const Allocation* const allocation = memory.find(trace_.regions[id].base);
    return allocation && !allocation->is_host_visible() && trace_.regions[id].freed_by == kNone;
  };
  const trace::Launch& asked = trace_.launches[launch.id];
  const auto found = std::ranges::find_if(originals_, [&](const Original& original) {
    const trace::Launch& earlier = trace_.launches[original.launch];
    const analysis::LaunchRecord& record = original.record;
    return earlier.kernel == asked.kernel && earlier.grid == asked.grid &&
           earlier.block == asked.block &&
           earlier.dynamic_shared_bytes == asked.dynamic_shared_bytes &&
           original.arguments == launch.arguments &&
           std::ranges::all_of(record.read, is_ours_alone) &&
           std::ranges::all_of(record.written, is_ours_alone) &&
           std::ranges::all_of(record.updated, is_ours_alone);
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
  // A surface's writes, and those of a faulty launch, are not all in the record.
  if (!record.is_clean || !launch.textures->empty()) return forget();
  for (const auto* regions : {&record.written, &record.updated}) {
    for (const trace::RegionId region : *regions) note_change(region);
  }
  const bool changes_its_input = share_a_region(record.read, record.written) ||
                                 share_a_region(record.read, record.updated) ||
                                 share_a_region(record.written, record.updated);
  if (!may_be_repeated(launch) || changes_its_input || done.sums.size() > kMostSums ||
      done.cost.counts.empty()) {
    return;
  }
  if (originals_.size() == kMostOriginals) originals_.erase(originals_.begin());
  originals_.push_back(std::move(done));
}

void Repeats::note_transfer(const trace::Operation& operation) {
  // Reads of constant memory are in no record.
  if (operation.kind == trace::OperationKind::kLibrary ||
      trace_.region(operation.destination).kind == trace::RegionKind::kVariable) {
    return forget();
  }
  note_change(operation.destination.region());
}

void Repeats::note_change(trace::RegionId region) {
  std::erase_if(originals_, [&](const Original& original) {
    return original.record.read.contains(region) || original.record.written.contains(region);
  });
}

}  // namespace warpwatch::emulator
