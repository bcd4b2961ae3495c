#include "viz/text/findings.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include "analysis/checks/costs/banks.hpp"
#include "analysis/checks/races/race_repair.hpp"
#include "analysis/names.hpp"
#include "viz/text/mistakes.hpp"
#include "viz/text/too_large.hpp"
#include "viz/text/witnesses.hpp"

namespace warpwatch::viz {
namespace {

using trace::Action;
using trace::Cause;
using trace::FindingKind;
using trace::Witness;

/// Keys under "findings.".
struct Keys {
  std::string message, fix;
};

Keys keys_of(const std::string& table, const std::string& fix = "fix") {
  return {table + ".message", table + "." + fix};
}

template <typename Number>
std::string printed(const char* format, Number number) {
  char text[32];
  std::snprintf(text, sizeof text, format, number);
  return text;
}

/// No finer than an estimate deserves.
std::uint32_t rounded_percent(std::uint32_t thousandths) {
  return thousandths < 100 ? (thousandths + 5) / 10 : std::min((thousandths + 25) / 50 * 5, 95U);
}

class Describer {
 public:
  Describer(const Catalog& text, const trace::Trace& trace, const trace::Finding& finding)
      : text_(text),
        trace_(trace),
        finding_(finding),
        subject_(finding.witnesses[0]),
        other_(finding.witnesses[finding.witnesses.size() > 1 ? 1 : 0]) {}

  FindingText describe() && {
    add_witness(subject_, "who", "");
    add_witness(other_, "other", "other_");
    fields_.insert(fields_.end(), {{"count", finding_.count},
                                   {"actual", finding_.actual},
                                   {"best", finding_.best},
                                   {"width", subject_.width}});
    const Keys keys = choose();
    FindingText result{word("title." + std::string(analysis::kind_name(finding_.kind))),
                       word(keys.message), word(keys.fix), remarks()};
    if (finding_.kind == FindingKind::kLaunchError) {
      result.fix = text_("findings.launch.unchecked", {{"fix", result.fix}});
    }
    add_mistake(text_, trace_.source, finding_.mistake, result);
    if (finding_.gain >= 10) {
      result.fix =
          text_(finding_.gain_needs_full_grid ? "findings.gain.when_full" : "findings.gain.plain",
                {{"fix", result.fix}, {"percent", rounded_percent(finding_.gain)}});
    }
    if (finding_.as_written) {
      result.message = text_("findings.rerun.found_as_written", {{"message", result.message}});
    }
    return result;
  }

 private:
  std::string word(const std::string& key) const { return text_("findings." + key, fields_); }
  void add(const char* name, const auto& value) {
    std::erase_if(fields_, [&](const Field& earlier) { return earlier.name == name; });
    fields_.emplace_back(name, value);
  }
  std::string name(const Witness& witness) const {
    return name_witness(text_, trace_, finding_, witness);
  }

  std::string name(Line line) const { return line_name(text_, trace_.source, line); }

  void add_witness(const Witness& witness, const char* who, const std::string& prefix) {
    const bool accesses = witness.action >= Action::kRead && witness.action <= Action::kAtomic;
    fields_.insert(
        fields_.end(),
        {{who, name(witness)},
         {prefix + "line", name(witness.line)},
         {prefix + "cell", witness.cell},
         {prefix + "lanes", name_lanes(text_, witness.lanes)},
         {prefix + "does", word("does." + verb_key(witness.action))},
         {prefix + "do", word("do." + verb_key(accesses ? witness.action : Action::kRead))}});
  }

  /// One for each other line.
  std::vector<Remark> remarks() const {
    std::vector<Remark> remarks;
    for (const Witness& witness : finding_.witnesses) {
      const bool is_declaration =
          !witness.is_thread() && witness.call == trace::kNone && witness.width == 0;
      if (witness.line == 0 || witness.line == subject_.line || is_declaration ||
          std::ranges::count(remarks, witness.line, &Remark::line) > 0) {
        continue;
      }
      const char* form = witness.width > 0 ? "access" : witness.is_thread() ? "action" : "call";
      remarks.push_back({witness.line, text_(std::string("findings.remark.") + form,
                                             {{"who", name(witness)},
                                              {"does", word("does." + verb_key(witness.action))},
                                              {"cell", witness.cell}})});
    }
    return remarks;
  }

