// Each lesson's point must really show, in its H100 recording and on the emulator.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "analysis/analysis.hpp"
#include "analysis/models/memory_replay.hpp"
#include "analysis/time/profile.hpp"
#include "app/runs/record.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "player/inputs/recordings.hpp"
#include "tests/support/invariants.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::app {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using trace::SiteKind;
using trace::Trace;

TEST(Recordings, EveryOfferedSettingHasOneAndNoneIsStale) {
  std::set<std::filesystem::path> wanted, present;
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    for (const player::RunSettings& settings : player::recorded_settings(lesson)) {
      const capture::Request request = make_request(player::lesson_input(lesson), settings);
      const auto path =
          *wanted.insert(recording_path(disk(), player::lesson_input(lesson), settings)).first;
      ASSERT_TRUE(std::filesystem::exists(path))
          << "run `warpwatch record " << lesson.id << "` on a GPU";
      const Trace trace = trace::read_trace(path);
      EXPECT_EQ(trace.source.text(), request.source.text());
      EXPECT_TRUE(trace.device().recorded);
      EXPECT_EQ(trace.device().kind == trace::DeviceKind::kGpu,
                lesson.gpus == 1 && !settings.schedule)
          << path;
      EXPECT_THAT(testing::broken_invariants(trace), IsEmpty()) << path;
    }
  }
  std::uintmax_t bytes = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(resource_path("assets/recordings"))) {
    if (!file.is_regular_file()) continue;
    present.insert(file);
    bytes += file.file_size();
  }
  EXPECT_EQ(present, wanted);
  EXPECT_LT(bytes, 10U << 20);
}

TEST(LessonFile, AMistakeIsReportedWithItsLine) {
  const testing::ScratchFolder folder;
  folder.write("own.cu", "#define N 4\n__global__ void k() { __syncthreads(); }\n");
  const auto loading = [&](const std::string& rest) {
    return [&folder, rest] {
      player::load_lesson(disk(), folder.write("own.toml", "title = 'T'\nview = 'banks'\n" + rest));
    };
  };
  const auto fails_with = [](const char* text) {
    return ::testing::ThrowsMessage<Error>(HasSubstr(text));
  };
  EXPECT_THAT(loading("switches = [1]"), fails_with("own.toml:3: the source has no synchronising"));
  EXPECT_THAT(loading("\ntitel = 1"), fails_with("own.toml:4: 'titel'"));
  EXPECT_THAT(loading("switches = [2"), fails_with("own.toml:3"));
  EXPECT_THAT(loading("[[knobs]]\nname = 'N'\nlabel = 'n'\nvalues = [8]"),
              fails_with("own.toml:6"));
  EXPECT_THAT(loading("[[steps]]\nkind = 'change'\nsay = 's'\nset = { N = 9 }"),
              fails_with("own.toml:6: no knob"));
  EXPECT_THAT(loading("[[steps]]\nkind = 'reveal'\nview = 'grid/limit'"),
              fails_with("own.toml:5: there is no view 'grid/limit'"));
  EXPECT_THAT(loading("as_written = 'yes'"), fails_with("own.toml:3: expected true or false"));
  loading("switches = [2]")();
  EXPECT_EQ(player::offered_settings(player::load_course(disk(), folder.path()).at(0)).size(), 2U);
}

