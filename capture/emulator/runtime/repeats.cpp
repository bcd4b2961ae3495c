#include "capture/emulator/runtime/repeats.hpp"

#include <algorithm>
#include <cstring>

#include "analysis/checks/ledger.hpp"
#include "analysis/checks/memory/not_finite_stores.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::uint64_t kFewestThreads = 1 << 18;
/// Small launches before this one are kept for their logs.
constexpr trace::LaunchId kFirstSmallRepeat = 256;
constexpr std::size_t kMostOriginals = 16;

bool is_large(const LaunchContext& launch) {
  return launch.grid.count() * launch.block.count() >= kFewestThreads;
}

bool share_a_region(const std::set<trace::RegionId>& a, const std::set<trace::RegionId>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

bool agree(std::span<const StackRange> ranges, std::span<const std::uint8_t> a,
           std::span<const std::uint8_t> b) {
  return std::ranges::all_of(ranges, [&](StackRange range) {
    return std::memcmp(&a[range.offset], &b[range.offset], range.bytes) == 0;
  });
}

}  // namespace

LaunchCost Repeats::Match::cost() const {
  LaunchCost cost = original.cost;
  for (trace::Counted& count : cost.counts) {
    count.region = analysis::renamed(count.region, renaming);
  }
  return cost;
}

std::uint64_t Repeats::order_of(const LaunchContext& launch) const {
  return is_large(launch) ? ~std::uint64_t{trace_.launches[launch.id].kernel} : launch.id;
}

bool Repeats::may_be_repeated(const LaunchContext& launch) const {
  const trace::Options& options = trace_.options;
  const DecodedKernel& program = *launch.program;
  return !options.runs_every_launch && options.blocks.empty() && options.gpus == 1 &&
         !program.blocks_interact && !program.prints && launch.textures->empty() &&
         launch.cluster.count() == 1 &&
         (is_large(launch) || (launch.id >= kFirstSmallRepeat && !program.has_blind_atomics));
}

bool Repeats::has_same_shape(const OriginalLaunch& original, const LaunchContext& launch) const {
  const trace::Launch &earlier = trace_.launches[original.launch],
                      &asked = trace_.launches[launch.id];
  return earlier.kernel == asked.kernel && earlier.grid == asked.grid &&
         earlier.block == asked.block && earlier.dynamic_shared_bytes == asked.dynamic_shared_bytes;
}

const std::optional<DecidingArguments>& Repeats::deciding_arguments(const LaunchContext& launch) {
  const auto [known, is_new] = deciding_arguments_.try_emplace(trace_.launches[launch.id].kernel);
  if (is_new) known->second = find_deciding_arguments(*launch.program);
  return known->second;
}

std::optional<Repeats::Match> Repeats::match(const OriginalLaunch& original,
                                             const LaunchContext& launch, DeviceMemory& memory,
                                             std::vector<std::uint8_t>& arguments) {
  if (!has_same_shape(original, launch)) return {};
  arguments = original.arguments;
  std::optional<analysis::Renaming> renaming(std::in_place);
  // A finding that is no cost names its array.
  const auto& deciding = deciding_arguments(launch);
  if (deciding && analysis::has_only_costs(original.record.tally)) {
    if (!agree(deciding->of_paths, arguments, launch.arguments)) return {};
    renaming = rename_arrays(trace_, memory, original.record, deciding->of_addresses, arguments,
                             launch.arguments);
  }
  const auto is_there = [&](trace::RegionId id) {
    return trace_.regions[analysis::renamed(id, *renaming)].freed_by == kNone;
  };
  if (!renaming || !std::ranges::all_of(original.record.regions(), is_there)) return {};
  return Match{original, std::move(*renaming)};
}

