#include "capture/emulator/lockstep/address_pattern.hpp"

#include <algorithm>
#include <cstring>

#include "capture/emulator/machine/lane_masks.hpp"
#include "capture/emulator/machine/vectors.hpp"

namespace warpwatch::emulator {

template <std::uint32_t kBytes>
struct AddressPattern::Moves {
  static constexpr int kWords = (kBytes + 3) / 4;
  using Piece = std::conditional_t<kBytes == 1, std::uint8_t,
                                   std::conditional_t<kBytes == 2, std::uint16_t, std::uint32_t>>;

  /// Each run of `kRun` lanes reads cells that lie `kStep` bytes apart, from its start.
  template <int kRun, std::uint32_t kStep, typename Start>
  static void load_warp(Start start_of, const std::uint8_t* first,
                        const std::array<Register*, kWords>& to) {
#pragma GCC unroll 4
    for (int run = 0; run < kWarpSize / kRun; ++run) {
      const std::uint8_t* const cells = first + start_of(run);
      std::array<Piece, kRun * kWords> pieces;
      std::memcpy(pieces.data(), cells, kStep == 0 ? kBytes : sizeof pieces);
      for (int word = 0; word < kWords; ++word) {
        std::uint32_t* const lanes = &(*to[word])[run * kRun];
        for (int nth = 0; nth < kRun; ++nth) lanes[nth] = pieces[(kStep ? nth * kWords : 0) + word];
      }
    }
  }

  template <int kRun, std::uint32_t kStep>
  static void load(const AddressPattern& pattern, const std::uint8_t* first,
                   const Destination& destination) {
    const ThreadSet& threads = pattern.threads_;
    const std::size_t step = destination.step;
    std::array<Register*, kWords> to;
    for (int word = 0; word < kWords; ++word) {
      to[word] = destination.words[word] + threads.first_warp() * step;
    }
    const auto next_warp = [&] {
      for (Register*& words : to) words += step;
    };
    const std::int32_t* starts = pattern.starts_.data();
    for (const std::int32_t* const end = starts + pattern.starts_.size(); starts != end;
         starts += kWarpSize / kRun, next_warp()) {
      load_warp<kRun, kStep>([&](int run) { return starts[run]; }, first, to);
    }
    if (!pattern.starts_.empty()) return;
    for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp();
         ++warp, next_warp()) {
      if (threads[warp] == trace::kAllLanes) {
        load_warp<kRun, kStep>([&](int run) { return pattern.offset(warp, run * kRun); }, first,
                               to);
      } else if (threads[warp] != 0) {
        load_warp<1, 0>([&](int lane) { return pattern.offset(warp, lane); }, first, to);
      }
    }
  }

  template <int kRun>
  static void store(const AddressPattern& pattern, PendingWrites* held, const Extent& extent,
                    std::uint64_t first, const Source& from) {
    const ThreadSet& threads = pattern.threads_;
    for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
      std::array<Piece, kWarpSize * kWords> pieces;
      for (int lane = 0; lane < kWarpSize; ++lane) {
        for (int word = 0; word < kWords; ++word) {
          pieces[lane * kWords + word] = from[word][warp][lane];
        }
      }
      const auto put = [&](int lane, std::uint32_t bytes) {
        const std::uint64_t offset = first + pattern.offset(warp, lane);
        if (held) return held->write(extent, offset, &pieces[lane * kWords], bytes);
        std::memcpy(extent.data + offset, &pieces[lane * kWords], bytes);
      };
      if (threads[warp] == trace::kAllLanes) {
        for (int lane = 0; lane < kWarpSize; lane += kRun) put(lane, kRun * kBytes);
      } else {
        for (LaneMask left = threads[warp]; left != 0;) {
          const int lane = trace::first_lane(left);
          int end = lane + 1;
          while (end < kWarpSize && trace::has_lane(left, end) &&
                 pattern.offset(warp, end) ==
                     pattern.offset(warp, end - 1) + std::int64_t{kBytes}) {
            ++end;
          }
          end == lane + 1 ? put(lane, kBytes) : put(lane, (end - lane) * kBytes);
          left &= ~std::uint64_t{0} << end;
        }
      }
    }
  }

  template <int kRun = kWarpSize>
  static void choose(AddressPattern& pattern) {
    if constexpr (kRun < 8) {
      pattern.load_ = widely_vectorised<load<1, 0>>();
    } else if (pattern.has_runs(kRun, kBytes)) {
      pattern.run_ = kRun;
      pattern.note_starts(kRun);
      pattern.load_ = widely_vectorised<load<kRun, kBytes>>();
      pattern.store_ = widely_vectorised<store<kRun>>();
    } else if (pattern.has_runs(kRun, 0)) {
      pattern.note_starts(kRun);
      pattern.load_ = widely_vectorised<load<kRun, 0>>();
    } else {
      choose<kRun / 2>(pattern);
    }
  }
};

