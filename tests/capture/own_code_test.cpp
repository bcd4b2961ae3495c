// What a learner brings, through the command line and the emulator.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "capture/process/child.hpp"
#include "source/decode.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;
using Environment = std::map<std::string, std::string>;

class OwnProgram : public ::testing::Test {
 protected:
  /// Also checks that no temporary file is left.
  trace::Outcome run(const fs::path& file, std::vector<std::string> options = {},
                     Environment environment = {}) const {
    const ScratchFolder temporary;
    environment["TMPDIR"] = temporary.path();
    options.insert(options.begin(), {"run", file, "--device", "emulator", "-o", kept_});
    trace::Outcome outcome = run_warpwatch(options, environment);
    EXPECT_TRUE(fs::is_empty(temporary.path()));
    return outcome;
  }

  /// Launches a kernel, and then goes wrong in the named way.
  trace::Outcome go_wrong(const std::string& way, const Environment& environment = {},
                          const std::string& timeout = "120") const {
    return run(checkout_path("tests/programs/own/faults.cu"), {"--timeout", timeout, "--", way},
               environment);
  }

  void expect_failure_with_trace(const trace::Outcome& outcome, const std::string& message) const {
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.standard_error, HasSubstr(message));
    EXPECT_THAT(trace::read_trace(kept_).blocks, Not(IsEmpty()));
  }

  static void expect_refusal(const trace::Outcome& outcome, const std::string& message) {
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.standard_error, HasSubstr(message));
  }

  ScratchFolder scratch_;
  fs::path kept_ = scratch_ / "kept.wwt";
};

TEST_F(OwnProgram, KernelsWithNoMainRunCleanlyOnTheDefaults) {
  const trace::Outcome outcome = run(checkout_path("tests/programs/own/snippets.cu"));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  EXPECT_THAT(outcome.standard_error, HasSubstr("there is no main"));
  EXPECT_THAT(outcome.standard_output,
              AllOf(HasSubstr("y: 0 3 6 9"), HasSubstr("d: 3 2 1 0 9 8 ... (sum 276)")));
  EXPECT_EQ(trace::read_trace(kept_).launches.size(), 14U);
}

TEST_F(OwnProgram, KernelsThatReachBeyondTheGuessesGetWhatTheyNeed) {
  const trace::Outcome outcome = run(checkout_path("tests/programs/own/halos.cu"));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  EXPECT_THAT(outcome.standard_error,
              AllOf(HasSubstr("halos.cu:7: note: in is used from in[-3] on"),
                    HasSubstr("halos.cu:13: note: more shared memory"),
                    HasSubstr("halos.cu:22: note: this shared array")));
  EXPECT_THAT(outcome.standard_output, StartsWith("out: 21 28 35"));
}

