#include "trace/compression.hpp"

#include <zstd.h>

#include <memory>

#include "base/error.hpp"

namespace warpwatch::trace {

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

}  // namespace warpwatch::trace
