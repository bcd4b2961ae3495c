// The functions that the driver supplies to device code: printf, assert, malloc and free.
#include <bit>
#include <cstdio>
#include <string>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_call.hpp"
#include "capture/emulator/instructions/lane_memory.hpp"

namespace warpwatch::emulator {
namespace {

using U64 = std::uint64_t;

template <typename... Values>
std::string formatted(const std::string& format, Values... values) {
  std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), values...), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, format.c_str(), values...);
  return text;
}

/// Formats with the host's printf, one conversion at a time.
class Printer {
 public:
  explicit Printer(const LaneCall& call) : call_(call), next_(call.argument(1)) {}

  std::string print(std::string_view format) {
    std::string text;
    for (std::size_t start; (start = format.find('%')) != std::string_view::npos;) {
      const std::size_t end = format.find_first_not_of("-+ #0123456789.*hlzjt", start + 1);
      if (end == std::string_view::npos) break;
      text += format.substr(0, start);
      text += convert(format.substr(start, end - start), format[end]);
      format.remove_prefix(end + 1);
    }
    return text += format;
  }

  int arguments_taken() const { return taken_; }

 private:
  U64 take(std::uint32_t bytes) {
    ++taken_;
    next_ = (next_ + bytes - 1) / bytes * bytes + bytes;
    return call_.memory.number(next_ - bytes, bytes);
  }

  std::string convert(std::string_view written, char conversion) {
    std::string flags;
    bool is_long = false;
    for (const char c : written) {
      if (c == '*') {
        flags += std::to_string(static_cast<int>(take(4)));
      } else if (std::string_view("lzjt").find(c) != std::string_view::npos) {
        is_long = true;
      } else {
        flags += c;
      }
    }
    const auto is_one_of = [&](std::string_view set) { return set.find(conversion) != set.npos; };
    if (is_one_of("diouxX") && is_long) return formatted(flags + 'l' + conversion, take(8));
    if (is_one_of("diouxXc")) return formatted(flags + conversion, static_cast<int>(take(4)));
    if (is_one_of("aAeEfFgG")) return formatted(flags + conversion, std::bit_cast<double>(take(8)));
    if (conversion == 'p') return formatted(flags + 'p', reinterpret_cast<void*>(take(8)));
    if (conversion == 's') {
      const U64 address = take(8);
      return formatted(flags + 's', address == 0 ? "(null)" : call_.text_at(address).c_str());
    }
    return conversion == '%' ? "%" : std::string(written) + conversion;
  }

  const LaneCall& call_;
  U64 next_;
  int taken_ = 0;
};

const Op* print(Warp& warp, const Op& op) {
  constexpr Cycles kPrintCycles = 2000;
  for (const int lane : Lanes{warp.mask()}) {
    const LaneCall call(warp, op, lane);
    Printer printer(call);
    warp.block().side_effects().standard_output += printer.print(call.text_at(call.argument(0)));
    call.give(call.argument(0) == 0 ? -1 : printer.arguments_taken());
  }
  warp.clock += kPrintCycles;
  return &op + 1;
}

const Op* fail_assertion(Warp& warp, const Op& op) {
  Block& block = warp.block();
  const trace::Dim3 at = block.launch().grid.coordinates(block.placement().index);
  for (const int lane : Lanes{warp.mask()}) {
    const LaneCall call(warp, op, lane);
    const trace::Dim3 thread = block.launch().block.coordinates(warp.index() * kWarpSize + lane);
    block.side_effects().standard_error +=
        formatted("%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                  call.text_at(call.argument(1)).c_str(), static_cast<unsigned>(call.argument(2)),
                  call.text_at(call.argument(3)).c_str(), at.x, at.y, at.z, thread.x, thread.y,
                  thread.z, call.text_at(call.argument(0)).c_str());
  }
  return block.abort_lanes(warp, op, Fault::kAssert);
}

const Op* allocate(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    const LaneCall call(warp, op, lane);
    call.give(warp.block().launch().heap->allocate(call.argument(0)));
  }
  return &op + 1;
}

const Op* deallocate(Warp& warp, const Op& op) {
  for (const int lane : Lanes{warp.mask()}) {
    const U64 address = LaneCall(warp, op, lane).argument(0);
    if (address != 0 && !warp.block().launch().heap->free(address)) {
      return warp.block().abort_lanes(warp, op, Fault::kTrap);
    }
  }
  return &op + 1;
}

}  // namespace

Handler built_in_function(Decoder& decoder, std::string_view name) {
  if (name == "vprintf") {
    decoder.program().prints = true;
    return print;
  }
  if (name == "__assertfail") return fail_assertion;
  if (name != "malloc" && name != "free") throw Unsupported{std::string(name)};
  decoder.program().blocks_interact = decoder.program().uses_heap = true;
  return name == "malloc" ? allocate : deallocate;
}

}  // namespace warpwatch::emulator
