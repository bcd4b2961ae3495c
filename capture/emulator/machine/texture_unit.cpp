// The unit blends in fixed point. NVIDIA does not document its widths; they were measured.
#include "capture/emulator/machine/texture_unit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace warpwatch::emulator {
namespace {

using trace::Scalar;
using trace::Texture;

constexpr int kNoExponent = -1000;

/// Of the channel's type, extended to 32 bits.
std::int32_t integer_in(const Texture& texture, const Texel& stored, int channel) {
  const int bits = 8 * texture.channel_bytes, first = channel * bits;
  const std::uint32_t high = stored[first / 32] >> first % 32 << (32 - bits);
  return texture.scalar == Scalar::kSigned ? static_cast<std::int32_t>(high) >> (32 - bits)
                                           : static_cast<std::int32_t>(high >> (32 - bits));
}

float real_in(const Texture& texture, const Texel& stored, int channel) {
  if (texture.channel_bytes == 4) return std::bit_cast<float>(stored[channel]);
  return std::bit_cast<_Float16>(static_cast<std::uint16_t>(integer_in(texture, stored, channel)));
}

std::int32_t largest_of(const Texture& texture) {
  return (1 << (8 * texture.channel_bytes - (texture.scalar == Scalar::kSigned ? 1 : 0))) - 1;
}

float fraction(std::int32_t value, std::int32_t largest) {
  return static_cast<float>(std::max(value, -largest)) / static_cast<float>(largest);
}

/// The result has 16 bits, whatever the channel has.
float blend_fractions(const Texture& texture, const trace::Taps& taps,
                      const std::array<Texel, 8>& stored, int channel) {
  std::int32_t sum = 0;
  for (std::size_t nth = 0; nth < taps.count; ++nth) {
    sum += static_cast<std::int32_t>(taps.taps[nth].weight) *
           integer_in(texture, stored[nth], channel);
  }
  const bool is_signed = texture.scalar == Scalar::kSigned;
  const std::int32_t wide = texture.channel_bytes == 2 ? (sum + 128) >> 8
                            : is_signed                ? sum + (((sum >> 4) * 257 + 1024) >> 11)
                                                       : sum + ((sum + 128) >> 8);
  return fraction(wide, is_signed ? 0x7fff : 0xffff);
}

/// 2 to a power that a double holds, without the cost of `ldexp`.
double power_of_two(int exponent) {
  return std::bit_cast<double>(std::uint64_t(exponent + 1023) << 52);
}

/// As `frexp` gives it.
int exponent_of(double value) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1022;
}

/// Each four texels are cut to four bits more than their largest has, and ties round away from 0.
float blend_reals(const Texture& texture, const trace::Taps& taps,
                  const std::array<Texel, 8>& stored, int channel) {
  const int precision = texture.channel_bytes == 4 ? 24 : 11;
  std::array<double, 2> sums{};
  int largest = kNoExponent;
  for (std::size_t first = 0; first < taps.count; first += 4) {
    std::array<double, 4> values{};
    int exponent = kNoExponent;
    for (std::size_t nth = 0; nth < 4; ++nth) {
      const float value = real_in(texture, stored[first + nth], channel);
      if (taps.taps[first + nth].weight == 0 || value == 0 ||
          std::fpclassify(value) == FP_SUBNORMAL) {
        continue;
      }
      values[nth] = value;
      if (std::isfinite(value)) exponent = std::max(exponent, exponent_of(value));
    }
    const double unit = power_of_two(std::max(exponent, -200) - precision - 4);
    for (std::size_t nth = 0; nth < 4; ++nth) {
      sums[first / 4] += std::trunc(values[nth] / unit) * unit * taps.taps[first + nth].weight /
                         trace::kWholeWeight;
    }
    largest = std::max(largest, exponent);
  }
  if (taps.count > 4 && largest != kNoExponent) {
    const double unit = power_of_two(((largest + 2) & ~3) + 1 - 39);
    for (double& sum : sums) sum = std::floor(sum / unit) * unit;
  }
  const double sum = sums[0] + sums[1];
  if (std::isnan(sum)) return std::bit_cast<float>(0x7fffffff);
  if (sum == 0 || std::isinf(sum)) return static_cast<float>(sum);
  const int exponent = precision == 11 ? std::max(exponent_of(sum), -13) : exponent_of(sum);
  const double unit = power_of_two(exponent - precision);
  return static_cast<float>(std::round(sum / unit) * unit);
}

std::uint32_t read_channel(const Texture& texture, const Texel& stored, int channel) {
  if (texture.scalar == Scalar::kFloat) {
    return std::bit_cast<std::uint32_t>(real_in(texture, stored, channel));
  }
  const std::int32_t value = integer_in(texture, stored, channel);
  return texture.reads_fractions
             ? std::bit_cast<std::uint32_t>(fraction(value, largest_of(texture)))
             : value;
}

}  // namespace

Texel store_border(const Texture& texture, const std::array<float, 4>& colour) {
  Texel stored{};
  for (int channel = 0; channel < texture.channels; ++channel) {
    auto bits = std::bit_cast<std::uint32_t>(colour[channel]);
    if (texture.scalar == Scalar::kFloat && texture.channel_bytes == 2) {
      bits = std::bit_cast<std::uint16_t>(static_cast<_Float16>(colour[channel]));
    } else if (texture.reads_fractions) {
      const float least = texture.scalar == Scalar::kSigned ? -1 : 0;
      bits = std::lround(std::clamp(colour[channel], least, 1.F) *
                         static_cast<float>(largest_of(texture)));
    }
    std::memcpy(reinterpret_cast<char*>(stored.data()) + channel * texture.channel_bytes, &bits,
                texture.channel_bytes);
  }
  return stored;
}

Texel filter(const Texture& texture, trace::Lookup lookup, const trace::Taps& taps,
             const std::array<Texel, 8>& stored, int gathered) {
  Texel result{};
  if (lookup == trace::Lookup::kGather) {
    const trace::Taps whole{{{{.weight = trace::kWholeWeight}}}, 1};
    for (int nth = 0; nth < 4 && gathered < texture.channels; ++nth) {
      result[nth] = texture.reads_fractions ? std::bit_cast<std::uint32_t>(blend_fractions(
                                                  texture, whole, {stored[nth]}, gathered))
                                            : read_channel(texture, stored[nth], gathered);
    }
    return result;
  }
  const auto blend = texture.scalar == Scalar::kFloat ? blend_reals : blend_fractions;
  for (int channel = 0; channel < texture.channels; ++channel) {
    result[channel] = taps.count == 1
                          ? read_channel(texture, stored[0], channel)
                          : std::bit_cast<std::uint32_t>(blend(texture, taps, stored, channel));
  }
  return result;
}

}  // namespace warpwatch::emulator
