#include "capture/remote/messages.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "capture/build/diagnostics.hpp"
#include "trace/codec.hpp"
#include "trace/compression.hpp"

namespace warpwatch::capture {
namespace {

constexpr std::size_t kHeaderBytes = sizeof(Topic) + sizeof(std::uint64_t);
constexpr std::uint32_t kMillion = 1'000'000;

enum class Thrown : std::uint8_t { kError, kCancelled, kCompileError, kNoMain };

void put_digests(ByteWriter& writer, const std::map<std::string, std::string>& digests) {
  writer.put<std::uint64_t>(digests.size());
  for (const auto& [path, digest] : digests) {
    writer.put_text(path);
    writer.put_text(digest);
  }
}

std::map<std::string, std::string> get_digests(ByteReader& reader) {
  std::map<std::string, std::string> digests;
  for (auto left = reader.get<std::uint64_t>(); left > 0; --left) {
    const std::string path(reader.get_text());
    digests[path] = reader.get_text();
  }
  return digests;
}

}  // namespace

/// It ends in a newline, for which Slurm waits before it passes output on.
std::string encode_message(Topic topic, std::string_view content) {
  ByteWriter writer;
  writer.put(topic);
  writer.put_text(content);
  writer.put('\n');
  return writer.bytes();
}

std::optional<Message> take_message(std::string& bytes) {
  if (bytes.size() < kHeaderBytes) return {};
  ByteReader header(bytes);
  const auto topic = header.get<Topic>();
  const auto size = header.get<std::uint64_t>();
  if (topic > Topic::kFailure || size > trace::kLargestContent) {
    throw Error("something else has written into the connection");
  }
  if (header.remaining() <= size) return {};
  Message message{topic, bytes.substr(kHeaderBytes, size)};
  bytes.erase(0, kHeaderBytes + size + 1);
  return message;
}

std::string encode_order(const Order& order) {
  const Request& request = order.request;
  ByteWriter writer;
  writer.put_text(
      trace::encode(trace::Trace{request.source, request.options, {{.kind = request.device}}}));
  writer.put<std::int64_t>(std::chrono::ceil<std::chrono::milliseconds>(request.timeout).count());
  for (const std::string& text : {request.input, order.folder, order.inquiry}) {
    writer.put_text(text);
  }
  put_digests(writer, order.binaries);
  put_digests(writer, order.inputs);
  for (const std::filesystem::path& folder : request.include_folders) {
    writer.put_text(folder.string());
  }
  return writer.bytes();
}

Order decode_order(std::string_view bytes) {
  ByteReader reader(bytes);
  const auto setup = trace::decode<trace::Trace>(reader.get_text());
  if (setup.devices.empty() || setup.source.files.empty()) throw Error("the order is empty");
  Order order;
  Request& request = order.request = {setup.source, {}, setup.options, setup.device().kind};
  request.timeout = std::chrono::milliseconds(reader.get<std::int64_t>());
  for (std::string* text : {&request.input, &order.folder, &order.inquiry}) {
    *text = reader.get_text();
  }
  order.binaries = get_digests(reader);
  order.inputs = get_digests(reader);
  while (reader.remaining() > 0) request.include_folders.emplace_back(reader.get_text());
  return order;
}

std::string encode_progress(const Progress& progress) {
  ByteWriter writer;
  writer.put(progress.phase);
  writer.put(progress.seconds_left);
  if (progress.fraction) writer.put(static_cast<std::uint32_t>(*progress.fraction * kMillion));
  return writer.bytes();
}

Progress decode_progress(std::string_view bytes) {
  ByteReader reader(bytes);
  Progress progress{
      std::min(reader.get<Phase>(), Phase::kReading), {}, reader.get<std::uint32_t>()};
  if (reader.remaining() > 0) {
    progress.fraction = std::min(reader.get<std::uint32_t>(), kMillion) / double{kMillion};
  }
  return progress;
}

std::string encode_failure() {
  ByteWriter writer;
  const auto put = [&](Thrown type, Failure failure, const std::exception& error) {
    writer.put(type);
    writer.put(failure);
    writer.put_text(error.what());
  };
  try {
    throw;
  } catch (const Cancelled& error) {
    put(Thrown::kCancelled, error.failure(), error);
  } catch (const NoMain& error) {
    put(Thrown::kNoMain, error.failure(), error);
  } catch (const CompileError& error) {
    put(Thrown::kCompileError, error.failure(), error);
  } catch (const Error& error) {
    put(Thrown::kError, error.failure(), error);
  } catch (const std::exception& error) {
    put(Thrown::kError, Failure::kSystem, error);
  }
  return writer.bytes();
}

void throw_failure(std::string_view bytes, const std::string& machine) {
  ByteReader reader(bytes);
  const auto type = reader.get<Thrown>();
  const Failure failure = std::min(reader.get<Failure>(), Failure::kSystem);
  const std::string message(reader.get_text());
  if (type == Thrown::kCancelled) throw Cancelled();
  if (type == Thrown::kNoMain) throw NoMain(message);
  if (type == Thrown::kCompileError) throw CompileError(message);
  throw Error(failure, failure >= Failure::kFile ? "on " + machine + ": " + message : message);
}

}  // namespace warpwatch::capture
