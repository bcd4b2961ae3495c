// The probe of a fetch from a texture, and of a surface's load or store.
#include "capture/gpu/record_writer.hpp"
#include "trace/ptx/images.hpp"

namespace warpwatch::gpu {
namespace {

class ImageProber : RecordWriter {
 public:
  explicit ImageProber(const ProbedInstruction& probed) : RecordWriter(probed) {}

  Probe probe(const ptx::ImageAccess& access) && {
    tag(before_, probed_.own);
    pack(before_, copy(before_, *access.handle, ptx::Type::kB64, 0), 0, 4, kPayloadWord * 4);
    for (std::uint32_t nth = 0; nth < kCoordinateWords; ++nth) {
      if (nth < access.coordinates.size()) {
        capture_word(before_, access.coordinates[nth], kPayloadWord + 1 + nth);
      } else {
        before_("mov.b32 ", word(kPayloadWord + 1 + nth), ", 0");
      }
    }
    PtxText& emit = site_.kind == trace::SiteKind::kStore ? before_ : after_;
    const ptx::Type type = instruction_.types[0];
    const std::uint32_t bytes = ptx::size_of(type);
    std::uint32_t offset = (kPayloadWord + 1 + kCoordinateWords) * 4;
    for (const ptx::Operand& value : access.values) {
      pack(emit, copy(emit, value, type, 0), 0, bytes, offset);
      offset += bytes;
    }
    write_record(after_, site_, (offset + 3) / 4);
    return finish();
  }
};

}  // namespace

Probe probe_image_access(const ProbedInstruction& probed) {
  return ImageProber(probed).probe(ptx::image_access(probed.instruction).value());
}

}  // namespace warpwatch::gpu