TEST_F(OwnProgram, WithNoMainGetsAHeadersBlockAndTablesOfPointers) {
  scratch_.write("sizes.h", "#define BLOCK_SIZE 256\n");
  const trace::Outcome outcome = run(scratch_.write("rows.cu", R"(
      #include "sizes.h"
      __global__ void add(const float* const* rows, float* out) {
        __shared__ float s[BLOCK_SIZE];
        s[threadIdx.x] = rows[0][threadIdx.x] + rows[1][threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = s[BLOCK_SIZE - 1 - threadIdx.x];
      })"));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  // Elements 255 and 511 of the digits.
  EXPECT_THAT(outcome.standard_output, StartsWith("out: 6 4 "));
}

TEST_F(OwnProgram, AnErrorThatAnotherBlockTakesAwayIsANoteAboutTheGuess) {
  const trace::Outcome outcome = run(scratch_.write("flip.cu", R"(
      __global__ void flip(float* a) {
        __shared__ float s[1024];
        s[threadIdx.x] = a[threadIdx.x];
        __syncthreads();
        a[threadIdx.x] = s[255 - threadIdx.x];
      })"));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  EXPECT_THAT(outcome.standard_error, HasSubstr("flip.cu:6: note: this line has an error"));
}

TEST_F(OwnProgram, LooseStatementsGetAHintAndABrokenKernelGetsNone) {
  const std::string statements = "int t = threadIdx.x;\nout[t] = t;\n";
  expect_refusal(run(scratch_.write("loose.cu", statements)), "stand in no function");
  const fs::path kernel = scratch_.write("k.cu", "__global__ void k() {\n" + statements + "}\n");
  EXPECT_THAT(run(kernel).standard_error,
              AllOf(HasSubstr("does not compile"), Not(HasSubstr("stand in no function"))));
}

TEST_F(OwnProgram, AKernelThatIsOffByOneIsStillToBlame) {
  const fs::path file = scratch_.write("diff.cu", R"(
      __global__ void diff(const float* in, float* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) out[i] = in[i + 1] - in[i];
      })");
  expect_failure_with_trace(run(file), "[out-of-bounds]");
}

TEST_F(OwnProgram, TextbookCodeRunsWithNotes) {
  const trace::Outcome outcome = run(checkout_path("tests/programs/own/textbook.cu"));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  EXPECT_EQ(outcome.standard_output, "496 16 1 0\n");
  EXPECT_THAT(outcome.standard_error, AllOf(HasSubstr("textbook.cu:8: note: __shfl_down"),
                                            HasSubstr("textbook.cu:18: note: deviceOverlap"),
                                            HasSubstr("textbook.cu:27: note: the wait for a key")));
}

TEST_F(OwnProgram, FromWindowsAndTheWebGivesTheCleanFilesReport) {
  const fs::path clean = checkout_path("tests/programs/cases/missing-barrier-mirror.cu");
  std::string bytes = "\xff\xfe";
  for (const char c : read_file(clean)) {
    if (c == '\n') bytes += {'\r', '\0'};
    bytes += {c == ' ' ? '\xa0' : c, '\0'};
  }
  const trace::Outcome expected = run(clean),
                       outcome =
                           run(scratch_.write("作业 (1)/" + clean.filename().string(), bytes));
  EXPECT_THAT(expected.standard_error, HasSubstr("[shared-race]"));
  EXPECT_THAT(outcome.standard_error, HasSubstr(expected.standard_error));
  EXPECT_EQ(outcome.standard_output, expected.standard_output);
}

TEST_F(OwnProgram, ThatLoopsOnTheHostIsStopped) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "the thread sanitizer holds a signal back until a loop makes a call";
#endif
  expect_failure_with_trace(go_wrong("loop", {}, "5"), "[hang]");
  EXPECT_EQ(trace::read_trace(kept_).outcome.standard_output, "so far, so good\n");
}

TEST_F(OwnProgram, ThatLoopsInAKernelIsStopped) {
  expect_failure_with_trace(go_wrong("spin", {}, "5"), "[hang]");
}

TEST_F(OwnProgram, ThatCrashesKeepsItsTrace) {
  expect_failure_with_trace(go_wrong("crash"), "[crash]");
  EXPECT_EQ(trace::read_trace(kept_).outcome.standard_output, "so far, so good\n");
}

TEST_F(OwnProgram, ThatExitsEarlyKeepsItsTrace) {
  expect_failure_with_trace(go_wrong("exit"), "status 3");
}

TEST_F(OwnProgram, ThatFloodsIsStopped) {
  expect_failure_with_trace(go_wrong("flood"), "printed more than 256 MiB");
  EXPECT_EQ(trace::read_trace(kept_).outcome.ending, trace::Ending::kOutputLimit);
}

TEST_F(OwnProgram, ThatEatsMemoryIsStopped) {
  expect_failure_with_trace(go_wrong("eat", {{"WARPWATCH_MEMORY_MB", "200"}}),
                            "more than 200 MiB of memory");
  EXPECT_THAT(run_warpwatch({"report", kept_}).standard_error,
              AllOf(HasSubstr("Not checked"), HasSubstr("stopped for taking too much memory")));
}

TEST_F(OwnProgram, WithAVastAllocationIsRefusedIt) {
  expect_failure_with_trace(go_wrong("allocate"), "out of memory");
}

TEST_F(OwnProgram, WithAVastGridIsStopped) {
  expect_failure_with_trace(go_wrong("grid", {}, "5"), "time");
}

TEST_F(OwnProgram, WhoseTraceFillsTheDiskKeepsItsStart) {
  expect_failure_with_trace(go_wrong("disk"), "no room is left for its trace");
  EXPECT_EQ(trace::read_trace(kept_).outcome.ending, trace::Ending::kDiskFull);
}

TEST_F(OwnProgram, OnAFullDiskSaysSo) {
  expect_refusal(run_warpwatch({"run", "barrier", "-o", "/dev/full"}), "No space left");
}

TEST_F(OwnProgram, WithNoRoomToCompileSaysSo) {
  const capture::ChildProcess cramped = {
      .arguments = {"/bin/sh", "-c", R"(ulimit -f 100 && exec "$0" run "$1" --device emulator)",
                    install_prefix() / "bin/warpwatch", scratch_.write("a.cu", "int main() {}")},
      .environment = {{"XDG_CACHE_HOME", scratch_ / "cache"}}};
  expect_refusal(capture::run_child(cramped).outcome, "the disk that holds the cache is full");
}

TEST_F(OwnProgram, IsCompiledWithinALimitOfMemory) {
  const fs::path nvcc =
      scratch_.write("nvcc", "#!/bin/sh\necho out of memory at $(ulimit -v)\nexit 1");
  fs::permissions(nvcc, fs::perms::owner_all);
  const trace::Outcome outcome = go_wrong("exit", {{"WARPWATCH_NVCC", nvcc}});
  expect_refusal(outcome, "at " + std::to_string(8 << 20));
  expect_refusal(outcome, "8 GiB at most");
}

TEST_F(OwnProgram, WithNoCompilerSaysSoButATraceStillOpens) {
  const Environment bare = {{"WARPWATCH_NVCC", scratch_ / "nvcc"}};
  expect_refusal(go_wrong("exit", bare), "WARPWATCH_NVCC");
  ASSERT_TRUE(run_warpwatch({"run", "barrier", "-o", kept_}, bare).succeeded());
  EXPECT_TRUE(run_warpwatch({"run", kept_}, bare).succeeded());
  EXPECT_TRUE(run_warpwatch({"report", kept_}, bare).succeeded());
}

TEST_F(OwnProgram, InALessonWithRecordingsRunsOnlyOnRequest) {
  scratch_.write("barrier.cu", read_file(checkout_path("kernels/barrier.cu")) + "// Edited.\n");
  scratch_.write("barrier.toml", read_file(checkout_path("kernels/barrier.toml")));
  fs::create_directory(scratch_ / "recordings");
  expect_refusal(run_warpwatch({"run", scratch_.path()}), "press Run");
  EXPECT_TRUE(run(scratch_.path()).succeeded());
}

TEST_F(OwnProgram, OnAnOldDriverOrCardSaysWhatIsNeeded) {
  const auto run_on = [](const std::string& driver, const std::string& card) {
    return run_warpwatch(
        {"run", checkout_path("tests/programs/own/faults.cu"), "--device", "gpu", "--", "exit"},
        {{"LD_LIBRARY_PATH", install_prefix() / "lib/old-driver"},
         {"DRIVER_VERSION", driver},
         {"CARD_MAJOR", card}});
  };
  expect_refusal(run_on("12040", "8"), "install driver 580");
  expect_refusal(run_on("13000", "6"), "Old Card is sm_60");
}

TEST_F(OwnProgram, ThatIsOversizedOrNoTextIsRefused) {
  const fs::path source = scratch_.write("a.cu", ""), trace = scratch_.write("a.wwt", "");
  fs::resize_file(source, source::kLargestSource + 1);
  fs::resize_file(trace, std::uint64_t{3} << 30);
  expect_refusal(run(source), "limit of 4 MiB");
  expect_refusal(run("/dev/zero"), "limit of 4 MiB");
  expect_refusal(run_warpwatch({"report", trace}), "limit of 2048 MiB");
  fs::resize_file(source, 100);
  expect_refusal(run(source), "not a text file");
}

}  // namespace
}  // namespace warpwatch::testing
