#include "tests/remote/servers.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>

#include "base/disk.hpp"
#include "base/files.hpp"
#include "capture/process/child.hpp"

namespace warpwatch::testing {
namespace {

namespace fs = std::filesystem;

std::string installed(const std::string& name) {
  const fs::path path = capture::find_program(name).value_or("/usr/sbin/" + name);
  return fs::exists(path) ? path : "";
}

std::string free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
  close(probe);
  return std::to_string(ntohs(address.sin_port));
}

}  // namespace

bool FarSide::soon(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 1200; ++tries) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

void FarSide::start(std::vector<std::string> command,
                    const std::map<std::string, std::string>& variables) {
  command[0] = installed(command[0]);
  servers_.emplace_front([command, variables](const std::stop_token& stop) {
    capture::run_child({.arguments = command, .environment = variables, .stop = stop});
  });
}

trace::Outcome FarSide::call(std::vector<std::string> command, const std::string& input) const {
  if (!command[0].starts_with('/')) command[0] = installed(command[0]);
  return capture::run_child({.arguments = command,
                             .folder = near_.path(),
                             .environment = environment_,
                             .input = input,
                             .timeout = std::chrono::minutes(3)})
      .outcome;
}

trace::Outcome FarSide::warpwatch(std::vector<std::string> arguments,
                                  const std::string& input) const {
  arguments.insert(arguments.begin(), install_prefix() / "bin/warpwatch");
  return call(arguments, input);
}

void FarSide::start_sshd(std::map<std::string, std::string> variables,
                         const std::string& more_config) {
  if (installed("sshd").empty() || installed("ssh").empty()) GTEST_SKIP() << "needs OpenSSH's sshd";
  for (const char* key : {"host", "user"}) {
    call({"ssh-keygen", "-q", "-N", "", "-t", "ed25519", "-f", far_ / key});
  }
  fs::create_directory(far_ / "tmp");
  // The cache is shared, so that the program is sent once for all tests.
  variables.insert({{"XDG_CACHE_HOME", install_prefix() / "test-home/far cache"},
                    {"TMPDIR", far_ / "tmp"},
                    {"WARPWATCH_NVCC", real_path(resource_path("nvcc"))},
                    {"SLURM_CONF", far_ / "slurm.conf"}});
  const std::string port = free_port(), folder = far_.path();
  std::string config = "ListenAddress 127.0.0.1:" + port + "\nHostKey " + folder +
                       "/host\nAuthorizedKeysFile " + folder +
                       "/user.pub\nStrictModes no\nPidFile none\nPasswordAuthentication no\nSetEnv";
  for (const auto& [name, value] : variables) config += " \"" + name + "=" + value + "\"";
  start({"sshd", "-D", "-E", far_ / "log", "-f",
         far_.write("sshd_config", config + "\n" + more_config)});
  far_.write("known", "[127.0.0.1]:" + port + " " + read_file(far_ / "host.pub"));
  far_.write("ssh_config", "Host lab\nHostName 127.0.0.1\nPort " + port + "\nIdentityFile " +
                               folder + "/user\nUserKnownHostsFile " + folder +
                               "/known\nIdentitiesOnly yes\nBatchMode yes\n");
  environment_["WARPWATCH_SSH"] = "ssh -F " + folder + "/ssh_config";
  ASSERT_TRUE(soon([&] {
    return fs::exists(far_ / "log") &&
           read_file(far_ / "log").find("listening") != std::string::npos;
  })) << read_file(far_ / "log");
}

void FarSide::start_slurm() {
  for (const char* program : {"munged", "slurmctld", "slurmd", "srun"}) {
    if (installed(program).empty() || geteuid() != 0) {
      GTEST_SKIP() << "needs Slurm, and root to run it";
    }
  }
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  const std::string folder = far_.path(), host(name.data(), std::strcspn(name.data(), "."));
  fs::permissions(far_.write("key", std::string(64, 'k')), fs::perms::owner_read);
  environment_["SLURM_CONF"] = far_.write(
      "slurm.conf", "ClusterName=test\nSlurmctldHost=" + host +
                        "(127.0.0.1)\nSlurmctldPort=" + free_port() +
                        "\nSlurmdPort=" + free_port() + "\nAuthInfo=socket=" + folder +
                        "/munge\nStateSaveLocation=" + folder + "\nSlurmdSpoolDir=" + folder +
                        "/spool\nSlurmctldPidFile=" + folder + "/a.pid\nSlurmdPidFile=" + folder +
                        "/b.pid\nNodeName=node NodeAddr=127.0.0.1 CPUs=1 NodeHostname=" + host + R"(
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
PartitionName=main Nodes=node Default=YES PriorityTier=1
PartitionName=urgent Nodes=node PriorityTier=2
)");
  for (const char* part : {"spool", "tmp"}) fs::create_directory(far_ / part);
  start({"munged", "--foreground", "--force", "--socket=" + folder + "/munge",
         "--key-file=" + folder + "/key", "--pid-file=" + folder + "/c.pid",
         "--seed-file=" + folder + "/seed"});
  ASSERT_TRUE(soon([&] { return fs::exists(far_ / "munge"); }));
  start({"slurmctld", "-D"}, environment_);
  start({"slurmd", "-D", "-N", "node"}, environment_);
  ASSERT_TRUE(soon(
      [&] { return call({"sinfo", "-h", "-p", "main", "-o", "%T"}).standard_output == "idle\n"; }));
}

int FarSide::start_endless_run(const std::vector<std::string>& options, bool waits_for_it) {
  near_.write("endless.cu",
              "#include <cstdio>\n#include <unistd.h>\nint main() { puts(\"begun\"); "
              "fflush(stdout); pause(); }\n");
  std::vector<std::string> command = {"/bin/sh",
                                      "-c",
                                      R"(echo $$ >pid; exec "$@" >output 2>errors)",
                                      "sh",
                                      install_prefix() / "bin/warpwatch",
                                      "run",
                                      "endless.cu",
                                      "--device",
                                      "emulator"};
  command.insert(command.end(), options.begin(), options.end());
  endless_ = std::async(std::launch::async, [this, command] { return call(command); });
  EXPECT_TRUE(soon([&] {
    return fs::exists(near_ / "errors") &&
           (!waits_for_it || read_file(near_ / "output") == "begun\n");
  }));
  return std::stoi(read_file(near_ / "pid"));
}

std::vector<std::string> FarSide::left_behind() const {
  std::vector<std::string> left;
  for (const fs::path& process : disk().list("/proc")) {
    std::ifstream file(process / "environ");
    for (std::string variable; std::getline(file, variable, '\0');) {
      if (variable == "TMPDIR=" + (far_ / "tmp").string()) left.push_back(process.filename());
    }
  }
  for (const fs::path& file : disk().list(far_ / "tmp")) left.push_back(file);
  return left;
}

}  // namespace warpwatch::testing
