// `ssh` is given only `sh` to run, and that shell reads its commands from our connection. So no
// text of ours passes through the login shell, whichever that is.
#include "capture/remote/connection.hpp"

#include <cstdlib>
#include <utility>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "capture/process/child.hpp"
#include "capture/process/folders.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view kOurLines = "warpwatch: ";
constexpr const char* kCaptureProgram = "bin/warpwatch-capture";
constexpr auto kTick = 20ms;

/// `$home` is where this version lives. Each says "have" once it is there.
constexpr const char* kLookForProgram =
    R"(echo; if [ -d "$home" ]; then echo 'warpwatch: have'; else echo 'warpwatch: need'; fi)";
constexpr const char* kTakeProgram =
    R"(part="$home.$$"; trap 'rm -rf "$part"; exit 1' EXIT HUP PIPE TERM; )"
    R"(mkdir -p "$part" && echo 'warpwatch: send' && head -c "$size" | tar -xzmof - -C "$part" || )"
    R"({ echo "cannot write to $home; is its disk or your quota full?" >&2; exit 1; }; )"
    R"(mv -T "$part" "$home" || [ -d "$home" ] || exit; rm -rf "$part"; trap - EXIT HUP PIPE TERM; )"
    R"(echo 'warpwatch: have')";

std::string in_single_quotes(std::string word) {
  replace_all(word, "'", R"('\'')");
  return "'" + word + "'";
}

std::vector<std::string> program_arguments(const Machine& machine) {
  if (!machine.slurm) return {};
  std::vector<std::string> arguments = {"--slurm"};
  arguments.insert(arguments.end(), machine.slurm->begin(), machine.slurm->end());
  return arguments;
}

std::vector<std::string> command_for(const Machine& machine) {
  if (machine.host.empty()) {
    std::vector<std::string> arguments = program_arguments(machine);
    arguments.insert(arguments.begin(), install_prefix() / kCaptureProgram);
    return arguments;
  }
  const char* const named = std::getenv("WARPWATCH_SSH");
  const std::string ssh = named && *named ? named : "ssh";
  return {"/bin/sh", "-c", "exec " + ssh + R"( "$@")", "ssh",
          "-T",      "-o", "ServerAliveInterval=15",   machine.host,
          "sh"};
}

/// By their places over there: the program, what it preloads, and the libraries that are not the
/// system's.
std::map<fs::path, fs::path> files_to_send() {
  const fs::path prefix = install_prefix();
  std::map<fs::path, fs::path> files;
  for (const char* name : {kCaptureProgram, "lib/warpwatch/libwarpwatch_gpu_hooks.so",
                           "lib/warpwatch/emulator/libcudart.so.13"}) {
    if (fs::exists(prefix / name)) files[name] = prefix / name;
  }
  const std::string loaded = run_child({.arguments = {prefix / kCaptureProgram},
                                        .environment = {{"LD_TRACE_LOADED_OBJECTS", "1"}}})
                                 .outcome.standard_output;
  // "libdw.so.1 => /somewhere/libdw.so.1 (0x7f00)"
  for (std::string_view rest = loaded; !rest.empty();) {
    const std::string_view line = take_until(rest, '\n');
    const std::size_t arrow = line.find("=> /");
    if (arrow == std::string_view::npos) continue;
    const fs::path library = line.substr(arrow + 3, line.rfind(" (") - arrow - 3);
    const bool is_the_systems =
        library.string().starts_with("/lib") || library.string().starts_with("/usr/lib");
    if (!is_the_systems) files["lib/warpwatch/bundled" / library.filename()] = library;
  }
  return files;
}

std::string archive_of(const std::map<fs::path, fs::path>& files) {
  const TemporaryFolder folder;
  for (const auto& [place, file] : files) {
    fs::create_directories((folder.path() / place).parent_path());
    fs::create_symlink(file, folder.path() / place);
  }
  const trace::Outcome outcome = run_child({.arguments = {find_program("tar").value_or("tar"),
                                                          "-czhf", "all.tgz", "bin", "lib"},
                                            .folder = folder.path()})
                                     .outcome;
  if (!outcome.succeeded()) {
    throw Error("cannot pack the capture program: " + outcome.standard_error);
  }
  return read_file(folder.path() / "all.tgz");
}

}  // namespace

