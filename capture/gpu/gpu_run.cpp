#include "capture/gpu/gpu_run.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/files.hpp"
#include "capture/build/assembler.hpp"
#include "capture/gpu/decoder.hpp"
#include "capture/gpu/doomed_launch.hpp"
#include "capture/gpu/driver.hpp"
#include "capture/gpu/screen/device_code.hpp"
#include "capture/gpu/screen/screen_pass.hpp"
#include "capture/ptx/link.hpp"

namespace warpwatch::gpu {
namespace {

/// Such a program sizes its grids by how many blocks fit, and may print or depend on that.
/// Its executable names every call that it makes; until there is one, its source is a good guess.
bool depends_on_occupancy(const capture::Program& program, const Source& source) {
  const bool is_built = std::filesystem::exists(program.executable.file);
  const std::string executable = is_built ? read_file(program.executable.file) : "";
  const auto calls = [&](std::string_view name) {
    return is_built ? executable.find(name) != std::string::npos : source.mentions(name);
  };
  return calls("cudaOccupancyMax") || calls("cudaLaunchCooperative") ||
         source.mentions("LaunchAttributeCooperative");
}

/// Follows the regions that exist as the launches go by. A freed one stays until its addresses
/// are used again, so that a use after free is put down to it.
class LaunchAddresses {
 public:
  explicit LaunchAddresses(trace::Trace& trace) : trace_(trace) {}

  const AddressMap& at(const trace::Launch& launch) {
    for (; next_ < trace_.regions.size(); ++next_) {
      const trace::Region& region = trace_.regions[next_];
      if (region.allocated_by != trace::kNone && region.allocated_by > launch.call) break;
      if (region.kind != trace::RegionKind::kUnmapped && region.space != trace::Space::kShared) {
        map_.add(next_, region.space, region.base, region.bytes);
      }
    }
    map_.clear(trace::Space::kShared);
    for (const trace::RegionId id : trace_.kernels[launch.kernel].shared) {
      add_shared(id, launch, 0);
      if (launch.cluster.count() > 1) add_peers(id, launch);
    }
    return map_;
  }

 private:
  void add_shared(trace::RegionId id, const trace::Launch& launch, std::uint64_t offset) {
    map_.add(id, trace::Space::kShared, trace_.regions[id].base + offset,
             trace_.regions[id].kind == trace::RegionKind::kDynamicShared
                 ? launch.dynamic_shared_bytes
                 : trace_.regions[id].bytes);
  }

  void add_peers(trace::RegionId array, const trace::Launch& launch) {
    std::vector<trace::Region>& regions = trace_.regions;
    const std::uint64_t ranks =
        std::min<std::uint64_t>(launch.cluster.count(), trace::kLargestCluster);
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      const trace::RegionId peer = trace::find_peer_region(regions, array, rank);
      if (peer == regions.size()) regions.push_back(trace::peer_region(regions, array, rank));
      add_shared(peer, launch, peer_offset(rank));
    }
  }

  trace::Trace& trace_;
  AddressMap map_;
  trace::RegionId next_ = 0;
};

void find_targets(trace::Launch& launch, const AddressMap& addresses) {
  for (trace::Argument& argument : launch.arguments) {
    std::uint64_t pointer = 0;
    if (argument.bytes.size() != sizeof pointer) continue;
    std::memcpy(&pointer, argument.bytes.data(), sizeof pointer);
    const trace::Address target = addresses.find(trace::Space::kGlobal, pointer);
    if (pointer != 0 && target.region() != trace::unmapped_region(trace::Space::kGlobal)) {
      argument.target = target;
    }
  }
}

/// The hooks count a launch's spans from its first block, since the GPU's timer and CUPTI's
/// clock have different origins.
void align_spans(trace::Trace& trace) {
  for (const trace::Operation& operation : trace.operations) {
    if (operation.launch == trace::kNone) continue;
    for (trace::BlockSpan& span : trace.launches[operation.launch].spans) {
      span.time.start += operation.time.start;
      span.time.end += operation.time.start;
    }
  }
}

}  // namespace

trace::Probes probes_for(const capture::Program& program, trace::Probes wanted) {
  return ptx::calls_device_runtime(program.ptx) ? trace::Probes::kOff : wanted;
}

ProbedKernels probe_kernels(const capture::Toolkit& toolkit, const capture::Request& request,
                            const capture::Program& program, const ParsedPtx& parsed,
                            std::uint32_t architecture, const std::stop_token& stop) {
  const trace::Options& options = request.options;
  ProbedPtx probed{.text = program.ptx};
  const trace::Probes probes = probes_for(program, options.probes);
  const bool keep_occupancy =
      probes == trace::Probes::kBlocks || depends_on_occupancy(program, request.source);
  if (probes == trace::Probes::kScreen) {
    probed = add_screen(parsed, compile_screen(toolkit, stop), keep_occupancy);
  } else if (probes != trace::Probes::kOff) {
    probed = add_probes(
        parsed, {probes, options.blocks, keep_occupancy, options.doomed_launch != trace::kNone});
  }
  const auto assembled =
      capture::assemble(toolkit, probed.text, architecture, program.folder, stop);
  return {capture::make_fatbin(toolkit, assembled, stop), std::move(probed.plans)};
}

void prepare_run(const ProbedKernels& kernels, const std::filesystem::path& run_folder) {
  std::filesystem::copy_file(kernels.fatbin, run_folder / kFatbinFile);
  write_file(run_folder / kPlanFile, encode_plans(kernels.plans));
}

void finish_run(const std::vector<std::string>& raw_logs, trace::Trace& trace) {
  std::multimap<trace::LaunchId, RawBlock> raw_blocks;
  for (const std::string& bytes : raw_logs) {
    RawBlock block = decode_block(bytes);
    raw_blocks.emplace(block.launch, std::move(block));
  }
  LaunchAddresses addresses(trace);
  for (trace::LaunchId id = 0; id < trace.launches.size(); ++id) {
    trace::Launch& launch = trace.launches[id];
    const AddressMap& map = addresses.at(launch);
    find_targets(launch, map);
    for (auto [raw, end] = raw_blocks.equal_range(id); raw != end; raw = raw_blocks.erase(raw)) {
      std::optional<std::uint32_t> rank;
      if (launch.cluster.count() > 1) {
        rank = trace::Clusters{launch.grid, launch.cluster}.rank_of(raw->second.block);
      }
      DecodedBlock decoded = decode_log(raw->second, trace.sites, launch.block, map, rank, &trace);
      if (id == trace.options.doomed_launch) {
        drop_unfinished_reads(trace, decoded.log);
        note_stuck_threads(raw->second, trace);
      }
      trace.left_out.stray_records += decoded.stray_records;
      trace.blocks.push_back(std::move(decoded.log));
    }
  }
  align_spans(trace);
}

capture::Toolkit toolkit_for_gpu() {
  capture::Toolkit newest = capture::find_toolkit();
  const capture::Toolkit older = capture::find_toolkit(12);
  // Waking the driver takes long, and is needless where there is no choice.
  if (older.major == newest.major) return newest;
  return driver_version() < 13000 || find_gpu().architecture < 75 ? older : newest;
}

}  // namespace warpwatch::gpu
