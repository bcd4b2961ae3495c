// What NVIDIA's documents promise about order, errors and devices.
#include <gmock/gmock.h>

#include "analysis/analysis.hpp"
#include "base/text.hpp"
#include "tests/emulator/emulate.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using trace::Cause;
using trace::FindingKind;

trace::Trace emulate_contract(const std::string& name, trace::Options options = {}) {
  return emulate("tests/programs/contracts/" + name + ".cu", std::move(options));
}

std::vector<std::pair<FindingKind, Cause>> errors_in(const trace::Trace& trace) {
  std::vector<std::pair<FindingKind, Cause>> errors;
  for (const trace::Finding& finding : analysis::analyse(trace).findings) {
    if (finding.is_error()) errors.emplace_back(finding.kind, finding.cause);
  }
  return errors;
}

/// The lines of the output that the H100's does not have in that place.
std::vector<std::string> unlike_the_h100(const trace::Trace& trace, const std::string& name) {
  const std::string hardware = read_file(checkout_path("tests/data/referee-h100/" + name + ".txt"));
  std::vector<std::string> lines;
  for (std::string_view got = trace.outcome.standard_output, want = hardware;
       !got.empty() || !want.empty();) {
    if (const std::string_view line = take_until(got, '\n'); line != take_until(want, '\n')) {
      lines.emplace_back(line.substr(0, line.find(':')));
    }
  }
  return lines;
}

TEST(Contracts, EachMissingOrderIsAnErrorUnderEverySeed) {
  for (const char letter : std::string_view("0sfhpaArbc")) {
    for (const std::uint64_t seed : {0, 1, 2}) {
      EXPECT_EQ(errors_in(emulate_contract("order-missed", {.arguments = {{letter}}, .seed = seed}))
                    .size(),
                1U)
          << letter << seed;
    }
  }
}

TEST(Contracts, NoLegalOrderIsAccused) {
  for (const std::string name : {"order-legal", "host-signal"}) {
    const trace::Trace trace = emulate_contract(name);
    EXPECT_THAT(errors_in(trace), IsEmpty()) << name;
    EXPECT_THAT(unlike_the_h100(trace, name), IsEmpty());
  }
}

TEST(Contracts, CallsFailAsOnTheH100ButForTheStatedOnes) {
  EXPECT_THAT(
      unlike_the_h100(emulate_contract("api-errors"), "api-errors"),
      ElementsAre("n = 13", "nothing<<<1, 1, (1ull << 32) + 4>>>()", "IpcEventSupport = 0"));
}

TEST(Contracts, EdgesOfPtxAreTheH100sButForTheStatedOnes) {
  EXPECT_THAT(unlike_the_h100(emulate_contract("ptx-edges"), "ptx-edges"),
              ::testing::Each(::testing::ContainsRegex(
                  "\\.f64 xd, xa, xb|cvt.f32.f32|cvt.f64.f16|cvt.rp.ftz.f16.f32")));
}

TEST(Devices, ShareMemoryOnlyAsPeersAndInOrder) {
  const auto run = [](const char* mistake) {
    return emulate_contract("devices", {.arguments = {mistake}, .gpus = 2});
  };
  const trace::Trace right = run("none");
  EXPECT_EQ(right.outcome.standard_output, "2 devices, 7\n");
  EXPECT_THAT(errors_in(right), IsEmpty());
  EXPECT_THAT(errors_in(run("no-peer")),
              ElementsAre(std::pair(FindingKind::kOutOfBounds, Cause::kOtherDevice)));
  EXPECT_THAT(errors_in(run("no-wait")),
              ElementsAre(std::pair(FindingKind::kGlobalRace, Cause::kBetweenStreams)));
}

}  // namespace
}  // namespace warpwatch::testing