Connection::Connection(const Machine& machine, const Observer& observer)
    : name_(machine.host.empty() ? "Slurm's node" : machine.host), peer_(command_for(machine)) {
  observer.progress({Phase::kConnecting});
  if (!machine.host.empty()) {
    install(observer);
    std::string command = R"(exec "$home")" + ("/" + std::string(kCaptureProgram));
    for (const std::string& word : program_arguments(machine)) {
      command += " " + in_single_quotes(word);
    }
    peer_.send(command + "\n");
  }
  await_greeting(observer);
  peer_.errors.clear();
  last_sent_ = Clock::now();
}

void Connection::install(const Observer& observer) {
  const std::map<fs::path, fs::path> files = files_to_send();
  std::vector<std::string> digests;
  for (const auto& [place, file] : files) digests.push_back(digest({read_file(file)}));
  peer_.send(R"(home="${XDG_CACHE_HOME:-$HOME/.cache}/warpwatch/capture/)" + digest(digests) +
             "\"; " + kLookForProgram + "\n");
  if (next_line(observer).ends_with("have")) return;
  observer.note("sending the capture program to " + name_ + ", once for this version");
  const std::string archive = archive_of(files);
  // A banner would only hide why the rest fails.
  peer_.errors.clear();
  peer_.send("size=" + std::to_string(archive.size()) + "; " + kTakeProgram + "\n");
  next_line(observer);
  peer_.send(archive);
  next_line(observer);
}

std::string Connection::next_line(const Observer& observer) {
  while (true) {
    for (std::size_t end = 0; (end = peer_.output.find('\n')) != std::string::npos;) {
      std::string line = peer_.output.substr(0, end);
      peer_.output.erase(0, end + 1);
      if (line.starts_with(kOurLines)) return line;
    }
    if (observer.stop.stop_requested()) {
      peer_.terminate();
      throw Cancelled();
    }
    if (!peer_.exchange(kTick)) throw lost("cannot start a run on ");
  }
}

void Connection::await_greeting(const Observer& observer) {
  for (std::string line; (line = next_line(observer)) != kGreeting;) {
    if (!line.starts_with(kQueuedAt)) continue;
    const auto place =
        static_cast<std::uint32_t>(std::strtoul(&line[kQueuedAt.size()], nullptr, 10));
    observer.progress({.phase = Phase::kQueued, .place = place});
    observer.note("waiting in Slurm's queue, at place " + std::to_string(place));
  }
}

Error Connection::lost(const std::string& when) const {
  constexpr std::size_t kMostBytes = 600;
  std::string said = peer_.errors.substr(0, peer_.errors.find_last_not_of(" \r\n") + 1);
  if (said.size() > kMostBytes) said.erase(0, said.find('\n', said.size() - kMostBytes) + 1);
  return Error(when + name_ + (said.empty() ? ": the connection was closed" : ":\n" + said));
}

bool Connection::is_fresh() {
  return !is_broken_ && Clock::now() - last_sent_ < kLongestSilence - 10s && peer_.exchange(0ms);
}

bool Connection::pass_on(const Message& message, const Observer& observer) const {
  if (message.topic == Topic::kProgress) observer.progress(decode_progress(message.content));
  if (message.topic == Topic::kOutput) observer.standard_output(message.content);
  if (message.topic == Topic::kErrorOutput) observer.standard_error(message.content);
  if (message.topic == Topic::kNote) observer.note(message.content);
  return message.topic >= Topic::kAnswer;
}

std::string Connection::ask(Topic topic, std::string_view content, const Observer& observer) {
  send(topic, content);
  last_sent_ = Clock::now();
  // Whatever interrupts the wait leaves the two sides out of step.
  is_broken_ = true;
  for (bool is_cancelled = false;;) {
    while (std::optional<Message> message = take_message(peer_.output)) {
      if (!pass_on(*message, observer)) continue;
      is_broken_ = false;
      if (message->topic == Topic::kFailure) throw_failure(message->content, name_);
      return std::move(message->content);
    }
    if (observer.stop.stop_requested() && !std::exchange(is_cancelled, true)) {
      send(Topic::kCancel, {});
    }
    if (Clock::now() - last_sent_ > kLongestSilence / 6) {
      send(Topic::kAlive, {});
      last_sent_ = Clock::now();
    }
    if (!peer_.exchange(kTick)) throw lost("the run was cut off on ");
  }
}

}  // namespace warpwatch::capture