template <std::uint32_t kBytes>
void AddressPattern::choose_moves() {
  if constexpr (kBytes > 1) {
    if (width_ != kBytes) return choose_moves<kBytes / 2>();
  }
  run_ = 1;
  starts_.clear();
  store_ = Moves<kBytes>::template store<1>;
  Moves<kBytes>::choose(*this);
}

void AddressPattern::note_starts(int lanes) {
  for (std::uint32_t warp = threads_.first_warp(); warp < threads_.end_warp(); ++warp) {
    if (threads_[warp] != trace::kAllLanes) return starts_.clear();
    for (int lane = 0; lane < kWarpSize; lane += lanes) starts_.push_back(offset(warp, lane));
  }
}

bool AddressPattern::has_runs(int lanes, std::uint32_t step) const {
  for (std::uint32_t warp = threads_.first_warp(); warp < threads_.end_warp(); ++warp) {
    if (threads_[warp] != trace::kAllLanes) continue;
    const Register& offsets = shape_.offsets[warp - threads_.first_warp()];
    std::uint32_t differences = 0;
    for (int start = 0; start < kWarpSize; start += lanes) {
      for (int nth = 0; nth < lanes; ++nth) {
        differences |= offsets[start + nth] ^ (offsets[start] + nth * step);
      }
    }
    if (differences != 0) return false;
  }
  return true;
}

void AddressPattern::lay_out(Column addresses, const ThreadSet& threads, std::uint32_t width) {
  threads_ = threads;
  width_ = width;
  addresses.advance(threads.first_warp());
  const std::uint32_t first = (*addresses.at)[trace::first_lane(threads[threads.first_warp()])];
  shape_.offsets.resize(threads.end_warp() - threads.first_warp());
  std::uint32_t all_bits = 0;
  for (std::uint32_t nth = 0; nth < shape_.offsets.size(); ++nth, addresses.advance()) {
    const Register active = mask_words_of(threads[threads.first_warp() + nth]);
    Register& offsets = shape_.offsets[nth];
#pragma GCC ivdep
    for (int lane = 0; lane < kWarpSize; ++lane) {
      all_bits |= offsets[lane] = ((*addresses.at)[lane] - first) & active[lane];
    }
  }
  is_aligned_ = all_bits % width == 0;
  measure(shape_);
  choose_moves();
}

[[gnu::noinline]] void AddressPattern::load(PendingWrites& held, const Extent& extent,
                                            std::uint64_t first, const Destination& to) const {
  std::array<std::uint8_t, 8192> span;
  if (const std::uint64_t bytes = std::int64_t{shape_.highest} - shape_.lowest + width_;
      bytes <= span.size()) {
    held.read(extent, first + shape_.lowest, span.data(), bytes);
    return load(span.data() - shape_.lowest, to);
  }
  for (std::uint32_t warp = threads_.first_warp(); warp < threads_.end_warp(); ++warp) {
    const int run = threads_[warp] == trace::kAllLanes ? run_ : 1;
    std::array<std::uint8_t, kWarpSize * kMostWords * 4> cells{};
    for (int lane = 0; lane < kWarpSize; lane += run) {
      held.read(extent, first + offset(warp, lane), &cells[lane * width_], run * width_);
    }
    for (std::uint32_t word = 0; 4 * word < width_; ++word) {
      const std::uint32_t kept = width_ < 4 ? (1U << 8 * width_) - 1 : ~0U;
      Register& lanes = to.words[word][warp * to.step];
      for (int lane = 0; lane < kWarpSize; ++lane) {
        std::memcpy(&lanes[lane], &cells[lane * width_ + 4 * word], 4);
        lanes[lane] &= kept;
      }
    }
  }
}

}  // namespace warpwatch::emulator
