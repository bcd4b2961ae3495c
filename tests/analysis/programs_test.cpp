// Whole programs through `warpwatch run` on the emulator, against their `// expect: KIND` marks.
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using Marks = std::set<std::pair<std::string, int>>;

struct Report {
  trace::Outcome outcome;
  json data;

  Marks marks(std::string_view severity = {}) const {
    Marks marks;
    for (const json& finding : data.at("findings")) {
      if (!severity.empty() && finding.at("severity") != severity) continue;
      for (const int line : finding.at("lines")) marks.emplace(finding.at("kind"), line);
    }
    return marks;
  }
};

std::string program(const std::string& name) {
  return testing::checkout_path("tests/programs/" + name + ".cu");
}

Report run(const std::string& path, std::vector<std::string> arguments = {"run"}) {
  const testing::ScratchFolder scratch;
  arguments.insert(arguments.end(), {path, "--device", "emulator", "--json", scratch / "out.json"});
  const trace::Outcome outcome = testing::run_warpwatch(arguments);
  if (outcome.exit_code > 1) throw std::runtime_error(outcome.standard_error);
  return {outcome, json::parse(read_file(scratch / "out.json"))};
}

Marks marks_in(const std::string& path) {
  constexpr std::string_view kMark = "// expect: ";
  Marks marks;
  std::istringstream source(read_file(path));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    const std::size_t at = line.find(kMark);
    if (at != std::string::npos) marks.emplace(line.substr(at + kMark.size()), number);
  }
  return marks;
}

std::string test_name(std::string name) {
  std::ranges::replace_if(name, [](char letter) { return !std::isalnum(letter); }, '_');
  return name;
}

class MarkedProgram : public ::testing::TestWithParam<std::string> {};

