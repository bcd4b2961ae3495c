// What is known of each of a library's handles.
#pragma once

#include <map>
#include <mutex>

namespace warpwatch::libraries {

template <typename State>
class HandleTable {
 public:
  static void add(const void* handle) {
    const std::lock_guard lock(mutex_);
    states()[handle] = {};
  }

  static void remove(const void* handle) {
    const std::lock_guard lock(mutex_);
    states().erase(handle);
  }

  /// Null for one that was never made, or is destroyed.
  static State* find(const void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = states().find(handle);
    return found == states().end() ? nullptr : &found->second;
  }

 private:
  /// Never destroyed, since the program's own destructors may still call.
  static std::map<const void*, State>& states() {
    static auto& states = *new std::map<const void*, State>;
    return states;
  }

  static inline std::mutex mutex_;
};

}  // namespace warpwatch::libraries