  Keys choose() {
    if (const std::optional<Keys> keys = about_a_library()) return *keys;
    if (const std::optional<Keys> keys = about_the_runtime()) return *keys;

    switch (finding_.kind) {
      case FindingKind::kSharedRace:
      case FindingKind::kGlobalRace:
        return race();
      case FindingKind::kUninitializedRead:
        if (finding_.cause == Cause::kWriterExited) return keys_of("writer_exited");
        return keys_of("unwritten",
                       region().space == trace::Space::kShared ? "fix_shared" : "fix_global");
      case FindingKind::kOutOfBounds:
        return out_of_bounds();
      case FindingKind::kMisaligned:
        return keys_of("misaligned");
      case FindingKind::kBarrierDivergence:
        return keys_of("barriers");
      case FindingKind::kBadWarpMask:
        return bad_mask();
      case FindingKind::kLaunchError:
        return launch_error();
      case FindingKind::kAsyncHazard:
        return finding_.cause == Cause::kBetweenStreams ? race() : keys_of("async");
      case FindingKind::kHang:
      case FindingKind::kCrash:
        return bad_ending();
      case FindingKind::kSameValueRace:
        return keys_of("same_value");
      case FindingKind::kToleratedRace:
        return keys_of(finding_.cause == Cause::kPeek           ? "tolerated.peek"
                       : finding_.cause == Cause::kVolatileFlag ? "tolerated.volatile_flag"
                                                                : "tolerated.no_acquire");
      case FindingKind::kRuntimeError:
        return failed_call();
      case FindingKind::kUnwrittenResult:
        add_host_array();
        return keys_of("unwritten_result", finding_.actual == finding_.best ? "fix_all" : "fix");
      case FindingKind::kLostResult:
        add_host_array();
        return keys_of(finding_.cause == Cause::kOverwritten ? "overwritten" : "partly_fetched");
      case FindingKind::kAliasedShared:
        return keys_of("aliased_shared");
      case FindingKind::kFirstNan:
        add("what", word(finding_.detail != 0 ? "first_nan.nan" : "first_nan.infinity"));
        add("input", finding_.witnesses.back().cell);
        return {finding_.witnesses.size() > 2 ? "first_nan.message_from" : "first_nan.message",
                "first_nan.fix"};
      case FindingKind::kFragileBarrier:
        return keys_of("fragile_barrier");
      case FindingKind::kUnderfilled:
      case FindingKind::kLowOccupancy:
      case FindingKind::kAtomicContention:
      case FindingKind::kSpill:
        return cost_of_launch();
      default:
        return cost();
    }
  }

  /// What a call of cuBLAS or cuRAND was given.
  std::optional<Keys> about_a_library() {
    if (subject_.is_thread() || subject_.call == trace::kNone) return {};
    const trace::HostCall& call = trace_.calls[subject_.call];
    if (call.kind != trace::CallKind::kLibrary) return {};
    if (finding_.kind == FindingKind::kRuntimeError) {
      add("error", call.error);
      return keys_of("library.refused", call.error.ends_with("INITIALIZED") ? "fix_handle"
                                        : call.error.ends_with("MULTIPLE")  ? "fix_count"
                                                                            : "fix");
    }
    const bool is_unwritten = finding_.kind == FindingKind::kUninitializedRead;
    if (!is_unwritten && finding_.kind != FindingKind::kOutOfBounds) return {};
    const auto buffer = std::ranges::find_if(trace_.operations, [&](const trace::Operation& each) {
      const bool is_destination = !is_unwritten && each.destination != trace::Address{};
      return each.call == subject_.call &&
             (is_destination ? each.destination : each.source) == subject_.address;
    });
    if (buffer == trace_.operations.end()) return {};
    add("argument", buffer->argument);
    add_host_array();
    if (is_unwritten) {
      return keys_of(
          "library.unwritten",
          buffer->destination == buffer->source && buffer->argument == "C" ? "fix_sum" : "fix");
    }
    return keys_of(finding_.cause == Cause::kFreed     ? "library.freed"
                   : finding_.cause == Cause::kTooLong ? "library.too_small"
                                                       : "library.not_device_memory");
  }

  /// Textures, graphs, devices and memory that a stream allocates, whatever the finding's kind.
  std::optional<Keys> about_the_runtime() {
    if (finding_.kind == FindingKind::kUnsynchronisedTimer) return keys_of("unsynchronised_timer");
    if (finding_.cause == Cause::kStaleTexture) return keys_of("stale_texture");
    if (finding_.cause == Cause::kNoSuchTexture) return keys_of("no_such_texture");
    if (finding_.cause == Cause::kNotYetAllocated) return keys_of("not_yet_allocated");
    if (finding_.cause == Cause::kFreedTooEarly) return keys_of("freed_too_early");
    if (finding_.cause == Cause::kWithParent) return Keys{"race.either_first", "race.fix.parent"};
    if (finding_.cause == Cause::kOtherDevice && subject_.is_thread()) {
      add("device", trace_.launches[subject_.launch].device);
      add("other_device", region().device);
      return keys_of("other_device");
    }
    if (subject_.call == trace::kNone) return {};
    const trace::HostCall& call = trace_.calls[subject_.call];
    add("error", call.error);
    if (call.error == "cudaErrorStreamCaptureUnjoined") return keys_of("capture_unjoined");
    if (call.error.find("Capture") != std::string::npos) return keys_of("capture");
    if (finding_.cause != Cause::kOtherDevice || call.stream == trace::kNone) return {};
    add("device", call.device);
    add("other_device", trace_.streams[call.stream].device);
    return keys_of("other_device_stream");
  }

