#include "trace/trace_file.hpp"

#include <zstd.h>

#include <array>
#include <memory>

#include "base/error.hpp"
#include "base/files.hpp"
#include "trace/codec.hpp"
#include "trace/flow.hpp"
#include "trace/validate.hpp"

namespace warpwatch::trace {
namespace {

// As in PNG, the high byte and the line ends betray a transfer in text mode.
constexpr std::string_view kMagic = "\x89WWT\r\n\x1a\n";
constexpr std::uint64_t kLargestContent = std::uint64_t{2} << 30;

using Tag = std::array<char, 4>;
constexpr Tag kTablesTag = {'T', 'A', 'B', 'L'};
constexpr Tag kBlockTag = {'B', 'L', 'O', 'K'};
constexpr Tag kFlowTag = {'F', 'L', 'O', 'W'};

std::string compress(std::string_view content, Compression compression) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel,
                         compression == Compression::kSmall ? 19 : 1);
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size());
  if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::string decompress(std::string_view frame) {
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN ||
      ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size()) {
    throw Error("it is cut short or has stray bytes");
  }
  if (size > kLargestContent) throw Error("it unpacks to more than 2 GiB");
  // At best, four bytes unpack to one block. Believing more would cost the memory first.
  if (size > frame.size() / 4 * ZSTD_BLOCKSIZE_MAX) throw Error("it lies about its size");
  std::string content(size, '\0');
  if (ZSTD_decompress(content.data(), content.size(), frame.data(), frame.size()) != size) {
    throw Error("its checksum does not match");
  }
  return content;
}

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

void write_trace(const std::filesystem::path& path, const Trace& trace, Compression compression) {
  write_file(path, serialise(trace, compression));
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
