// Slips of the hand, awkward folders and failing disks, as a marker's script meets them.
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "capture/process/child.hpp"
#include "tests/support/paths.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Accident : public ::testing::Test {
 protected:
  /// Runs in the scratch folder, where `$W` is Warpwatch.
  trace::Outcome shell(const std::string& script) const {
    return capture::run_child({.arguments = {"/bin/bash", "-c", script},
                               .folder = folder_.path(),
                               .environment = {{"W", install_prefix() / "bin/warpwatch"}},
                               .timeout = std::chrono::minutes(5)})
        .outcome;
  }
  std::string text_of(const std::string& file) const { return read_file(folder_ / file); }
  void expect_refusal(const std::string& script, const std::string& cause) const {
    const trace::Outcome outcome = shell(script);
    EXPECT_EQ(outcome.exit_code, 2) << script;
    EXPECT_EQ(outcome.standard_output, "") << script;
    EXPECT_THAT(outcome.standard_error, HasSubstr(cause)) << script;
  }

  const ScratchFolder folder_;
};

TEST_F(Accident, AFailureTakesThePlaceOfTheLastReport) {
  folder_.write("bad.cu", "int main() { return oops; }\n");
  folder_.write("ipc.cu", "int main() { cudaIpcCloseMemHandle(nullptr); }\n");
  const std::pair<std::string, std::string> failures[] = {
      {"$W run bad.cu", "compile"},
      {"$W audit missing.cu", "file"},
      {"$W report bad.cu", "file"},
      {"$W run barrier --device tpu", "usage"},
      {"$W run barrier --off 3", "usage"},
      {"$W run ipc.cu --device emulator", "unsupported"},
      {"WARPWATCH_NVCC=/nowhere $W run bad.cu", "system"}};
  for (const auto& [command, kind] : failures) {
    ASSERT_EQ(shell("$W run barrier --json r.json").exit_code, 0);
    const trace::Outcome outcome = shell(command + " --json r.json");
    EXPECT_EQ(outcome.exit_code, 2) << command;
    const auto json = nlohmann::json::parse(text_of("r.json"));
    EXPECT_FALSE(json.contains("verdict")) << command;
    EXPECT_EQ(json.at("failure").at("kind"), kind) << command;
    EXPECT_THAT(outcome.standard_error,
                HasSubstr(json.at("failure").at("message").get<std::string>()));
  }
}

TEST_F(Accident, AnOutputOfAnotherKindOrInNoFolderIsRefusedBeforeTheRun) {
  for (const std::string name : {"b.cu", "pic.PNG"}) {
    folder_.write(name, "mine");
    expect_refusal("$W run barrier -o " + name, "another kind");
    expect_refusal("$W run barrier --json " + name, "another kind");
    EXPECT_EQ(text_of(name), "mine");
  }
  expect_refusal("$W run barrier -o no/a.wwt", "no/a.wwt");
  expect_refusal("$W run barrier --json no/r.json", "no/r.json");
  EXPECT_EQ(shell("$W run barrier -o kept.bin --json report.txt").exit_code, 0);
  EXPECT_THAT(shell("$W lessons --json /dev/stdout >out; cat out").standard_output,
              HasSubstr("\"id\""));
}

TEST_F(Accident, EveryRunOfAnAuditGetsTheInput) {
  folder_.write("a.cu", R"(#include <cstdio>
__global__ void swap(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x ^ 32];
}
int main() {
  int n, *out;
  if (scanf("%d", &n) != 1) return 3;
  cudaMalloc(&out, 256);
  swap<<<1, 64>>>(out);
})");
  const trace::Outcome fed = shell("echo 5 | $W audit a.cu");
  EXPECT_EQ(fed.exit_code, 0);
  EXPECT_THAT(fed.standard_output, HasSubstr("__syncthreads() is needed"));
  const trace::Outcome starved = shell("$W audit a.cu");
  EXPECT_EQ(starved.exit_code, 1);
  EXPECT_THAT(starved.standard_output, HasSubstr("fails with these calls on, with status 3"));
  EXPECT_EQ(shell("echo next | { $W audit barrier >/dev/null; cat; }").standard_output, "next\n");
}

TEST_F(Accident, CtrlCKeepsTheTraceAndThenKills) {
  folder_.write("a.cu",
                "#include <csignal>\n#include <unistd.h>\n"
                "int main() { kill(getppid(), SIGINT); pause(); }\n");
  const trace::Outcome outcome = shell("exec $W run a.cu --device emulator -o a.wwt");
  EXPECT_EQ(outcome.ending, trace::Ending::kSignalled);
  EXPECT_EQ(outcome.exit_code, 128 + SIGINT);
  EXPECT_EQ(trace::read_trace(folder_ / "a.wwt").outcome.ending, trace::Ending::kCancelled);
}

TEST_F(Accident, FilesBesideTheSourceDoNotHideTheSystemsHeaders) {
  folder_.write("vector", std::string("\177ELF\0", 5));
  folder_.write("time.h", "#error not the system's\n");
  folder_.write("mine.h",
                "#include <omp.h>\ninline int threads() { return omp_get_max_threads(); }\n");
  folder_.write("a.cu",
                "#include <time.h>\n#include <vector>\n#include \"mine.h\"\n"
                "int main() { return std::vector<int>(threads()).empty(); }\n");
  const trace::Outcome outcome = shell("$W run a.cu --device emulator -o a.wwt");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.standard_error;
  EXPECT_EQ(trace::read_trace(folder_ / "a.wwt").source.files.size(), 2U);
}