  /// What orders two pieces of work depends on who queued them.
  const char* fix_across_streams() const {
    const auto call_of = [&](const Witness& witness) {
      return witness.is_thread() ? trace_.launches[witness.launch].call : witness.call;
    };
    const trace::CallId one = call_of(subject_), other = call_of(other_);
    if (one == trace::kNone || other == trace::kNone) return "race.fix.streams";
    if (one == other) return "race.fix.children";
    const trace::CallId graph = trace_.calls[one].graph;
    return graph != trace::kNone && graph == trace_.calls[other].graph ? "race.fix.graph"
                                                                       : "race.fix.streams";
  }

  const trace::Region& region() const { return trace_.region(subject_.address); }
  analysis::Array array() const {
    return analysis::array_at(trace_, subject_.launch, subject_.address, subject_.width);
  }

  void add_host_array() {
    add("array", analysis::array_at(trace_, trace::kNone, subject_.address).name);
  }

  Keys failed_call() {
    add_host_array();
    add("error", subject_.call == trace::kNone ? "" : trace_.calls[subject_.call].error);
    add("side", word(subject_.action == Action::kWrite ? "call.destination" : "call.source"));
    const bool is_to_device = subject_.action == Action::kWrite;
    switch (finding_.cause) {
      case Cause::kNullPointer:
        return keys_of("call.null_pointer");
      case Cause::kTooLong:
        return {is_to_device ? "call.too_long.into" : "call.too_long.from", "call.too_long.fix"};
      case Cause::kWrongDirection:
        return keys_of(is_to_device ? "call.not_to_device" : "call.not_to_host");
      case Cause::kPointerToPointer:
        return keys_of("call.pointer_to_pointer");
      case Cause::kNotDeviceMemory:
        return keys_of("call.not_device_memory");
      case Cause::kFreed:
        return keys_of("call.freed");
      case Cause::kNarrowPitch:
        return keys_of("call.narrow_pitch");
      case Cause::kNotASymbol:
        return keys_of("call.not_a_symbol");
      case Cause::kBadHandle:
        return keys_of("call.bad_handle");
      case Cause::kEventNotReached:
        return keys_of("call.event_not_reached");
      case Cause::kNotItsAllocation:
        return keys_of("call.not_its_allocation");
      default:
        return keys_of("call.other");
    }
  }

  Keys host_crash() {
    add_host_array();
    add("at", subject_.line == 0 ? "" : word("host_crash.at"));
    const auto is_called = [&](const char* function) {
      return analysis::line_has(trace_.source, subject_.line, function);
    };
    constexpr std::array kFileFunctions = {"fread", "fwrite", "fscanf", "fprintf", "fgets",
                                           "fgetc", "getc",   "fputs",  "fputc",   "fseek",
                                           "ftell", "fclose", "feof",   "rewind"};
    switch (finding_.cause) {
      case Cause::kDevicePointerOnHost:
        return keys_of("host_crash.device_pointer");
      case Cause::kNullPointer:
        return keys_of(std::ranges::any_of(kFileFunctions, is_called) ? "host_crash.null_file"
                                                                      : "host_crash.null_pointer");
      case Cause::kBadPointer:
        return keys_of("host_crash.bad_pointer");
      case Cause::kStackOverflow:
        return keys_of("host_crash.stack_overflow");
      case Cause::kDivisionByZero:
        return keys_of("host_crash.division");
      case Cause::kAbort:
        return keys_of("host_crash.abort");
      default:
        return keys_of("host_crash.signal");
    }
  }

  Keys copy_in_flight() {
    const Witness& last = finding_.witnesses.back();
    add("wait_line", name(last.line));
    if (other_.action == Action::kRead) return keys_of("copy_source");
    return keys_of(last.action == Action::kRun ? "copy_of_another" : "copy_in_flight");
  }

