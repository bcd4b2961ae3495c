#include "capture/journal/reader.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

#include "base/files.hpp"
#include "capture/journal/crash.hpp"
#include "trace/codec.hpp"

namespace warpwatch::capture {
namespace {

template <typename T>
T& put(std::vector<T>& table, std::uint32_t id, std::string_view encoded) {
  constexpr std::uint32_t kLargestId = 1 << 24;
  if (id > kLargestId) {
    throw Error(Failure::kUnsupported, "the program made more calls than a trace can hold");
  }
  if (id >= table.size()) {
    table.resize(id + 1);
  }
  return table[id] = trace::decode<T>(encoded);
}

/// A child that was killed may have written a record but not yet the one that it refers to.
void mend_loose_ends(trace::Trace& trace) {
  const auto reach = [&](trace::CallId call) {
    if (call != trace::kNone && call >= trace.calls.size()) trace.calls.resize(call + 1);
  };
  std::erase_if(trace.operations, [&](const trace::Operation& operation) {
    return operation.call == trace::kNone ||
           (operation.launch != trace::kNone && operation.launch >= trace.launches.size());
  });
  for (const trace::Operation& operation : trace.operations) reach(operation.call);
  for (const trace::Stream& stream : trace.streams) reach(stream.created_by);
  for (const trace::Texture& texture : trace.textures) {
    reach(texture.created_by);
    reach(texture.destroyed_by);
  }
  for (const trace::Region& region : trace.regions) {
    reach(region.allocated_by);
    reach(region.freed_by);
  }
  for (trace::Launch& launch : trace.launches) {
    if (launch.call == trace::kNone) launch.call = trace.calls.size();
    reach(launch.call);
  }
}

}  // namespace

JournalReader::JournalReader(const std::filesystem::path& folder, trace::Trace& trace,
                             LineFinder find_line)
    : path_(folder / kJournalFile), trace_(trace), find_line_(std::move(find_line)) {
  write_file(folder / kSetupFile, trace::encode(trace));
  write_file(path_, "");
}

void JournalReader::catch_up() {
  const std::uint64_t size = std::filesystem::file_size(path_);
  if (size == position_) return;
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(position_));
  RecordHeader header{};
  std::string payload;
  while (size - position_ >= sizeof header &&
         file.read(reinterpret_cast<char*>(&header), sizeof header) &&
         header.bytes <= size - position_ - sizeof header) {
    payload.resize(header.bytes);
    file.read(payload.data(), static_cast<std::streamsize>(payload.size()));
    position_ += sizeof header + header.bytes;
    take(header, payload);
  }
}

void JournalReader::take(const RecordHeader& header, std::string_view payload) {
  ByteReader reader(payload);
  switch (header.kind) {
    case RecordKind::kDevice:
      put(trace_.devices, header.id, payload);
      break;
    case RecordKind::kCall: {
      const Line line = find_line_(reader.get_array<std::uint64_t>());
      put(trace_.calls, header.id, reader.get_text()).line = line;
      break;
    }
    case RecordKind::kRange: {
      const Line line = find_line_(reader.get_array<std::uint64_t>());
      put(trace_.ranges, header.id, reader.get_text()).line = line;
      break;
    }
    case RecordKind::kStream:
      put(trace_.streams, header.id, payload);
      break;
    case RecordKind::kRegion:
      put(trace_.regions, header.id, payload);
      break;
    case RecordKind::kOperation:
      put(trace_.operations, header.id, payload);
      break;
    case RecordKind::kLaunch:
      put(trace_.launches, header.id, payload);
      break;
    case RecordKind::kTexture:
      put(trace_.textures, header.id, payload);
      break;
    case RecordKind::kClockReading:
      trace_.clock_readings.push_back({find_line_(reader.get_array<std::uint64_t>()), header.id});
      break;
    case RecordKind::kBlock:
      trace_.blocks.push_back(trace::get_block(reader));
      break;
    case RecordKind::kProbeLog:
      probe_logs_.emplace_back(payload);
      break;
    case RecordKind::kCallsLeftOut:
      trace_.left_out.host_calls = reader.get<std::uint64_t>();
      break;
    case RecordKind::kDeviceFault:
      trace_.outcome.device_fault = payload;
      break;
    case RecordKind::kRefusal: {
      const Line caller = find_line_(reader.get_array<std::uint64_t>());
      const Line line = header.id != 0 ? std::bit_cast<Line>(header.id) : caller;
      refusal_ = trace_.source.spell(line.file() < trace_.source.files.size() ? line : 0) + ": " +
                 std::string(reader.get_text());
      break;
    }
    case RecordKind::kTally:
      trace_.checked = trace::decode<trace::Tally>(payload);
      break;
    case RecordKind::kScreening:
      trace_.screening = trace::decode<trace::Screening>(payload);
      break;
    case RecordKind::kObserved: {
      const CallStack stack = reader.get_array<std::uint64_t>();
      auto& finding =
          trace_.observed.emplace_back(trace::decode<trace::Finding>(reader.get_text()));
      if (!stack.empty()) finding.witnesses.at(0).line = find_line_(stack);
      break;
    }
    case RecordKind::kCrash: {
      const auto crash = reader.get<CrashRecord>();
      trace_.observed.emplace_back(finding_of(crash, trace_.regions)).witnesses[0].line =
          find_line_({crash.stack.begin(), std::ranges::find(crash.stack, 0U)});
      break;
    }
    case RecordKind::kProgress:
      progress_ = std::bit_cast<double>(reader.get<std::uint64_t>());
      break;
  }
}

void JournalReader::finish() {
  catch_up();
  if (!refusal_.empty()) throw Error(Failure::kUnsupported, refusal_);
  mend_loose_ends(trace_);
  // The emulator learns a block's SM only after it has written the block's log.
  for (trace::BlockLog& block : trace_.blocks) {
    if (block.launch >= trace_.launches.size()) continue;
    const std::vector<trace::BlockSpan>& spans = trace_.launches[block.launch].spans;
    if (block.block < spans.size()) block.sm = spans[block.block].sm;
  }
  std::ranges::stable_sort(trace_.operations, {}, &trace::Operation::call);
}

}  // namespace warpwatch::capture
