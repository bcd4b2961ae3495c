// The memory that `malloc` and `new` hand out in device code.
#pragma once

#include <cstdint>
#include <map>

namespace warpwatch::emulator {

class Heap {
 public:
  Heap(std::uint64_t base, std::uint64_t bytes) : free_{{base, bytes}} {}

  /// 0 if there is no room.
  std::uint64_t allocate(std::uint64_t bytes);
  /// False if the address is not one that is in use.
  bool free(std::uint64_t address);

 private:
  void merge_free_ranges();

  /// Sizes by address.
  std::map<std::uint64_t, std::uint64_t> free_, used_;
  /// Freed bytes are given out again as late as can be: the checker cannot see that `malloc` orders
  /// their new user after the old one.
  std::uint64_t next_ = 0;
};

}  // namespace warpwatch::emulator