  Keys race() {
    if (finding_.cause == Cause::kCopyInFlight) return copy_in_flight();
    if (finding_.cause == Cause::kMissingAcquire) return keys_of("missing_acquire");
    if (finding_.cause == Cause::kNarrowScope) return keys_of("narrow_scope");
    if (finding_.cause == Cause::kOwnerNotStarted) return keys_of("owner_not_started");
    if (finding_.cause == Cause::kOwnerGone) return keys_of("owner_gone");
    if (finding_.cause == Cause::kLostUpdate) return {"race.lost_update", "race.fix.lost_update"};
    if (finding_.cause == Cause::kMissingFence) {
      return {"race.missing_fence", "race.fix.missing_fence"};
    }
    const analysis::RaceRepair repair = analysis::find_repair(trace_, finding_);
    add("first", name(repair.first));
    add("first_number", repair.first);
    add("last", name(repair.last));
    add("last_number", repair.last);
    add("file",
        repair.last.file() == 0
            ? ""
            : text_("findings.line.of", {{"file", trace_.source.file_of(repair.last).path}}));
    add("switch", name(repair.switch_line));
    add("barrier", finding_.cause == Cause::kWithinWarp ? "__syncwarp()" : "__syncthreads()");
    const bool reads = subject_.action == Action::kRead, one_line = repair.first == repair.last;
    const bool across_streams = finding_.cause == Cause::kBetweenStreams;

    Keys keys{repair.subject_waits ? "race.read_too_early" : "race.write_too_early",
              repair.round_the_loop ? "race.fix.round_the_loop" : "race.fix.between"};
    if (repair.first.file() != repair.last.file()) {
      keys = {"race.either_first", "race.fix.between_files"};
    }
    if (!reads || across_streams) {
      keys.message = "race.either_first";
    }
    if (one_line) keys = {"race.one_line", "race.fix.one_line"};
    if (finding_.cause == Cause::kBetweenBlocks) {
      keys.fix = finding_.kind == FindingKind::kSharedRace ? "race.fix.cluster" : "race.fix.blocks";
    }
    if (one_line && !reads) keys.fix = "race.fix.one_cell";
    if (across_streams) keys.fix = fix_across_streams();
    if (repair.switch_line != 0) keys.fix = "race.fix.switch";
    return keys;
  }

  Keys out_of_bounds() {
    if (finding_.cause == Cause::kOwnArray) {
      add("index", static_cast<std::int64_t>(finding_.actual));
      return keys_of("own_array");
    }
    if (finding_.cause == Cause::kNotDeviceMemory) {
      const bool is_explained = finding_.mistake.kind != trace::MistakeKind::kUnknown;
      return {is_explained ? "not_device_memory.in_short" : "not_device_memory.message",
              "not_device_memory.fix"};
    }
    if (finding_.cause == Cause::kFreed) return keys_of("freed");
    if (region().kind == trace::RegionKind::kUnmapped) return keys_of("outside_all");
    // The cells that there are, such as "tile[0..31][0..31]".
    const analysis::Array cells = array();
    std::string extent = cells.name;
    for (const std::uint64_t size : cells.shape) {
      extent += size == 0 ? "[]" : "[0.." + std::to_string(size - 1) + "]";
    }
    add("array", extent);
    return keys_of("outside",
                   region().kind == trace::RegionKind::kDynamicShared ? "fix_dynamic" : "fix");
  }

  Keys bad_mask() {
    add("mask", printed("0x%08x", finding_.detail));
    add("other_lane", trace::first_lane(other_.lanes));
    if (finding_.cause == Cause::kCallerNotNamed) return keys_of("caller_not_named");
    return keys_of(finding_.cause == Cause::kNamedLaneAbsent ? "named_lane_absent"
                                                             : "source_lane_absent");
  }

  Keys launch_error() {
    add("axis", word("axes").substr(finding_.detail % 3, 1));
    add("error", subject_.call == trace::kNone ? "" : trace_.calls[subject_.call].error);
    static constexpr std::array kLimits = {"threads_per_block", "block_extent", "grid_extent",
                                           "empty_launch",      "shared_bytes", "registers"};
    const auto limit = static_cast<std::size_t>(finding_.cause) -
                       static_cast<std::size_t>(Cause::kThreadsPerBlock);
    return keys_of(limit < kLimits.size() ? kLimits[limit] : "refused");
  }

