// What was not seen is named, and is neither blamed nor cleared. No test here needs a GPU.
#include "analysis/checks/gaps/gaps.hpp"

#include <gmock/gmock.h>

#include "analysis/models/memory_replay.hpp"
#include "analysis/models/shared_history.hpp"
#include "analysis/verdict.hpp"
#include "base/error.hpp"
#include "tests/emulator/emulate.hpp"
#include "tests/support/gap_programs.hpp"
#include "trace/ptx/instruction_table.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using trace::Effects;
using trace::Reach;

trace::Trace emulate_gap(const std::string& name, trace::Options options = {}) {
  return testing::emulate("tests/programs/gaps/" + name + ".cu", std::move(options));
}

trace::Trace recording(const std::string& name) {
  return trace::read_trace(testing::checkout_path("tests/data/gaps-h100/" + name + ".wwt"));
}

TEST(InstructionTable, TellsFormsOfOneNameApart) {
  constexpr trace::Memories kGlobal = trace::kGlobalMemory, kShared = trace::kSharedMemory;
  constexpr trace::Memories kCluster = kShared | trace::kClusterMemory;
  const std::pair<const char*, Effects> unlogged[] = {
      {"mbarrier.arrive.shared::cluster.b64", {kCluster, kCluster, Reach::kCluster}},
      {"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16", {kShared, 0}},
      {"atom.global.add.v2.f32", {kGlobal, kGlobal}},

      {"st.mmio.relaxed.sys.u32", trace::kAnyEffects},
      {"teleport.b32", trace::kAnyEffects}};
  for (const auto& [mnemonic, effects] : unlogged) {
    EXPECT_TRUE(ptx::meaning_of(mnemonic).is_unlogged) << mnemonic;
    EXPECT_EQ(ptx::meaning_of(mnemonic).effects, effects) << mnemonic;
  }
  for (const char* mnemonic :
       {"ld.shared::cta.v4.u32", "ld.global.nc.L2::128B.f32", "barrier.sync.aligned",
        "cp.async.cg.shared.global", "ld.shared::cluster.u32", "barrier.cluster.wait",
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", "cvt.rn.satfinite.e4m3x2.f32"}) {
    EXPECT_FALSE(ptx::meaning_of(mnemonic).is_unlogged) << mnemonic;
  }
  EXPECT_EQ(ptx::meaning_of("cp.async.ca.shared.global").landing, ptx::Landing::kLater);
  EXPECT_EQ(ptx::meaning_of("fence.proxy.async").event, std::nullopt);
}

class OnTheEmulator : public ::testing::TestWithParam<std::string> {};

TEST_P(OnTheEmulator, GivesTheMarksOfAGpu) { testing::expect_as_marked(emulate_gap(GetParam())); }

INSTANTIATE_TEST_SUITE_P(, OnTheEmulator,
                         ::testing::Values("pipeline-no-wait", "pipeline-no-barrier",
                                           "barrier-only-for-old-gpus", "graph-with-race",
                                           "ok-captured-graph", "texture-of-own-output",
                                           "ok-texture-and-surface"),
                         [](const auto& test) { return testing::as_test_name(test.param); });

TEST(Architecture, ThatIsAskedForIsTheOneThatRuns) {
  EXPECT_FALSE(analysis::analyse(emulate_gap("barrier-only-for-old-gpus", {.architecture = "75"}))
                   .has_error());
}

TEST(NewerInstructions, OfWarpGroupsAreBuiltAndThenRefusedByTheEmulatorByName) {
  EXPECT_THAT([] { emulate_gap("ok-matrix-moves"); },
              ThrowsMessage<Error>(HasSubstr("moves.cu:7: cannot emulate 'wgmma.fence")));
}

TEST(NewerInstructions, ThatTheDeviceLacksAreAnErrorAtTheirLine) {
  capture::Request request = testing::emulation_of("tests/programs/gaps/ok-mma-in-registers.cu");
  request.source.files[0].text =
      "__global__ void k() {\n  asm(\"tcgen05.fence::before_thread_sync;\");\n}\n"
      "int main() { k<<<1, 1>>>(); }\n";
  EXPECT_THAT([&] { capture::run(request, {}); },
              ThrowsMessage<Error>(HasSubstr("registers.cu:2: error: Instruction 'tcgen05")));
}

class RecordedGap : public ::testing::TestWithParam<std::string> {};

TEST_P(RecordedGap, IsNeitherFalselyAccusedNorCleared) {
  const trace::Trace trace = recording(GetParam());
  ASSERT_EQ(trace.device().kind, trace::DeviceKind::kGpu);
  testing::expect_as_marked(trace);
}

INSTANTIATE_TEST_SUITE_P(, RecordedGap,
                         ::testing::Values("ok-wmma-next-launch", "wmma-and-plain-faults",
                                           "ok-mbarrier", "mbarrier-too-late",
                                           "ok-cluster-exchange", "cluster-launch-race",
                                           "ok-texture-and-surface", "ok-driver-calls",
                                           "graph-with-race", "heap-race", "format-1-ok-wmma-tile",
                                           "format-1-ok-cluster-exchange",
                                           "format-1-ok-3d-and-peer-copies",
                                           "format-1-pipeline-no-wait", "format-1-spin-loops"),
                         [](const auto& test) { return testing::as_test_name(test.param); });

TEST(UnloggedWrites, LeaveNoCellToBeDrawnAsUnwritten) {
  trace::Trace trace = recording("ok-matrix-moves");
  const trace::BlockLog& block = trace.blocks.at(0);
  EXPECT_EQ(analysis::unlogged_writer(trace, 0, trace::kSharedMemory)->name, "stmatrix");
  EXPECT_EQ(analysis::unlogged_writer(trace, 0, trace::kGlobalMemory), nullptr);
  EXPECT_FALSE(analysis::analyse(trace).has_error());

  trace::Trace cluster = recording("ok-cluster-exchange");
  EXPECT_THAT(analysis::shared_histories(cluster, cluster.blocks.at(0)), IsEmpty());
  EXPECT_THAT(analysis::MemoryReplay(trace, {&block}).bad_reads(), IsEmpty());

  // The same logs do accuse a kernel that has no such instruction.
  trace.kernels[0].unlogged.clear();
  EXPECT_TRUE(analysis::analyse(trace).has_error());
  cluster.kernels[0].unlogged.clear();
  EXPECT_THAT(analysis::shared_histories(cluster, cluster.blocks.at(0)), ::testing::Not(IsEmpty()));
}

TEST(SpinLoops, AreToldFromTheirLookalikesAsWrittenToo) {
  testing::expect_as_marked(
      testing::emulate("tests/programs/findings/spin-loops.cu", {.as_written = true}));
}

}  // namespace
}  // namespace warpwatch
