#include "capture/journal/journal.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <span>

#include "base/files.hpp"
#include "trace/codec.hpp"

namespace warpwatch::capture {
namespace {

constexpr int kRefusedStatus = 2;

std::mutex write_mutex;

struct Executable {
  std::uint64_t bias = 0, end = 0;
  std::uint64_t begin = ~std::uint64_t{0};
};

Executable find_executable() {
  Executable found;
  // The first object that the loader reports is the executable.
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* result) {
        auto& executable = *static_cast<Executable*>(result);
        executable.bias = object->dlpi_addr;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD) continue;
          executable.begin = std::min(executable.begin, segment.p_vaddr);
          executable.end = std::max(executable.end, segment.p_vaddr + segment.p_memsz);
        }
        return 1;
      },
      &found);
  return found;
}

[[noreturn]] void give_up(const char* what) {
  std::fprintf(stderr, "warpwatch: cannot %s: %s\n", what, std::strerror(errno));
  _exit(kRefusedStatus);
}

void end_for_lack_of_room() {
  std::fflush(stdout);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, kNoRoomSignal);
  std::signal(kNoRoomSignal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(kNoRoomSignal);
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) {
      end_for_lack_of_room();
    }
    if (written < 0 && errno != EINTR) give_up("write the trace");
    if (written > 0) bytes.remove_prefix(written);
  }
}

template <Flat T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// For whoever holds `write_mutex`.
void append_record(int descriptor, RecordKind kind, std::uint32_t id, std::string_view payload) {
  write_all(descriptor, bytes_of(RecordHeader{kind, id, payload.size()}));
  write_all(descriptor, payload);
}

}  // namespace

std::size_t fill_call_stack(std::span<std::uint64_t, kMostFrames> stack, std::uint64_t faulted_at) {
  static const Executable executable = find_executable();
  std::array<void*, kMostFrames> frames{};
  std::size_t count = 0;
  for (void* frame : std::span(frames).first(backtrace(frames.data(), frames.size()))) {
    const auto absolute = reinterpret_cast<std::uint64_t>(frame);
    const std::uint64_t address = absolute - executable.bias + (absolute == faulted_at ? 1 : 0);
    if (address >= executable.begin && address < executable.end) stack[count++] = address;
  }
  return count;
}

CallStack current_call_stack(std::uint64_t faulted_at) {
  std::array<std::uint64_t, kMostFrames> stack{};
  return {stack.begin(), stack.begin() + fill_call_stack(stack, faulted_at)};
}

Journal::Journal() {
  const char* folder = std::getenv(kRunFolderVariable);
  folder_ = folder ? folder : "";
  descriptor_ = open((folder_ / kJournalFile).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor_ < 0) give_up("open the journal; only Warpwatch can start this program");
}

trace::Trace Journal::read_setup() const {
  return trace::decode<trace::Trace>(read_file(folder_ / kSetupFile));
}

void Journal::write_record(RecordKind kind, std::uint32_t id, std::string_view payload) const {
  const std::lock_guard lock(write_mutex);
  append_record(descriptor_, kind, id, payload);
}

void Journal::write_in_a_handler(RecordKind kind, std::string_view payload) const {
  std::unique_lock lock(write_mutex, std::defer_lock);
  for (int tries = 0; tries < 100 && !lock.try_lock(); ++tries) usleep(1000);
  if (lock) append_record(descriptor_, kind, 0, payload);
}

void Journal::write(const trace::Device& device, trace::DeviceId id) const {
  write_record(RecordKind::kDevice, id, trace::encode(device));
}

void Journal::write(trace::CallId id, const trace::HostCall& call, const CallStack& stack) const {
  ByteWriter writer;
  writer.put_array(stack);
  writer.put_text(trace::encode(call));
  write_record(RecordKind::kCall, id, writer.bytes());
}

void Journal::write(std::uint32_t id, const trace::NamedRange& range,
                    const CallStack& stack) const {
  ByteWriter writer;
  writer.put_array(stack);
  writer.put_text(trace::encode(range));
  write_record(RecordKind::kRange, id, writer.bytes());
}

void Journal::write(trace::StreamId id, const trace::Stream& stream) const {
  write_record(RecordKind::kStream, id, trace::encode(stream));
}

void Journal::write(trace::RegionId id, const trace::Region& region) const {
  write_record(RecordKind::kRegion, id, trace::encode(region));
}

void Journal::write(std::uint32_t id, const trace::Operation& operation) const {
  write_record(RecordKind::kOperation, id, trace::encode(operation));
}

void Journal::write(trace::LaunchId id, const trace::Launch& launch) const {
  write_record(RecordKind::kLaunch, id, trace::encode(launch));
}

void Journal::write(trace::TextureId id, const trace::Texture& texture) const {
  write_record(RecordKind::kTexture, id, trace::encode(texture));
}

void Journal::write(const trace::BlockLog& block) const {
  const std::lock_guard lock(write_mutex);
  // Fresh memory for each would cost more than the copy. Blocks are also written during exit.
  static ByteWriter& writer = *new ByteWriter;
  writer.clear();
  trace::put_block(writer, block);
  append_record(descriptor_, RecordKind::kBlock, 0, writer.bytes());
}

void Journal::write(const trace::Screening& screening) const {
  write_record(RecordKind::kScreening, 0, trace::encode(screening));
}

void Journal::write(const trace::Tally& checked) const {
  write_record(RecordKind::kTally, 0, trace::encode(checked));
}

void Journal::write(const trace::Finding& finding, const CallStack& stack) const {
  ByteWriter writer;
  writer.put_array(stack);
  writer.put_text(trace::encode(finding));
  write_record(RecordKind::kObserved, 0, writer.bytes());
}

void Journal::write_clock_reading(trace::CallId before, const CallStack& stack) const {
  ByteWriter writer;
  writer.put_array(stack);
  write_record(RecordKind::kClockReading, before, writer.bytes());
}

void Journal::write_calls_left_out(std::uint64_t count) const {
  write_record(RecordKind::kCallsLeftOut, 0, bytes_of(count));
}

void Journal::write_device_fault(std::string_view error_name) const {
  write_record(RecordKind::kDeviceFault, 0, error_name);
}

void Journal::write_progress(double fraction) const {
  write_record(RecordKind::kProgress, 0, bytes_of(std::bit_cast<std::uint64_t>(fraction)));
}

void Journal::refuse(std::string_view message, Line line) const {
  ByteWriter writer;
  writer.put_array(current_call_stack());
  writer.put_text(message);
  write_record(RecordKind::kRefusal, std::bit_cast<std::uint32_t>(line), writer.bytes());
  std::fflush(stdout);
  _exit(kRefusedStatus);
}

}  // namespace warpwatch::capture
