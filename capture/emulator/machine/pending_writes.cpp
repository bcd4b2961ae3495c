#include "capture/emulator/machine/pending_writes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

namespace warpwatch::emulator {
namespace {

constexpr std::uint64_t kWholeLine = ~std::uint64_t{0};

std::uint64_t byte_mask(std::uint32_t first, std::uint32_t count) {
  return kWholeLine >> (64 - count) << first;
}

/// Copies the runs of bytes whose bits are set.
void copy_marked(std::uint8_t* to, const std::uint8_t* from, std::uint64_t marks) {
  while (marks != 0) {
    const int first = std::countr_zero(marks), count = std::countr_one(marks >> first);
    std::memcpy(to + first, from + first, count);
    marks &= ~byte_mask(first, count);
  }
}

}  // namespace

std::uint32_t& PendingWrites::bucket_of(const std::uint8_t* home) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  for (std::size_t at = reinterpret_cast<std::uint64_t>(home) * kGoldenRatio >> 32;; ++at) {
    std::uint32_t& bucket = buckets_[at & (buckets_.size() - 1)];
    if (bucket == 0 || lines_[bucket - 1].home == home) return bucket;
  }
}

PendingWrites::CacheLine* PendingWrites::find(const std::uint8_t* home) {
  if (latest_ == 0 || lines_[latest_ - 1].home != home) latest_ = bucket_of(home);
  return latest_ == 0 ? nullptr : &lines_[latest_ - 1];
}

PendingWrites::CacheLine& PendingWrites::add(std::uint8_t* home) {
  if (2 * lines_.size() >= buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), 0);
    for (std::uint32_t at = 0; at < lines_.size(); ++at) bucket_of(lines_[at].home) = at + 1;
  }
  lines_.push_back({.home = home});
  latest_ = bucket_of(home) = lines_.size();
  return lines_.back();
}

void PendingWrites::write(const Extent& extent, std::uint64_t offset, const void* from,
                          std::uint32_t bytes) {
  regions_ |= std::uint64_t{1} << extent.region % 64;
  const auto* const first = static_cast<const std::uint8_t*>(from);
  Array* array = find(extent);
  if (!array) {
    arrays_.resize(std::max(arrays_.size(), ++arrays_used_));
    array = &arrays_[arrays_used_ - 1];
    array->data = extent.data;
    array->begin = array->end = offset;
  }
  if (offset < array->end) {
    const auto stretch = std::ranges::upper_bound(array->stretches, offset, {}, &Stretch::end);
    if (lines_.empty() && stretch->offset <= offset && offset + bytes <= stretch->end()) {
      std::memcpy(&array->bytes[stretch->at + (offset - stretch->offset)], from, bytes);
      return;
    }
    write_lines(extent, offset, first, bytes);
  } else {
    std::vector<Stretch>& stretches = array->stretches;
    if (stretches.empty() || stretches.back().end() != offset) {
      stretches.push_back({offset, 0, array->bytes.size()});
    }
    stretches.back().bytes += bytes;
    array->bytes.insert(array->bytes.end(), first, first + bytes);
  }
  array->begin = std::min(array->begin, offset);
  array->end = std::max(array->end, offset + bytes);
}

void PendingWrites::write_lines(const Extent& extent, std::uint64_t offset,
                                const std::uint8_t* from, std::uint32_t bytes) {
  for (std::uint32_t done = 0; done < bytes;) {
    const std::uint32_t first = (offset + done) % kLineBytes;
    const std::uint32_t count = std::min(bytes - done, kLineBytes - first);
    std::uint8_t* const home = extent.data + offset + done - first;
    CacheLine* line = find(home);
    if (!line) line = &add(home);
    std::memcpy(&line->bytes[first], from + done, count);
    line->written |= byte_mask(first, count);
    done += count;
  }
}

void PendingWrites::read(const Extent& extent, std::uint64_t offset, void* to,
                         std::uint32_t bytes) {
  std::memcpy(to, extent.data + offset, bytes);
  lay_over(extent, offset, to, bytes);
}

void PendingWrites::lay_over(const Extent& extent, std::uint64_t offset, void* to,
                             std::uint32_t bytes) {
  const Array* const array = find(extent);
  const std::uint64_t end = offset + bytes;
  if (!array || offset >= array->end) return;
  for (auto stretch = std::ranges::upper_bound(array->stretches, offset, {}, &Stretch::end);
       stretch != array->stretches.end() && stretch->offset < end; ++stretch) {
    const std::uint64_t begin = std::max(offset, stretch->offset);
    std::memcpy(static_cast<std::uint8_t*>(to) + (begin - offset),
                &array->bytes[stretch->at + (begin - stretch->offset)],
                std::min(end, stretch->end()) - begin);
  }
  for (std::uint32_t done = 0; done < bytes && !lines_.empty();) {
    const std::uint32_t first = (offset + done) % kLineBytes;
    const std::uint32_t count = std::min(bytes - done, kLineBytes - first);
    if (const CacheLine* line = find(extent.data + offset + done - first)) {
      copy_marked(static_cast<std::uint8_t*>(to) + done, &line->bytes[first],
                  line->written >> first & byte_mask(0, count));
    }
    done += count;
  }
}

void PendingWrites::apply() {
  for (const Array& array : std::span(arrays_).first(arrays_used_)) {
    for (const Stretch& stretch : array.stretches) {
      std::memcpy(array.data + stretch.offset, &array.bytes[stretch.at], stretch.bytes);
    }
  }
  for (const CacheLine& line : lines_) {
    if (line.written == kWholeLine) {
      std::memcpy(line.home, line.bytes.data(), kLineBytes);
    } else {
      copy_marked(line.home, line.bytes.data(), line.written);
    }
  }
  forget();
}

void PendingWrites::forget() {
  for (Array& array : std::span(arrays_).first(std::exchange(arrays_used_, 0))) {
    array.stretches.clear();
    array.bytes.clear();
  }
  regions_ = 0;
  if (lines_.empty()) return;
  lines_.clear();
  std::ranges::fill(buckets_, 0);
  latest_ = 0;
}

}  // namespace warpwatch::emulator