TEST_P(MarkedProgram, GivesItsMarksAndNoOtherErrorInAnyOrderOfWarps) {
  const Marks expected = marks_in(program(GetParam()));
  for (const char* order : {"--seed=0", "--seed=7", "--schedule=in-order", "--schedule=reversed"}) {
    const Report report = run(program(GetParam()), {"run", order});
    SCOPED_TRACE(order + ("\n" + report.outcome.standard_error));
    EXPECT_THAT(report.marks(), ::testing::IsSupersetOf(expected));
    EXPECT_THAT(report.marks("error"), ::testing::IsSubsetOf(expected));
    EXPECT_EQ(report.outcome.exit_code, report.marks("error").empty() ? 0 : 1);
    if (expected.empty()) {
      EXPECT_EQ(report.data["verdict"], "no-race-found");
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    , MarkedProgram,
    ::testing::Values(
        "cases/barrier-across-blocks", "cases/barrier-in-branch", "cases/early-return-before-load",
        "cases/hang-lock-never-released", "cases/missing-barrier-mirror", "cases/ok-early-return",
        "cases/ok-padded-tile-broadcast", "cases/read-before-async-copy-ends",
        "cases/reduce-non-power-of-two", "cases/shuffle-mask-omits-callers",
        "cases/streams-pageable-memory", "cases/too-many-threads", "cases/transpose-column-access",
        "contracts/children", "findings/bad-addresses", "findings/broken-hand-offs",
        "findings/broken-within-blocks", "findings/locks", "findings/ok-hand-offs",
        "findings/ok-libraries", "findings/ok-within-blocks", "findings/optimised-away",
        "findings/own-arrays", "findings/spin-loops", "findings/streams", "newer/broken-pipelines",
        "newer/endless-phase", "newer/ok-pipelines"),
    [](const auto& test) { return test_name(test.param); });

struct Repair {
  std::string name;
  std::vector<std::pair<std::string, std::string>> edits;
};

class RepairedTwin : public ::testing::TestWithParam<Repair> {};

TEST_P(RepairedTwin, GivesNoErrorAndTheRightAnswer) {
  const std::string original = program("cases/" + GetParam().name);
  std::string text = read_file(original);
  for (const auto& [from, to] : GetParam().edits) text.replace(text.find(from), from.size(), to);
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("twin.cu", text));
  EXPECT_EQ(report.outcome.exit_code, 0) << report.outcome.standard_error;
  for (const auto& [kind, line] : marks_in(original)) {
    EXPECT_THAT(report.outcome.standard_error, ::testing::Not(HasSubstr("[" + kind + "]")));
  }
  std::string word, got, want;
  std::istringstream(report.outcome.standard_output) >> word >> got >> word >> want;
  EXPECT_TRUE(!got.empty() && got == want) << report.outcome.standard_output;
}

const Repair kRepairs[] = {
    {"barrier-across-blocks",
     {{"    __syncthreads();",
       "}\n__global__ void shift(int *data, int *out, int n) {\n"
       "int i = blockIdx.x * blockDim.x + threadIdx.x;"},
      {"(dIn, dOut, N);", "(dIn, dOut, N); shift<<<N / BLOCK, BLOCK>>>(dIn, dOut, N);"}}},
    {"barrier-in-branch", {{"__syncthreads();  // expect", "} __syncthreads(); { //"}}},
    {"early-return-before-load", {{"if (t >= n) return;", ""}, {"= in[t]", "= t < n ? in[t] : 0"}}},
    {"hang-lock-never-released",
     {{"    __threadfence();\n}", "__threadfence(); atomicExch(&busy, 0); }"}}},
    {"missing-barrier-mirror", {{"int other", "__syncthreads(); int other"}}},
    {"read-before-async-copy-ends",
     {{"for (int i = N - 1", "cudaStreamSynchronize(stream); for (int i = N - 1"}}},
    {"reduce-non-power-of-two", {{"if (leader)", "if (leader && t + gap < n)"}}},
    {"shuffle-mask-omits-callers", {{"acc += __shfl", "if (lane < USED) acc += __shfl"}}},
    {"streams-pageable-memory",
     {{"(unsigned *)malloc(CHUNKS * bytes), *dev;",
       "0, *dev; cudaMallocHost(&host, CHUNKS * bytes);"},
      {"free(host)", "cudaFreeHost(host)"}}},
    {"too-many-threads", {{"<<<1, N>>>", "<<<N / 256, 256>>>"}}},
    {"transpose-column-access",
     {{"tile[N][N]", "tile[N][N + 1]"}, {"flipDirect<<<", "flipTiled<<<"}}},
};

INSTANTIATE_TEST_SUITE_P(, RepairedTwin, ::testing::ValuesIn(kRepairs),
                         [](const auto& test) { return test_name(test.param.name); });

TEST(Report, HasTheCountersOfEachLine) {
  const json lines = run(program("cases/transpose-column-access")).data.at("lines");
  const auto line = [&](int number) {
    return *std::ranges::find(lines, json(number), [](const json& entry) { return entry["line"]; });
  };
  EXPECT_EQ(line(10)["global_requests"], 32);
  EXPECT_EQ(line(10)["global_sectors"], 32 * 32);
  EXPECT_EQ(line(20)["shared_requests"], 64);
  EXPECT_EQ(line(20)["shared_passes"], 64 * 32);
}

TEST(Report, CountsAHostBufferInTheElementsThatWereCopiedToIt) {
  EXPECT_THAT(run(program("cases/read-before-async-copy-ends")).outcome.standard_error,
              HasSubstr("the host reads host[1023] on line 31"));
}

TEST(Report, IsValidJsonWhateverTheProgramPrintsAndTellsOfItsCrash) {
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("crash.cu", R"(#include <cstdio>
    int main() {
      int* cell;
      cudaMalloc(&cell, 4);
      std::fwrite("\"\xff\0\n", 1, 4, stdout);
      std::fflush(stdout);
      return *static_cast<volatile int*>(cell);
    })"));
  EXPECT_EQ(report.outcome.exit_code, 1);
  EXPECT_EQ(report.data["program"]["stdout"], std::string("\"\uFFFD\0\n", 6));
  EXPECT_EQ(report.data["findings"][0]["kind"], "crash");
}

TEST(Report, SaysWhenItAlsoCheckedTheSourceAsWritten) {
  EXPECT_THAT(run(program("findings/optimised-away")).outcome.standard_error,
              HasSubstr("also checked --as-written"));
}

TEST(Report, HasNoNoteOnABoundsCheckOrOnTheFillingOfAPaddedTile) {
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("edge.cu", R"(__global__ void edge(double* out, int n) {
      __shared__ double tile[64][9];
      for (int i = threadIdx.x; i < 512; i += 32) tile[i / 8][i % 8] = i;
      __syncwarp();
      if (threadIdx.x < n) out[32 * blockIdx.x + threadIdx.x] = tile[threadIdx.x][1];
    }
    int main() {
      double* out;
      cudaMalloc(&out, 16 * 32 * sizeof(double));
      edge<<<16, 32>>>(out, 20);
    })"));
  EXPECT_EQ(report.data["findings"], json::array());
}

