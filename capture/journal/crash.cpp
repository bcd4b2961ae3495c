#include "capture/journal/crash.hpp"

#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>

namespace warpwatch::capture {
namespace {

const Journal* crash_journal = nullptr;
void (*die_of)(int) = nullptr;
std::uint64_t main_stack_top = 0;
pid_t program_id = 0;

void on_crash(int signal, siginfo_t* info, void* context) {
  // The program may well expect a process that it forked to die.
  if (getpid() != program_id) return die_of(signal);
  constexpr greg_t kFaultWasWrite = 2;
  /// A function may use this much below its stack pointer.
  constexpr std::uint64_t kRedZone = 128;
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto address = reinterpret_cast<std::uint64_t>(info->si_addr);
  CrashRecord crash{
      .signal = signal,
      .code = info->si_code,
      .address = address,
      .is_write = (registers[REG_ERR] & kFaultWasWrite) != 0,
      .is_below_stack = static_cast<pid_t>(syscall(SYS_gettid)) == getpid() &&
                        address < main_stack_top &&
                        address + kRedZone >= static_cast<std::uint64_t>(registers[REG_RSP])};
  fill_call_stack(crash.stack, registers[REG_RIP]);
  crash_journal->write_in_a_handler(RecordKind::kCrash,
                                    {reinterpret_cast<const char*>(&crash), sizeof crash});
  die_of(signal);
}

}  // namespace

void record_crashes(const Journal& journal, void (*die)(int signal)) {
  crash_journal = &journal;
  die_of = die;
  program_id = getpid();
  main_stack_top = reinterpret_cast<std::uint64_t>(__builtin_frame_address(0));
  // The first one loads the unwinder, which a handler could not.
  current_call_stack();
  static std::array<char, 1 << 20> spare_stack;
  const stack_t spare{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  action.sa_sigaction = on_crash;
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    sigaction(signal, &action, nullptr);
  }
}

trace::Finding finding_of(const CrashRecord& crash, const std::vector<trace::Region>& regions) {
  using trace::Cause;
  constexpr std::uint64_t kNearNull = 1 << 12;
  trace::Finding finding{
      .kind = trace::FindingKind::kCrash, .cause = Cause::kSignal, .witnesses = {{}}};
  if (crash.signal == SIGABRT) finding.cause = Cause::kAbort;
  if (crash.signal == SIGFPE && crash.code == FPE_INTDIV) finding.cause = Cause::kDivisionByZero;
  // One that was sent, and is no fault, has a code of 0 or less.
  if (crash.signal != SIGSEGV || crash.code <= 0) return finding;

  // The processor does not say where an address that no memory can have pointed.
  const bool has_address = crash.code != SI_KERNEL;
  finding.cause = !has_address                ? Cause::kBadPointer
                  : crash.address < kNearNull ? Cause::kNullPointer
                  : crash.is_below_stack != 0 ? Cause::kStackOverflow
                                              : Cause::kBadPointer;
  for (trace::RegionId id = 0; id < regions.size() && has_address; ++id) {
    const trace::Region& region = regions[id];
    if (region.kind != trace::RegionKind::kDevice || crash.address - region.base >= region.bytes) {
      continue;
    }
    finding.cause = Cause::kDevicePointerOnHost;
    finding.witnesses = {
        {.action = crash.is_write != 0 ? trace::Action::kWrite : trace::Action::kRead,
         .address = {id, static_cast<std::int64_t>(crash.address - region.base)},
         .width = 1}};
  }
  return finding;
}

}  // namespace warpwatch::capture
