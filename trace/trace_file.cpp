#include "trace/trace_file.hpp"

#include <array>
#include <memory>

#include "base/error.hpp"
#include "trace/codec.hpp"
#include "trace/flow.hpp"
#include "trace/validate.hpp"

namespace warpwatch::trace {
namespace {

// As in PNG, the high byte and the line ends betray a transfer in text mode.
constexpr std::string_view kMagic = "\x89WWT\r\n\x1a\n";

using Tag = std::array<char, 4>;
constexpr Tag kTablesTag = {'T', 'A', 'B', 'L'};
constexpr Tag kBlockTag = {'B', 'L', 'O', 'K'};
constexpr Tag kFlowTag = {'F', 'L', 'O', 'W'};

Trace parse_chunks(std::string_view content, std::uint32_t version) {
  ByteReader chunks(content);
  if (chunks.get<Tag>() != kTablesTag) throw Error("its tables are missing");
  Trace trace = decode_tables(chunks.get_text(), version);
  while (chunks.remaining() > 0) {
    const auto tag = chunks.get<Tag>();
    ByteReader chunk(chunks.get_text());
    if (tag == kBlockTag) trace.blocks.push_back(get_block(chunk));
    if (tag == kFlowTag) trace.flows.push_back(std::make_shared<const Flow>(get_flow(chunk)));
  }
  return trace;
}

}  // namespace

std::string serialise(const Trace& trace, Compression compression) {
  ByteWriter chunks;
  chunks.put(kTablesTag);
  chunks.put_text(encode(trace));
  for (const BlockLog& block : trace.blocks) {
    ByteWriter chunk;
    put_block(chunk, block);
    chunks.put(kBlockTag);
    chunks.put_text(chunk.bytes());
  }
  for (const auto& flow : trace.flows) {
    ByteWriter chunk;
    put_flow(chunk, *flow);
    chunks.put(kFlowTag);
    chunks.put_text(chunk.bytes());
  }
  ByteWriter version;
  version.put(kFormatVersion);
  return std::string(kMagic) + version.bytes() + compress(chunks.bytes(), compression);
}

Trace deserialise(std::string_view bytes) {
  constexpr std::size_t kHeaderSize = kMagic.size() + sizeof kFormatVersion;
  if (!bytes.starts_with(kMagic) || bytes.size() < kHeaderSize) {
    throw Error("it is not a Warpwatch trace");
  }
  const auto version = ByteReader(bytes.substr(kMagic.size())).get<std::uint32_t>();
  if (version > kFormatVersion) {
    throw Error("it has format version " + std::to_string(version) +
                ", which needs a newer Warpwatch");
  }
  try {
    if (version == 0) throw Error("it has no format version");
    Trace trace = parse_chunks(decompress(bytes.substr(kHeaderSize)), version);
    validate(trace);
    return trace;
  } catch (const Error& error) {
    throw Error(std::string("it is damaged: ") + error.what());
  }
}

Trace read_trace(const std::filesystem::path& path, const Resources& resources) {
  const std::string bytes = resources.read(path, kLargestContent);
  try {
    return deserialise(bytes);
  } catch (const Error& error) {
    throw Error(Failure::kFile, "cannot open '" + path.string() + "': " + error.what());
  }
}

}  // namespace warpwatch::trace
