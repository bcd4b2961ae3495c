// Catches the host touching pinned or managed memory that queued work still owns.
//
// Owned pages are protected. The fault tells where the host was; the page is then opened for one
// instruction. A host that keeps reading one address is waiting for the work, which is let run.
#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "capture/emulator/machine/memory.hpp"
#include "capture/emulator/runtime/work_queue.hpp"
#include "capture/journal/journal.hpp"

namespace warpwatch::emulator {

/// Bytes that a piece of work may use: `rows` runs of `bytes`, a pitch apart.
struct Claim {
  const Allocation* allocation = nullptr;
  std::uint64_t address = 0, bytes = 0;
  bool may_write = false;
  std::uint64_t rows = 1, pitch = 0;

  std::uint64_t end() const { return address + (rows - 1) * pitch + bytes; }
  bool holds(std::uint64_t at) const {
    return at >= address && at < end() && (rows == 1 || (at - address) % pitch < bytes);
  }
};

/// An access of the host to claimed bytes.
struct Touch {
  std::uint64_t address = 0;
  trace::Address name;
  bool is_write = false;
  bool work_may_write = false;
  const capture::CallStack* stack = nullptr;
};

class HostGuard {
 public:
  /// A fault is handled under `mutex`. `finish` runs work for which the host spins.
  HostGuard(std::recursive_mutex& mutex, std::function<void(const WorkHandle&)> finish);

  void claim(const WorkHandle& work, const std::vector<Claim>& claims, trace::CallId copier);
  bool is_claimed(const Allocation& allocation) const;
  /// The touches of a work's claims since this was last asked.
  std::vector<Touch> take_touches(const Work& work);
  std::map<trace::CallId, std::vector<Touch>> take_touches_of_copies();

  /// Opens all pages, for work to run.
  void lift();
  /// Protects again what is still owned.
  void restore();

 private:
  struct Owner {
    WorkHandle work;
    std::vector<Claim> claims;
    trace::CallId copier = trace::kNone;
    std::vector<Touch> touches;
  };

  static void on_fault(int signal, siginfo_t* info, void* context);
  static void on_step(int signal, siginfo_t* info, void* context);
  void install();
  void protect(std::uint64_t begin, std::uint64_t end) const;
  bool handle_fault(std::uint64_t address, ucontext_t& context);
  void note_touch(std::uint64_t address, bool is_write, std::uint64_t instruction);
  bool let_work_run(std::uint64_t address);

  std::recursive_mutex& mutex_;
  std::function<void(const WorkHandle&)> finish_;
  std::vector<Owner> owners_;
  std::map<std::uint64_t, capture::CallStack> stacks_;
  bool is_installed_ = false;
  std::uint64_t steps_ = 0, last_address_ = 0, repeats_ = 0;
  /// Counts `lift`, so that a thread can tell that its fault is out of date.
  std::uint64_t lifts_ = 0;
};

}  // namespace warpwatch::emulator
