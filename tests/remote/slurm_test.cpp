#include <csignal>

#include "base/files.hpp"
#include "tests/remote/servers.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;

class Slurm : public FarSide {
 protected:
  void SetUp() override {
    start_slurm();
    if (!IsSkipped()) start_sshd();
  }

  std::string jobs() const { return call({"squeue", "-h", "-o", "%j"}).standard_output; }
  void take_the_node(const std::string& partition) const {
    call({"sbatch", "-p", partition, "-J", "other", "-o", "/dev/null", "--wrap", "sleep 100"});
  }
  void TearDown() override {
    if (IsSkipped()) return;
    call({"scancel", "-n", "other"});
    EXPECT_TRUE(soon([&] { return jobs().empty() && left_behind().empty(); })) << jobs();
  }
};

TEST_F(Slurm, AuditsInOneAllocationHereAndBehindAHost) {
  std::vector<std::string> command = {"audit", checkout_path("kernels/barrier.cu")};
  const std::string plain = warpwatch(command).standard_output;
  ASSERT_THAT(plain, HasSubstr("is needed"));
  command.insert(command.end(), {"--slurm", "--comment='two $words' -t 5"});
  EXPECT_EQ(warpwatch(command).standard_output, plain);
  command.insert(command.end(), {"--host", "lab"});
  EXPECT_EQ(warpwatch(command).standard_output, plain);
  EXPECT_EQ(call({"squeue", "-h", "-t", "all", "-o", "%k"}).standard_output,
            "two $words\ntwo $words\n");
  EXPECT_THAT(warpwatch({"doctor", "--slurm", "-p nowhere"}).standard_error,
              HasSubstr("nvalid partition"));
}

TEST_F(Slurm, ShowsItsPlaceAndDoesNotCountTheWait) {
  take_the_node("main");
  start_endless_run({"--host", "lab", "--slurm", "", "--timeout", "0.5"}, false);
  EXPECT_TRUE(
      soon([&] { return read_file(near_ / "errors").find("at place 1") != std::string::npos; }));
  std::this_thread::sleep_for(std::chrono::seconds(1));
  call({"scancel", "-n", "other"});
  endless_.wait();
  EXPECT_EQ(read_file(near_ / "output"), "begun\n");
}

TEST_F(Slurm, LeavesTheQueueWhenItIsKilled) {
  take_the_node("main");
  const int near = start_endless_run({"--host", "lab", "--slurm", ""}, false);
  EXPECT_TRUE(soon([&] { return jobs().find("warpwatch") != std::string::npos; }));
  kill(near, SIGKILL);
  EXPECT_TRUE(soon([&] { return jobs() == "other\n"; }));
}

TEST_F(Slurm, EndsItsJobWhenItIsKilled) {
  kill(start_endless_run({"--host", "lab", "--slurm", ""}), SIGKILL);
}

TEST_F(Slurm, SaysThatItsJobWasPreempted) {
  start_endless_run({"--host", "lab", "--slurm", ""});
  take_the_node("urgent");
  EXPECT_EQ(endless_.get().exit_code, 2);
  EXPECT_THAT(read_file(near_ / "errors"), HasSubstr("PREEMPTION"));
}

}  // namespace
}  // namespace warpwatch::testing
