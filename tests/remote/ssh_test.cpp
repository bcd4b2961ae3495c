#include <csignal>

#include "base/disk.hpp"
#include "base/files.hpp"
#include "tests/remote/servers.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Ssh : public FarSide {
 protected:
  std::string refusal() {
    const trace::Outcome outcome = warpwatch({"run", racy_, "--host", "lab"});
    EXPECT_EQ(outcome.exit_code, 2);
    return outcome.standard_error;
  }

  const std::string racy_ = checkout_path("tests/programs/cases/missing-barrier-mirror.cu");
};

class Connected : public Ssh {
  void SetUp() override { start_sshd(); }
};

TEST_F(Connected, GivesTheSameReportAsHere) {
  for (const std::string& program :
       {racy_, checkout_path("tests/programs/projects/lab").string()}) {
    const trace::Outcome here =
        warpwatch({"run", program, "--device", "emulator", "--json", "here.json"});
    const trace::Outcome there = warpwatch({"run", program, "--device", "emulator", "--json",
                                            "there.json", "-o", "there.wwt", "--host", "lab"});
    ASSERT_EQ(there.exit_code, here.exit_code) << there.standard_error;
    EXPECT_EQ(there.standard_output, here.standard_output);
    EXPECT_EQ(read_file(near_ / "there.json"), read_file(near_ / "here.json"));
    EXPECT_EQ(trace::read_trace(near_ / "there.wwt").device().host, "lab");
  }
  EXPECT_THAT(left_behind(), IsEmpty());
}

TEST_F(Connected, FollowsValuesAndNamesACompilersErrorAsHere) {
  near_.write("bad.cu", "int main() { oops; }\n");
  const std::string own = near_.write(
      "own.cu",
      "__global__ void k(int* out) { int twice = 2 * threadIdx.x; out[threadIdx.x] = twice; }\n");
  for (std::vector<std::string> command :
       {std::vector<std::string>{"explain", own, "--cell", "out[3]"}, {"run", "bad.cu"}}) {
    command.insert(command.end(), {"--device", "emulator"});
    const trace::Outcome here = warpwatch(command);
    command.insert(command.end(), {"--host", "lab"});
    const trace::Outcome there = warpwatch(command);
    EXPECT_EQ(there.standard_output, here.standard_output) << there.standard_error;
    EXPECT_THAT(there.standard_error, HasSubstr(here.standard_error));
  }
}

TEST_F(Connected, SendsInputsAndKeepsNamesAsNames) {
  const std::string odd = "it's $(touch made) \"here\"";
  near_.write("data.txt", "from a string");
  near_.write(odd, "from an argument");
  near_.write("a b$.cu", R"(#include <cstdio>
    void show(FILE* file) { char line[99]; puts(file ? fgets(line, 99, file) : "missing"); }
    int main(int, char** words) { show(fopen("data.txt", "r")); show(fopen(words[1], "r")); show(stdin); })");
  const trace::Outcome outcome =
      warpwatch({"run", "a b$.cu", "--host", "lab", "--", near_ / odd}, "from the input");
  EXPECT_EQ(outcome.standard_output, "from a string\nfrom an argument\nfrom the input\n")
      << outcome.standard_error;
  EXPECT_FALSE(disk().exists(near_ / "made"));
}

TEST_F(Connected, AuditsOverOneLogin) {
  EXPECT_THAT(
      warpwatch({"audit", checkout_path("kernels/barrier.cu"), "--host", "lab"}).standard_output,
      HasSubstr("is needed"));
  const std::string log = read_file(far_ / "log");
  EXPECT_EQ(log.find("Accepted"), log.rfind("Accepted"));
}

TEST_F(Connected, LeavesNothingAfterCancellingAndKeepsTheTraceSoFar) {
  kill(start_endless_run({"--host", "lab", "-o", "so-far.wwt"}), SIGINT);
  endless_.wait();
  EXPECT_EQ(trace::read_trace(near_ / "so-far.wwt").outcome.ending, trace::Ending::kCancelled);
  EXPECT_TRUE(soon([&] { return left_behind().empty(); }));
}

TEST_F(Connected, LeavesNothingWhenItIsKilled) {
  const int near = start_endless_run({"--host", "lab"});
  EXPECT_THAT(left_behind(), Not(IsEmpty()));
  kill(near, SIGKILL);
  EXPECT_TRUE(soon([&] { return left_behind().empty(); }));
}

TEST_F(Connected, SaysThatTheConnectionDroppedAndLeavesNothing) {
  environment_["WARPWATCH_SSH"] =
      R"(sh -c 'echo $$ >ssh-pid; exec "$@"' sh )" + environment_["WARPWATCH_SSH"];
  start_endless_run({"--host", "lab"});
  kill(std::stoi(read_file(near_ / "ssh-pid")), SIGKILL);
  EXPECT_EQ(endless_.get().exit_code, 2);
  EXPECT_THAT(read_file(near_ / "errors"), HasSubstr("cut off on lab"));
  EXPECT_TRUE(soon([&] { return left_behind().empty(); }));
}

TEST_F(Connected, NamesARefusedLoginAndAnUnknownHostKey) {
  far_.write("user.pub", "");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("lab"), HasSubstr("Permission denied")));
  far_.write("known", "");
  EXPECT_THAT(refusal(), HasSubstr("Host key verification failed"));
}

TEST_F(Ssh, NamesAMissingCompiler) {
  start_sshd({{"WARPWATCH_NVCC", "/no/nvcc"}});
  if (IsSkipped()) return;
  EXPECT_THAT(refusal(), AllOf(HasSubstr("on lab: "), HasSubstr("nvcc")));
  EXPECT_THAT(warpwatch({"doctor", "--host", "lab"}).standard_output,
              HasSubstr("Toolkit   not usable"));
}

TEST_F(Ssh, NamesAFullQuotaAndLeavesNoHalfOfAProgram) {
  start_sshd({{"XDG_CACHE_HOME", far_ / "cache"}},
             "ForceCommand trap '' XFSZ; ulimit -f 64; exec sh\n");
  if (IsSkipped()) return;
  EXPECT_THAT(refusal(), AllOf(HasSubstr("lab"), HasSubstr("quota full")));
  EXPECT_THAT(disk().list(far_ / "cache/warpwatch/capture"), IsEmpty());
}

TEST_F(Ssh, IsNotPutOffByABannerAndSendsItsProgramOnce) {
  start_sshd({{"XDG_CACHE_HOME", far_ / "cache"}},
             "ForceCommand printf 'Welcome\\nto the lab'; echo 'Quota: 3%' >&2; exec sh\n");
  if (IsSkipped()) return;
  const trace::Outcome first = warpwatch({"run", racy_, "--host", "lab"});
  EXPECT_THAT(first.standard_error,
              AllOf(HasSubstr("[shared-race]"), HasSubstr("sending the capture program")));
  EXPECT_THAT(first.standard_output, Not(HasSubstr("lab")));
  EXPECT_THAT(warpwatch({"doctor", "--host", "lab"}).standard_error, IsEmpty());
}

TEST_F(Ssh, TakesNoOptionForAHost) {
  EXPECT_THAT(warpwatch({"doctor", "--host=-oProxyCommand=true"}).standard_error,
              HasSubstr("is no host"));
}

}  // namespace
}  // namespace warpwatch::testing