TEST(Report, BlamesNoGridForTheSpareCellsOfAReduction) {
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("spare.cu", R"(__global__ void first(int* out) {
      if (threadIdx.x == 0) out[blockIdx.x] = 1;
    }
    int main() {
      int *out, host[1024];
      cudaMalloc(&out, sizeof host);
      first<<<32, 32>>>(out);
      first<<<1, 32>>>(out);
      cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    })"));
  EXPECT_EQ(report.outcome.exit_code, 0);
  EXPECT_EQ(report.data["findings"].at(0)["kind"], "unwritten-result");
  EXPECT_FALSE(report.data["findings"][0].contains("cause"));
}

TEST(Report, TakesTheDeathOfAForkedProcessForNoCrash) {
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("fork.cu", R"(#include <cstdlib>
    #include <sys/wait.h>
    #include <unistd.h>
    int main() {
      if (fork() == 0) abort();
      wait(nullptr);
    })"));
  EXPECT_EQ(report.outcome.exit_code, 0);
  EXPECT_EQ(report.data["findings"], json::array());
}

TEST(Report, PutsTheCostsOfAWrongAnswerAfterItsVerdict) {
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("wrong.cu", R"(__device__ int cells[1024];
    __global__ void column() { cells[32 * threadIdx.x] = 1; }
    int main() {
      column<<<1, 32>>>();
      return 1;
    })"));
  EXPECT_THAT(report.outcome.standard_error,
              ::testing::ContainsRegex("Wrong.*speed alone.*uncoalesced"));
}

TEST(Emulator, LetsAThreadsOwnArrayBeReachedFromJustBelowIt) {
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("below.cu", R"(#include <cstdio>
    __global__ void shift(int i) {
      int own[3] = {7, 8, (int)threadIdx.x};
      int left = i >= 0 ? own[i] : 0;
      printf("%d", left + own[i + 1]);
    }
    int main() {
      shift<<<1, 1>>>(-1);
      cudaDeviceSynchronize();
    })"));
  EXPECT_EQ(report.outcome.standard_output, "7");
}

TEST(Audit, TellsNeededBarriersFromIdleOnes) {
  const testing::ScratchFolder scratch;
  const Report report = run(scratch.write("audit.cu", R"(__global__ void mirror(int* out, int n) {
      __shared__ int stage[64];
      stage[threadIdx.x] = n + threadIdx.x;
      __syncthreads();
      out[threadIdx.x] = stage[63 - threadIdx.x];
      __syncthreads();
      if (n > 5)
        __syncthreads();
    }
    int main() {
      int* out;
      cudaMalloc(&out, 256);
      mirror<<<1, 64>>>(out, 1);
    })"),
                            {"audit"});
  std::vector<std::string> results;
  for (const json& entry : report.data["switches"]) results.push_back(entry["result"]);
  EXPECT_THAT(results, ::testing::ElementsAre("needed", "not-needed", "not-reached"));
  EXPECT_EQ(report.data["switches"][0]["findings"][0]["lines"], json({3, 5}));
  EXPECT_THAT(report.outcome.standard_output, HasSubstr("audit.cu:4: __syncthreads() is needed"));
}

}  // namespace
}  // namespace warpwatch