TEST(LessonFile, ASwitchThatIsNamedByItsCommentOutlivesANewLine) {
  const testing::ScratchFolder folder;
  const auto load = [&](const std::string& source) {
    folder.write("own.cu", "__global__ void k() {\n" + source + "}\n");
    return player::load_lesson(disk(), folder.write("own.toml", R"(
      title = 'T'
      view = 'barrier'
      switches = ['tile is full']
      [[steps]]
      kind = 'reveal'
      off = ['tile is full'])"));
  };
  const std::string named = "__syncthreads();  // tile is full \r\n", other = "__syncthreads();\n";
  EXPECT_THAT(load(named + other).steps[0].edits.off, ElementsAre(LineName(2)));
  EXPECT_THAT(load(other + named).steps[0].edits.off, ElementsAre(LineName(3)));
  EXPECT_THAT([&] { load(named + named); },
              ::testing::ThrowsMessage<Error>(HasSubstr("own.toml:4: more than one")));
}

TEST(Recordings, OfTheEmulatorSaySoAndHoldTheirVariables) {
  const testing::ScratchFolder folder;
  std::filesystem::copy(resource_path("kernels/barrier.cu"), folder / "own.cu");
  folder.write("own.toml", "title = 'T'\nview = 'barrier'\n");
  const std::vector<player::Lesson> course = player::load_course(disk(), folder.path());
  record(course, trace::DeviceKind::kEmulator, {});
  record_variables(course, {});
  const Trace trace =
      obtain_trace(player::lesson_input(course[0]), {.device = player::DeviceChoice::kRecorded});
  EXPECT_EQ(trace.device().kind, trace::DeviceKind::kEmulator);
  EXPECT_THAT(trace.flows, ::testing::Not(IsEmpty()));
}

/// One setting of a lesson, with what the tests ask of it.
struct Shown {
  Trace trace;
  analysis::Analysis analysis = analysis::analyse(trace);

  bool is_right() const { return trace.outcome.succeeded(); }
  bool is_clean() const { return is_right() && !analysis.has_error(); }

  analysis::KernelProfile kernel() const { return analysis::make_profile(trace).kernels.at(0); }
  std::vector<std::string> kinds() const {
    std::vector<std::string> names;
    for (const auto& finding : analysis.findings) {
      names.emplace_back(analysis::kind_name(finding.kind));
    }
    return names;
  }
  trace::LineCounters line(Line number) const {
    const auto found = std::ranges::find(analysis.lines, number, &trace::LineCounters::line);
    return found == analysis.lines.end() ? trace::LineCounters{} : *found;
  }
  std::vector<trace::WarpEvent> events(SiteKind kind) const {
    std::vector<trace::WarpEvent> found = trace.blocks.at(0).events;
    std::erase_if(found, [&](const auto& event) { return trace.site(event).kind != kind; });
    return found;
  }
  /// From the first start to the last end of the work of these kinds.
  double time_of(const std::set<trace::OperationKind>& kinds_timed) const {
    std::int64_t start = INT64_MAX, end = 0;
    for (const trace::Operation& operation : trace.operations) {
      if (!kinds_timed.contains(operation.kind)) continue;
      start = std::min(start, operation.time.start);
      end = std::max(end, operation.time.end);
    }
    return static_cast<double>(end - start);
  }
  /// The most blocks of the first launch that ran at one time.
  int peak_blocks() const {
    std::multiset<std::pair<std::int64_t, int>> changes;
    for (const trace::BlockSpan& span : trace.launches.at(0).spans) {
      changes.insert({{span.time.start, 1}, {span.time.end, -1}});
    }
    int running = 0, peak = 0;
    for (const auto& [time, change] : changes) peak = std::max(peak, running += change);
    return peak;
  }
};

class Point : public ::testing::TestWithParam<player::DeviceChoice> {
 protected:
  static Shown show(const std::string& id, std::map<std::string, std::string> knobs = {},
                    std::set<LineName> off = {}) {
    return {obtain_trace(player::open_input(disk(), id),
                         {.device = GetParam(), .edits = {std::move(off), std::move(knobs)}})};
  }
};

INSTANTIATE_TEST_SUITE_P(Lesson, Point,
                         ::testing::Values(player::DeviceChoice::kRecorded,
                                           player::DeviceChoice::kEmulator),
                         [](const auto& named) {
                           return named.index == 0 ? "Recorded" : "Emulated";
                         });

TEST_P(Point, EachThreadDropsItsOwnSum) {
  const Shown run = show("private-variables");
  const trace::WarpEvent drop = run.events(SiteKind::kStore).at(0);
  for (const int lane : trace::Lanes{trace::kAllLanes}) {
    EXPECT_EQ(run.trace.blocks[0].value(run.trace.site(drop), drop, lane), 20U * lane + 320);
  }
}

TEST_P(Point, FortyEightThreadsAreAWarpAndAHalf) {
  std::multiset<trace::LaneMask> masks;
  for (const auto& entry : show("warps").events(SiteKind::kEntry)) masks.insert(entry.mask);
  EXPECT_THAT(masks, ElementsAre(0xffff, 0xffffffff));
}

TEST_P(Point, ABlockAtAllThreeLimitsIsRefused) {
  const Shown run = show("launch-limits", {{"BLOCK", "dim3(1024, 1024, 64)"}});
  EXPECT_THAT(run.kinds(), Contains("launch-error"));
  EXPECT_THAT(run.trace.outcome.standard_output, ::testing::StartsWith("0 of"));
}

TEST_P(Point, BlocksComeInWavesThatSharedMemoryNarrows) {
  const int lean = show("blocks").peak_blocks();
  EXPECT_GT(lean, 4 * 132);
  EXPECT_LE(lean, 8 * 132);
  EXPECT_LE(show("blocks", {{"SHARED_KB", "48"}}).peak_blocks(), 4 * 132);
}

TEST_P(Point, WarpsWaitForTheSlowestAndGoWrongWithoutTheBarrier) {
  const Shown on = show("barrier");
  EXPECT_TRUE(on.is_clean());
  const auto arrivals = on.events(SiteKind::kBarrierArrive);
  ASSERT_EQ(arrivals.size(), 8U);
  EXPECT_GT(arrivals.back().clock - arrivals.front().clock, 200U);
  EXPECT_GE(on.events(SiteKind::kBarrierRelease).front().clock, arrivals.back().clock);
  EXPECT_FALSE(show("barrier", {}, {13}).is_right());
}

TEST_P(Point, AMissingBarrierIsWrongOrLucky) {
  EXPECT_FALSE(show("missing-barrier", {}, {14}).is_right());
  const Shown one_warp = show("missing-barrier", {{"N", "32"}}, {14});
  EXPECT_TRUE(one_warp.is_right());
  EXPECT_THAT(one_warp.kinds(), Contains("shared-race"));
}

TEST_P(Point, AFastWarpOverwritesTheTile) {
  EXPECT_TRUE(show("second-barrier").is_clean());
  const Shown off = show("second-barrier", {}, {14});
  EXPECT_FALSE(off.is_right());
  EXPECT_THAT(off.kinds(), Contains("shared-race"));
  // The tile's values owe nothing to a read, so only sums can be spoiled.
  const analysis::MemoryReplay replay(off.trace, {&off.trace.blocks.at(0)});
  for (const auto& array : replay.arrays()) {
    const auto is_spoiled = [&](const auto& cell) { return cell.second.is_spoiled(replay.size()); };
    EXPECT_EQ(std::ranges::any_of(array.cells, is_spoiled), !array.is_shared) << array.array.name;
  }
}

TEST_P(Point, TheShortLastBlockReadsUnwrittenCells) {
  EXPECT_TRUE(show("early-return").is_clean());
  const Shown early = show("early-return", {{"RETURN_FIRST", "1"}});
  EXPECT_FALSE(early.is_right());
  EXPECT_THAT(early.kinds(), Contains("uninitialized-read"));
}

TEST_P(Point, OnlyALaunchOrdersTwoBlocks) {
  EXPECT_TRUE(show("across-blocks").is_clean());
  const Shown barrier = show("across-blocks", {{"LAUNCHES", "1"}});
  EXPECT_FALSE(barrier.is_right());
  EXPECT_THAT(barrier.kinds(), Contains("global-race"));
}

TEST_P(Point, ABranchDivergesOnlyInsideAWarp) {
  EXPECT_EQ(show("divergence").line(10).divergent_branches, 1U);
  const trace::LineCounters at_edge = show("divergence", {{"LIMIT", "32"}}).line(10);
  EXPECT_EQ(at_edge.branches, 2U);
  EXPECT_EQ(at_edge.divergent_branches, 0U);
}

TEST_P(Point, SequentialIndexingIsTheCheapReduction) {
  const Shown sequential = show("reduction", {{"INDEXING", "2"}});
  const trace::LineCounters strided = show("reduction", {{"INDEXING", "1"}}).line(18);
  EXPECT_TRUE(sequential.is_clean());
  EXPECT_EQ(sequential.line(21).shared_passes, sequential.line(21).shared_requests);
  EXPECT_GT(strided.shared_passes, 2 * strided.shared_requests);
  EXPECT_GT(show("reduction").line(15).shared_requests, 3 * sequential.line(21).shared_requests);
}

TEST(Recordings, AReductionWithNoBarrierIsRightByLuckAsItsLessonSays) {
  const Shown run{obtain_trace(
      player::open_input(disk(), "reduction"),
      {.device = player::DeviceChoice::kRecorded, .edits = {{23}, {{"INDEXING", "2"}}}})};
  EXPECT_TRUE(run.is_right());
  EXPECT_THAT(run.kinds(), Contains("shared-race"));
}

TEST_P(Point, VolatileIsRightOnlyByLuck) {
  const Shown unsynced = show("warp-shuffle", {{"METHOD", "0"}});
  EXPECT_TRUE(unsynced.is_right());
  EXPECT_THAT(unsynced.kinds(), Contains("shared-race"));
  EXPECT_TRUE(show("warp-shuffle", {{"METHOD", "1"}}).is_clean());
  EXPECT_EQ(show("warp-shuffle").events(SiteKind::kShuffle).size(), 5U);
}

TEST_P(Point, MemoryChargesForEachSector) {
  EXPECT_EQ(show("coalescing").line(11).global_sectors, 8U);
  EXPECT_EQ(show("coalescing", {{"STRIDE", "1"}, {"OFFSET", "1"}}).line(11).global_sectors, 5U);
}

TEST_P(Point, TheLargestStrideIsNotTheSlowest) {
  EXPECT_EQ(show("banks", {{"STRIDE", "32"}}).line(12).shared_passes, 32U);
  EXPECT_EQ(show("banks", {{"STRIDE", "33"}}).line(12).shared_passes, 1U);
}

TEST_P(Point, ThePaddedTileTakesOnePass) {
  EXPECT_EQ(show("transpose").line(21).shared_passes, 32U * 32);
  EXPECT_EQ(show("transpose", {{"METHOD", "2"}}).line(21).shared_passes, 32U);
}

TEST_P(Point, AConstantReadIsOneAddressOrThirtyTwo) {
  const auto addresses = [](const Shown& run) {
    const trace::WarpEvent read = run.events(SiteKind::kLoad).at(0);
    std::set<std::int64_t> offsets;
    for (const int lane : trace::Lanes{read.mask}) {
      offsets.insert(run.trace.blocks[0].address(read, lane).offset());
    }
    EXPECT_EQ(run.trace.region(run.trace.blocks[0].address(read, 0)).space,
              trace::Space::kConstant);
    return offsets.size();
  };
  EXPECT_EQ(addresses(show("constant-memory")), 1U);
  EXPECT_EQ(addresses(show("constant-memory", {{"PER_LANE", "1"}})), 32U);
}

TEST_P(Point, PlusEqualsLosesUpdates) {
  const Shown plain = show("atomics", {{"METHOD", "0"}});
  EXPECT_FALSE(plain.is_right());
  EXPECT_THAT(plain.kinds(), Contains("global-race"));
  EXPECT_TRUE(show("atomics").is_clean());
}

TEST_P(Point, ALaunchReturnsBeforeItsKernelEnds) {
  const Shown run = show("host-sync");
  const trace::Operation& kernel = run.trace.operations.at(0);
  EXPECT_LT(run.trace.calls[kernel.call].time.end, kernel.time.end);
  EXPECT_TRUE(run.is_clean());
  EXPECT_FALSE(show("host-sync", {}, {22}).is_right());
}

TEST_P(Point, OnlyPinnedStreamsOverlap) {
  using enum trace::OperationKind;
  const auto busy_share = [](const Shown& run) {
    std::int64_t busy = 0;
    for (const trace::Operation& operation : run.trace.operations) {
      busy += operation.time.duration();
    }
    return static_cast<double>(busy) / run.time_of({kCopyToDevice, kCopyToHost});
  };
  EXPECT_GT(busy_share(show("streams")), 1.5);
  EXPECT_LT(busy_share(show("streams", {{"PINNED", "0"}})), 1.05);
  EXPECT_LT(busy_share(show("streams", {{"DEFAULT_CALL", "1"}})), 1.05);
}

TEST_P(Point, ATileIsLoadedOnceAndNeedsBothBarriers) {
  const Shown run = show("matmul");
  EXPECT_TRUE(run.is_clean());
  std::multiset<std::int64_t> loaded;
  for (const auto& event : run.events(SiteKind::kLoad)) {
    for (const int lane : trace::Lanes{event.line == 15 ? event.mask : 0}) {
      loaded.insert(run.trace.blocks[0].address(event, lane).offset());
    }
  }
  ASSERT_EQ(loaded.size(), 8U * 24);
  EXPECT_EQ(std::ranges::adjacent_find(loaded), loaded.end());
  for (const std::uint32_t barrier : {17, 20}) {
    EXPECT_THAT(show("matmul", {}, {barrier}).kinds(), Contains("shared-race"));
  }
}

TEST_P(Point, NobodyLoadsAHaloUnlessTold) {
  EXPECT_THAT(show("stencil").kinds(), Contains("uninitialized-read"));
  EXPECT_TRUE(show("stencil", {{"HALO", "1"}}).is_clean());
}

TEST_P(Point, AScanInPlaceRaces) {
  EXPECT_THAT(show("scan").kinds(), Contains("shared-race"));
  EXPECT_TRUE(show("scan", {{"SPLIT", "1"}}).is_clean());
  EXPECT_FALSE(obtain_trace(player::open_input(disk(), "scan"),
                            {.device = GetParam(), .schedule = trace::Schedule::kInOrder})
                   .outcome.succeeded());
}

TEST_P(Point, PrivateBinsShortenTheGlobalQueue) {
  const auto global_additions = [](const Shown& run) {
    int lanes = 0;
    for (const auto& event : run.events(SiteKind::kAtomic)) {
      const trace::Address cell = run.trace.blocks[0].address(event, trace::first_lane(event.mask));
      if (run.trace.region(cell).space == trace::Space::kGlobal) {
        lanes += trace::lane_count(event.mask);
      }
    }
    return run.is_clean() ? lanes : -1;
  };
  EXPECT_EQ(global_additions(show("histogram")), 64);
  EXPECT_EQ(global_additions(show("histogram", {{"PRIVATE", "1"}})), 2);
}

TEST_P(Point, MoreWarpsHideTheWaitForLoads) {
  const analysis::KernelProfile one = show("occupancy").kernel();
  EXPECT_EQ(one.timing.limit, analysis::Limit::kLatency);
  EXPECT_GT(one.nanoseconds, 5 * show("occupancy", {{"WARPS", "32"}}).kernel().nanoseconds);
}

TEST_P(Point, ArithmeticIsFreeUntilItIsTheLimit) {
  const double one = show("roofline").kernel().nanoseconds;
  EXPECT_LT(show("roofline", {{"STEPS", "8"}}).kernel().nanoseconds, 1.15 * one);
  EXPECT_GT(show("roofline", {{"STEPS", "256"}}).kernel().nanoseconds, 2 * one);
}

TEST_P(Point, AFetchBlendsItsNeighbours) {
  EXPECT_THAT(show("textures").trace.outcome.standard_output, HasSubstr("first pixel is 20 "));
  EXPECT_THAT(show("textures", {{"LINEAR", "0"}}).trace.outcome.standard_output,
              HasSubstr("first pixel is 0 "));
}

TEST_P(Point, TwoGpusWorkTogetherOnlyIfTheHostGoesOn) {
  using enum trace::OperationKind;
  const Shown together = show("two-gpus", {}, {28});
  EXPECT_TRUE(together.is_clean());
  EXPECT_GT(show("two-gpus").time_of({kCopyToDevice, kCopyToHost}),
            1.6 * together.time_of({kCopyToDevice, kCopyToHost}));
}

TEST_P(Point, ACopyNeedsItsWaitAndThenABarrier) {
  EXPECT_TRUE(show("async-copy").is_clean());
  for (const std::uint32_t line : {13, 14}) {
    EXPECT_THAT(show("async-copy", {}, {line}).kinds(), Contains("shared-race"));
  }
}

TEST_P(Point, ASwizzleSpreadsAMatrixOverTheBanks) {
  const auto passes = [](const Shown& run) {
    return run.is_clean() ? run.line(22).shared_passes : 0;
  };
  EXPECT_EQ(passes(show("tensor-cores")), 32U);
  EXPECT_EQ(passes(show("tensor-cores", {{"SWIZZLE", "1"}})), 4U);
}

TEST_P(Point, TwoLargeGridsAreNoFasterSideBySide) {
  const auto speed_up = [](const char* blocks) {
    const auto time = [&](const char* streams) {
      return show("many-grids", {{"BLOCKS", blocks}, {"STREAMS", streams}})
          .time_of({trace::OperationKind::kKernel});
    };
    return time("1") / time("2");
  };
  EXPECT_GT(speed_up("48"), 1.4);
  EXPECT_LT(speed_up("528"), 1.1);
}

}  // namespace
}  // namespace warpwatch::app
