// Runs probed PTX on the interpreter: what the probes log must be what the interpreter saw of the
// same kernel without them. This tests the probe pass and its decoder where there is no GPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "capture/gpu/decoder.hpp"
#include "capture/gpu/log_budget.hpp"
#include "capture/gpu/probe_pass.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/emulator/one_block.hpp"

namespace warpwatch::testing {
namespace {

using namespace emulator;

template <typename T>
void append(std::vector<T>& to, const std::uint8_t* from, std::size_t count) {
  to.resize(to.size() + count);
  std::memcpy(static_cast<void*>(to.data() + to.size() - count), from, count * sizeof(T));
}

gpu::RawBlock fetch(const Extent& memory, const gpu::LogShape& logs, trace::Dim3 shape) {
  gpu::RawBlock raw{.capacity = logs.capacity};
  append(raw.summaries, memory.data + logs.summaries_offset(), logs.warps * kWarpSize);
  for (std::uint32_t warp = 0; warp < logs.warps; ++warp) {
    append(raw.rows, memory.data + logs.log_offset(0, warp), raw.rows_of_warp(warp, shape));
  }
  return raw;
}

std::uint64_t lane_events(const trace::BlockLog& log) {
  std::uint64_t count = log.dropped;
  for (const trace::WarpEvent& event : log.events) count += trace::lane_count(event.mask);
  return count;
}

/// With `capacity`, the logs have too few rows, and must end early and say so.
void expect_probes_agree(const trace::Trace& trace, const trace::Launch& launch, bool is_doomed,
                         std::optional<std::uint32_t> capacity = {}) {
  OneBlock plain(trace.modules[0].ptx);
  const trace::BlockLog seen = plain.run(launch.kernel, launch.block, nullptr);

  const gpu::ProbedPtx ptx = gpu::add_probes(
      {trace.modules[0].ptx, plain.module.ptx, plain.module.sites, plain.module.layout},
      {.is_doomed = is_doomed});
  const gpu::KernelPlan& plan = ptx.plans[launch.kernel];
  OneBlock probed(ptx.text);
  gpu::LogShape logs = gpu::shape_logs(plan, launch.block, 1, 32 << 20);
  logs.capacity = capacity.value_or(logs.capacity);
  const Extent memory = probed.zeros(logs.bytes(), kLogRegion);
  const gpu::ProbeArgument argument{.symbols = memory.base,
                                    .summaries = memory.base + logs.summaries_offset(),
                                    .logs = memory.base + logs.log_offset(0, 0),
                                    .slots = 1,
                                    .capacity = logs.capacity};
  probed.run(launch.kernel, launch.block, &argument);
  EXPECT_EQ(std::memcmp(probed.output.data, plain.output.data, kOutputBytes), 0);

  gpu::AddressMap addresses;
  for (const Extent& extent : {probed.output, probed.heap}) {
    addresses.add(extent.region, extent.space, extent.base, extent.bytes);
  }
  for (const auto& [variable, region] : probed.module.layout.module_regions) {
    addresses.add(region, trace.regions[region].space, probed.module.addresses.at(variable),
                  trace.regions[region].bytes);
  }
  std::vector<std::uint64_t> bases;
  append(bases, memory.data, plan.symbols.size());
  for (std::size_t at = 0; at < bases.size(); ++at) {
    const trace::Region& region = trace.regions[plan.symbols[at]];
    addresses.add(plan.symbols[at], region.space, bases[at],
                  region.bytes != 0 ? region.bytes : kDynamicSharedBytes);
  }
  const gpu::DecodedBlock decoded =
      gpu::decode_log(fetch(memory, logs, launch.block), trace.sites, launch.block, addresses);
  EXPECT_EQ(decoded.stray_records, 0U);
  EXPECT_EQ(decoded.log.dropped > 0, capacity.has_value());
  if (capacity) {
    // Records of local memory, and of lanes whose guard was false, are no events but are counted.
    EXPECT_GE(lane_events(decoded.log), lane_events(seen));
    return;
  }

  auto logged = visits_by_thread(trace.sites, decoded.log),
       wanted = visits_by_thread(trace.sites, seen);
  // Which thread gets which bytes of the heap depends on timing.
  for (auto* visits : {&logged, &wanted}) {
    for (auto& [thread, list] : *visits) {
      for (auto& [site, region, offset] : list) offset = region == kHeapRegion ? 0 : offset;
    }
  }
  ASSERT_EQ(logged.size(), launch.block.count());
  for (const auto& [thread, visits] : wanted) {
    ASSERT_EQ(logged[thread], visits) << "thread " << thread;
  }
}

void expect_probes_agree(const trace::Options& options, std::vector<std::string> kernels) {
  const trace::Trace trace = emulate("tests/programs/referee/features.cu", options);
  for (const trace::Launch& launch : trace.launches) {
    const std::string& name = trace.kernels[launch.kernel].name;
    if (std::erase(kernels, name) == 0) continue;
    SCOPED_TRACE(name);
    for (const bool is_doomed : {false, true}) expect_probes_agree(trace, launch, is_doomed);
    for (const std::uint32_t rows : {3, 4, 5}) expect_probes_agree(trace, launch, false, rows);
  }
  EXPECT_TRUE(kernels.empty());
}

TEST(ProbedPtx, LogsWhatTheInterpreterSees) {
  expect_probes_agree(
      {}, {"indices", "shuffles", "votes", "meeting_across_paths", "counting_barriers",
           "named_barriers", "vectors_and_narrow_types", "calls", "loops_and_switches", "groups"});
}

TEST(ProbedPtx, LogsWhatTheInterpreterSeesAsWritten) {
  expect_probes_agree({.as_written = true},
                      {"meeting_across_paths", "counting_barriers", "vectors_and_narrow_types",
                       "calls", "loops_and_switches"});
}

}  // namespace
}  // namespace warpwatch::testing