TEST_F(Accident, AHeaderBesideTheSourceIsFoundInBracketsToo) {
  folder_.write("mine.h", "#define STATUS 1\n");
  folder_.write("a.cu", "#include <mine.h>\nint main() { return STATUS; }\n");
  EXPECT_EQ(shell("$W run a.cu --device emulator").exit_code, 1);
  EXPECT_EQ(shell("$W run a.cu --device emulator -I . --set STATUS=0").exit_code, 0);
}

TEST_F(Accident, ALinkThatPointsElsewhereMeansARebuild) {
  // A name that is pasted together is one that only the compiler follows.
  folder_.write("a.cu",
                "#define QUOTED(x) #x\n#include QUOTED(status.h)\nint main() { return STATUS; }\n");
  folder_.write("one/status.h", "#define STATUS 1\n");
  folder_.write("zero/status.h", "#define STATUS 0\n");
  EXPECT_EQ(shell("ln -sfn one cur; $W run a.cu -I cur --device emulator").exit_code, 1);
  EXPECT_EQ(shell("ln -sfn zero cur; $W run a.cu -I cur --device emulator").exit_code, 0);
}

TEST_F(Accident, ACourseSkipsStrayFilesAndNamesOneThatIsNotUtf8) {
  folder_.write("a.cu", "int main() {}\n");
  folder_.write("a.toml", "title = \"Red \\u001b[31m \\u009b0m\"\nview = 'memory'\n");
  folder_.write("._a.toml", std::string("\0\5\26\7", 4));
  const trace::Outcome listed = shell("ln -s me@here.1 '.#a.toml'; $W lessons .");
  EXPECT_EQ(listed.exit_code, 0) << listed.standard_error;
  EXPECT_THAT(listed.standard_output, HasSubstr("Red ?[31m ?0m\n"));
  folder_.write("a.toml", "title = 'Caf\xe9'\nview = 'memory'\n");
  expect_refusal("$W lessons .", "a.toml' is not UTF-8; choose Save As");
}

TEST_F(Accident, EscapesInASourceDoNotReachTheTerminal) {
  folder_.write("warns.cu", "int main() {}\n#warning \x1b[2J\n");
  folder_.write("fails.cu", "int main() { oops(\"\x1b[2J\"); }\n");
  for (const std::string name : {"warns.cu", "fails.cu"}) {
    const std::string said = shell("$W run --device emulator " + name).standard_error;
    EXPECT_THAT(said, HasSubstr("[2J"));
    EXPECT_THAT(said, Not(HasSubstr("\x1b")));
  }
}

TEST_F(Accident, AFullDiskUnderStandardOutputIsNamed) {
  for (const std::string command : {"run barrier", "lessons", "audit barrier"}) {
    expect_refusal("$W " + command + " >/dev/full", "standard output: No space left on device");
  }
}

TEST_F(Accident, AFailedWriteThroughALinkLeavesTheOldTraceAndLeftoversGo) {
  ASSERT_EQ(shell("ln -s real.wwt link.wwt; $W run barrier -o link.wwt").exit_code, 0);
  const std::string old = text_of("real.wwt");
  EXPECT_EQ(shell("ulimit -f 1; $W run banks -o link.wwt").exit_code, 2);
  EXPECT_EQ(text_of("real.wwt"), old);
  EXPECT_EQ(shell("sh -c 'touch .warpwatch-$$'; touch .warpwatch-notes;"
                  "$W run banks -o link.wwt >/dev/null; ls -A")
                .standard_output,
            ".warpwatch-notes\nlink.wwt\nreal.wwt\n");
  EXPECT_TRUE(std::filesystem::is_symlink(folder_ / "link.wwt"));
  EXPECT_NE(text_of("real.wwt"), old);
}

TEST_F(Accident, ATraceHoldsNoPathOfItsMachine) {
  folder_.write("a.cu",
                "__global__ void k(int* p) { atomicAdd(p, __shfl_sync(1, 1, 0)); }\n"
                "int main() {}\n");
  ASSERT_EQ(shell("$W run $PWD/a.cu --device emulator -o a.wwt").exit_code, 0);
  const std::string ptx = trace::read_trace(folder_ / "a.wwt").modules.at(0).ptx;
  EXPECT_THAT(ptx, HasSubstr("\"sm_30_intrinsics.hpp\""));
  EXPECT_THAT(ptx, Not(HasSubstr("\"/")));
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(checkout_path("assets/recordings"))) {
    if (file.path().extension() != ".wwt") continue;
    // Format 1 kept the paths, which only reading it takes out.
    ASSERT_GT(read_file(file).at(8), 1) << file;
    EXPECT_THAT(trace::read_trace(file).modules.at(0).ptx, Not(HasSubstr("\"/"))) << file;
  }
}

}  // namespace
}  // namespace warpwatch::testing