  Keys bad_ending() {
    constexpr int kShellOffset = 128;
    add("signal", trace_.outcome.exit_code - kShellOffset);
    add("error", trace_.outcome.device_fault);
    if (finding_.cause == Cause::kPhaseNeverEnds) {
      add("bytes", static_cast<std::int32_t>(finding_.detail));
      return finding_.actual < finding_.best ? keys_of("phase_lacks_arrivals")
                                             : keys_of("phase_lacks_bytes");
    }
    if (finding_.cause == Cause::kDeadlock) return keys_of("deadlock");
    if (finding_.cause == Cause::kEndlessLoop) return keys_of("endless_loop");
    if (finding_.cause == Cause::kSignal || finding_.cause >= Cause::kNullPointer) {
      return host_crash();
    }
    Keys keys = keys_of("time_limit", is_emulated() ? "fix_emulated" : "fix");
    if (finding_.kind == FindingKind::kCrash) {
      // The emulator logs any other bad address, and so has another finding for it.
      const bool is_local =
          trace_.outcome.device_fault == "cudaErrorIllegalAddress" && subject_.is_thread();
      keys = keys_of("device_fault", !is_emulated() ? "fix"
                                     : is_local     ? "fix_local"
                                                    : "fix_emulated");
    }
    if (subject_.line == 0) keys.message += "_host";
    return keys;
  }

  bool is_emulated() const { return trace_.device().kind == trace::DeviceKind::kEmulator; }

  Keys cost_of_launch() {
    const trace::Launch& launch = trace_.launches.at(subject_.launch);
    const trace::Kernel& kernel = trace_.kernels[launch.kernel];
    add("kernel", kernel.name);
    add("registers", kernel.registers);
    add("bytes", kernel.static_shared_bytes + launch.dynamic_shared_bytes);
    add("threads", launch.block.count());
    if (finding_.kind == FindingKind::kUnderfilled) return keys_of("underfilled");
    if (finding_.kind == FindingKind::kSpill) return keys_of("spill");
    if (finding_.kind == FindingKind::kAtomicContention) {
      const std::string space = finding_.cause == Cause::kWithinWarp ? "shared" : "global";
      return {"atomic_contention." + space, "atomic_contention.fix_" + space};
    }
    const std::string why = finding_.cause == Cause::kRegisters     ? "registers"
                            : finding_.cause == Cause::kSharedBytes ? "shared"
                            : finding_.cause == Cause::kGridExtent  ? "grid"
                                                                    : "block";
    add("why", word("low_occupancy." + why));
    return keys_of("low_occupancy", "fix_" + why);
  }

  Keys cost() {
    add("requests", word("requests"));
    add("splits", word("splits"));
    if (finding_.kind == FindingKind::kUncoalesced) return keys_of("sectors");
    if (finding_.kind == FindingKind::kBankConflict) {
      add("bank", analysis::bank_of(trace_.absolute(subject_.address)));
      add("array", region().name);
      if (finding_.detail != 0) return keys_of("banks", "fix_matrix");
      return keys_of("banks", region().shape.size() > 1 && region().shape.back() % 2 == 0
                                  ? "fix_tile"
                                  : "fix");
    }
    if (finding_.kind == FindingKind::kDivergence) {
      return keys_of(finding_.cause == Cause::kTwoPaths ? "two_paths" : "idle_lanes");
    }
    const bool is_long = finding_.actual >= 1'000'000;
    const auto time = [&](std::uint64_t nanoseconds) {
      return printed("%.1f ", static_cast<double>(nanoseconds) / (is_long ? 1e6 : 1e3)) +
             text_(is_long ? "view.unit.ms" : "view.unit.us");
    };
    add("times", text_(is_emulated() ? "findings.times.modelled" : "findings.times.measured",
                       {{"actual", time(finding_.actual)}, {"best", time(finding_.best)}}));
    if (finding_.cause == Cause::kPageableMemory) return keys_of("pageable");
    return keys_of(finding_.cause == Cause::kDefaultStreamWork ? "default_stream"
                                                               : "synchronising_call");
  }

  const Catalog& text_;
  const trace::Trace& trace_;
  const trace::Finding& finding_;
  const Witness &subject_, &other_;
  Fields fields_;
};

}  // namespace

FindingText describe(const Catalog& text, const trace::Trace& trace,
                     const trace::Finding& finding) {
  if (finding.cause == Cause::kTimeLimit && trace.outcome.percent_of_last_launch >= 0) {
    return describe_too_large(text, trace);
  }
  return Describer(text, trace, finding).describe();
}

std::string sentence(const Catalog& words, std::string text) {
  // A message may open with one of the program's own names, whose case is not ours to change.
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (end != 0 && end != std::string::npos && text[end] == ' ') text[0] += 'A' - 'a';
  return words("frame.sentence", {{"text", text}});
}

std::string verdict_title(const Catalog& text, analysis::Verdict verdict) {
  return text("findings.verdict." + std::string(analysis::verdict_name(verdict)));
}

}  // namespace warpwatch::viz
