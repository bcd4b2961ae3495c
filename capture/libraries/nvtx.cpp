// Keeps the ranges and marks that a program names with NVTX.
//
// NVTX is all in its headers, which let a tool fill a table of functions. The executable is linked
// with a pointer to `warpwatch_start_nvtx` for that: see build/registration.cpp.
#include <map>
#include <mutex>
#include <vector>

#include "capture/libraries/device.hpp"

namespace warpwatch::libraries {
namespace {

constexpr std::uint32_t kMostRanges = 50'000;
/// What a push or a pop returns when no tool is attached.
constexpr int kDepthUnknown = -2;

/// As `nvtxEventAttributes_t`.
struct Attributes {
  std::uint16_t version, size;
  std::uint32_t category, colour_type, colour, payload_type, reserved;
  std::uint64_t payload;
  enum : std::int32_t { kNoMessage, kAscii, kWide, kRegistered } message_type;
  const void* message;
};

/// A domain, like a registered message, is handed out as a pointer to its text.
using Text = const std::string*;

std::string text_of(const char* message) { return message ? message : ""; }

std::string text_of(const wchar_t* message) {
  std::string text;
  for (; message && *message != 0; ++message) {
    text += *message < 0x80 ? static_cast<char>(*message) : '?';
  }
  return text;
}

std::string text_of(const Attributes* attributes) {
  if (!attributes || !attributes->message) return "";
  switch (attributes->message_type) {
    case Attributes::kAscii:
      return text_of(static_cast<const char*>(attributes->message));
    case Attributes::kWide:
      return text_of(static_cast<const wchar_t*>(attributes->message));
    case Attributes::kRegistered:
      return *static_cast<Text>(attributes->message);
    default:
      return "";
  }
}

struct OpenRange {
  trace::NamedRange range;
  capture::CallStack stack;
};

struct OpenRanges {
  std::mutex mutex;
  std::uint32_t count = 0;
  std::map<std::uint64_t, OpenRange> by_id;
};

OpenRanges& open_ranges() {
  static OpenRanges& ranges = *new OpenRanges;
  return ranges;
}

/// Gives its id, from 1, or 0 for one that is not kept.
template <typename Message>
std::uint64_t start_range(Text domain, Message message) {
  // Thrust and CUB name each of their algorithms, if they find NVTX's headers.
  if (domain && *domain == "CCCL") return 0;
  OpenRange open{range_from_now(), capture::current_call_stack()};
  open.range.name = text_of(message);
  OpenRanges& ranges = open_ranges();
  const std::lock_guard lock(ranges.mutex);
  if (ranges.count == kMostRanges) return 0;
  journal().write(ranges.count, open.range, open.stack);
  ranges.by_id[++ranges.count] = std::move(open);
  return ranges.count;
}

void end_range(Text /*domain*/, std::uint64_t id) {
  const std::int64_t now = range_from_now().time.end;
  const std::lock_guard lock(open_ranges().mutex);
  auto open = open_ranges().by_id.extract(id);
  if (!open) return;
  open.mapped().range.time.end = now;
  journal().write(id - 1, open.mapped().range, open.mapped().stack);
}

template <typename Message>
void mark_moment(Text domain, Message message) {
  const std::uint64_t id = start_range(domain, message);
  const std::lock_guard lock(open_ranges().mutex);
  open_ranges().by_id.erase(id);
}

std::vector<std::uint64_t>& pushed_ranges(Text domain) {
  static thread_local auto& stacks = *new std::map<Text, std::vector<std::uint64_t>>;
  return stacks[domain];
}

template <typename Message>
int push_range(Text domain, Message message) {
  pushed_ranges(domain).push_back(start_range(domain, message));
  return kDepthUnknown;
}

int pop_range(Text domain) {
  std::vector<std::uint64_t>& pushed = pushed_ranges(domain);
  if (pushed.empty()) return kDepthUnknown;
  end_range(domain, pushed.back());
  pushed.pop_back();
  return kDepthUnknown;
}

template <typename Message>
Text keep_text(Text /*domain*/, Message message) {
  return new std::string(text_of(message));
}

template <auto kFunction, typename... Parameters>
auto in_no_domain(Parameters... arguments) {
  return kFunction(nullptr, arguments...);
}

using Slot = void (*)();

template <typename Function>
Slot slot(Function* function) {
  return reinterpret_cast<Slot>(function);
}

/// The three forms of a function, which NVTX numbers one after another.
// NOLINTBEGIN(bugprone-macro-parentheses): a template's name takes none.
#define WARPWATCH_FORMS(function)                                     \
  slot(in_no_domain<function<const Attributes*>, const Attributes*>), \
      slot(in_no_domain<function<const char*>, const char*>),         \
      slot(in_no_domain<function<const wchar_t*>, const wchar_t*>)
// NOLINTEND(bugprone-macro-parentheses)

/// As `NvtxExportTableCallbacks`.
struct Callbacks {
  std::size_t size;
  int (*table_of_module)(int module, Slot*** table, unsigned* size);

  /// From number 1 on; a null function leaves its slot alone.
  void fill(int module, const std::vector<Slot>& functions) const {
    Slot** table = nullptr;
    unsigned slots = 0;
    if (table_of_module(module, &table, &slots) == 0) return;
    for (std::size_t at = 0; at < functions.size() && at + 1 < slots; ++at) {
      if (functions[at]) *table[at + 1] = functions[at];
    }
  }
};

}  // namespace

WARPWATCH_LIBRARY_ENTRY int warpwatch_start_nvtx(const void* (*export_table)(std::uint32_t)) {
  constexpr int kCallbackTable = 1, kCore = 1, kCoreWithDomains = 5;
  const auto& callbacks = *static_cast<const Callbacks*>(export_table(kCallbackTable));
  callbacks.fill(kCore, {WARPWATCH_FORMS(mark_moment), WARPWATCH_FORMS(start_range),
                         slot(in_no_domain<end_range, std::uint64_t>), WARPWATCH_FORMS(push_range),
                         slot(in_no_domain<pop_range>)});
  callbacks.fill(
      kCoreWithDomains,
      {slot(mark_moment<const Attributes*>), slot(start_range<const Attributes*>), slot(end_range),
       slot(push_range<const Attributes*>), slot(pop_range), nullptr, nullptr, nullptr, nullptr,
       slot(keep_text<const char*>), slot(keep_text<const wchar_t*>),
       slot(in_no_domain<keep_text<const char*>, const char*>),
       slot(in_no_domain<keep_text<const wchar_t*>, const wchar_t*>)});
  return 1;
}

}  // namespace warpwatch::libraries