std::optional<Repeats::Match> Repeats::find_same_results(const LaunchContext& launch,
                                                         DeviceMemory& memory) {
  if (!may_be_repeated(launch)) return {};
  std::vector<std::uint8_t> arguments;
  for (const OriginalLaunch& original : originals_) {
    auto found = original.results_stand ? match(original, launch, memory, arguments) : std::nullopt;
    if (!found || arguments != launch.arguments) continue;
    const auto is_as_it_was = [&](trace::RegionId id) {
      if (found->renaming.contains(id)) return original.record.updated.contains(id);
      // The host may change pinned and managed memory unseen.
      const Allocation* const allocation = memory.find(trace_.regions[id].base);
      return allocation && !allocation->is_host_visible();
    };
    if (std::ranges::all_of(original.record.regions(), is_as_it_was)) return found;
  }
  return {};
}

std::optional<Repeats::Match> Repeats::find_same_paths(const LaunchContext& launch,
                                                       DeviceMemory& memory) {
  // It would leave no footprints for the work of another stream to be checked against.
  if (!may_be_repeated(launch) || trace_.streams.size() > 1) return {};
  std::optional<Match> best;
  std::vector<std::uint8_t> arguments;
  for (const OriginalLaunch& original : originals_) {
    const auto found = match(original, launch, memory, arguments);
    const analysis::LaunchRecord& record = original.record;
    if (!found || !analysis::has_only_costs(record.tally) || record.verdict_depends_on_values) {
      continue;
    }
    const auto& deciding = deciding_arguments(launch);
    if (!deciding || !agree(deciding->of_addresses, arguments, launch.arguments)) continue;
    if (!best || found->renaming.size() <= best->renaming.size()) best.emplace(*found);
  }
  return best;
}

std::optional<PendingWrites> Repeats::redo_atomics(const Match& match, DeviceMemory& memory) const {
  PendingWrites writes;
  Extent extent;
  const Op* typed = nullptr;
  std::uint8_t float_bytes = 1;
  for (const auto& [op, address, b, c] : match.original.atomics.entries()) {
    const trace::RegionId region = analysis::renamed(address.region(), match.renaming);
    if (extent.region != region || op != typed) {
      const Allocation& allocation = *memory.find(trace_.regions[region].base);
      allocation.prepare();
      extent = allocation.extent;
      typed = op;
      float_bytes =
          analysis::float_bytes(trace_, match.original.launch, trace_.sites[op->site], address);
    }
    const Exchange values = exchange(*op, extent, address.offset(), {0, b, c}, {&writes});
    if (!analysis::is_finite(values.after, op->width, float_bytes)) return {};
    writes.write(extent, address.offset(), &values.after, op->width);
  }
  return writes;
}

void Repeats::note_launch(const LaunchContext& launch, OriginalLaunch done) {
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
  // What atomics show depends on what they find.
  const bool may_be_faulty = record.updated.empty();
  done.results_stand =
      is_large(launch) && (may_be_faulty || analysis::has_only_costs(record.tally)) &&
      !changes_its_input && !launch.program->differs_by_launch && done.atomics.is_whole();
  std::erase_if(originals_, [&](const OriginalLaunch& original) {
    return original.arguments == done.arguments && has_same_shape(original, launch);
  });
  if (originals_.size() == kMostOriginals) originals_.erase(originals_.begin());
  originals_.push_back(std::move(done));
}

void Repeats::note_transfer(const trace::Operation& operation) {
  // Reads of constant memory are in no record.
  if (operation.kind == trace::OperationKind::kLibrary ||
      trace_.region(operation.destination).kind == trace::RegionKind::kVariable) {
    for (OriginalLaunch& original : originals_) original.results_stand = false;
  }
  note_change(operation.destination.region());
}

void Repeats::note_change(trace::RegionId region) {
  for (OriginalLaunch& original : originals_) {
    const analysis::LaunchRecord& record = original.record;
    if (record.read.contains(region) || record.written.contains(region)) {
      original.results_stand = false;
      original.atomics = AtomicLog();
    }
  }
}

}  // namespace warpwatch::emulator
