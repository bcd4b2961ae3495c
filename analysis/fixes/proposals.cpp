#include "analysis/fixes/proposals.hpp"

#include <algorithm>

#include "analysis/fixes/updates.hpp"

namespace warpwatch::analysis {
namespace {

class Proposer {
 public:
  Proposer(const ProgramText& program, const trace::Trace& trace, const trace::Finding& finding)
      : program_(program),
        code_(program.code()),
        trace_(trace),
        finding_(finding),
        subject_(finding.witnesses.front()),
        other_(finding.witnesses[finding.witnesses.size() > 1 ? 1 : 0]) {}

  std::vector<Patch> propose() && {
    using enum trace::Cause;
    if (subject_.is_thread()) add(waits_moved_out(program_, subject_.line));
    if (finding_.kind == trace::FindingKind::kAsyncHazard || finding_.cause == kBetweenStreams ||
        finding_.cause == kFreedTooEarly) {
      wait_on_host();
    } else if (finding_.kind == trace::FindingKind::kSharedRace ||
               finding_.kind == trace::FindingKind::kGlobalRace) {
      mend_race();
    }
    return std::move(patches_);
  }

 private:
  void add(const std::vector<Patch>& more) {
    for (const Patch& patch : more) {
      if (std::ranges::count(patches_, patch) == 0) patches_.push_back(patch);
    }
  }

  void mend_race() {
    using enum trace::Cause;
    switch (finding_.cause) {
      case kWithinWarp:
        wait_in_kernel({{"__syncwarp();"}, false});
        [[fallthrough]];
      case kBetweenWarps:
        wait_in_kernel({{"__syncthreads();"}});
        break;
      case kBetweenBlocks:
        if (finding_.kind == trace::FindingKind::kSharedRace) wait_in_kernel(cluster_wait());
        break;
      case kOwnerNotStarted:
        return add(waits_before(program_, subject_.line, cluster_wait()));
      case kOwnerGone:
        return add(waits_after(program_, subject_.line, cluster_wait()));
      case kCopyInFlight:
        return wait_for_copies();
      case kMissingFence:
      case kMissingAcquire:
        return add_fences();
      default:
        break;
    }
    add(atomic_updates(program_, subject_.line));
    add(atomic_updates(program_, other_.line));
  }

  void wait_in_kernel(const Wait& wait) {
    add(waits_between(program_, subject_.line, other_.line, wait));
    if (subject_.line == other_.line || finding_.cause == trace::Cause::kWithinWarp) {
      add(parted_updates(program_, subject_.line, trace_.region(subject_.address).element.name,
                         wait));
    }
  }

  /// With the program's own name for its cluster, if it has one.
  Wait cluster_wait() const {
    for (const Path& path : program_.statements_on(subject_.line)) {
      const auto call = code_.find({"this_cluster"}, path.front()->range);
      Code::Position sign = call.value_or(0);
      while (sign > 0 && !code_.is_any(sign, {"=", ";", "{", "("})) --sign;
      if (code_.is(sign, "=")) return {{std::string(code_[sign - 1].text) + ".sync();"}};
    }
    return {{"cooperative_groups::this_cluster().sync();"}};
  }

  void add_fences() {
    const Wait fence{{"__threadfence();"}, false};
    const std::vector<Patch> releases = waits_after(program_, other_.line, fence),
                             acquires = waits_before(program_, subject_.line, fence);
    add(finding_.cause == trace::Cause::kMissingFence ? releases : acquires);
    if (!releases.empty() && !acquires.empty()) add({acquires.front() + releases.front()});
  }

  /// The ways to wait that belong with the call which started the copy.
  std::vector<NewStatements> copy_waits() const {
    for (const Path& path : program_.statements_on(other_.line)) {
      const Code::Range range = path.back()->range;
      if (code_.find({"__pipeline_memcpy_async"}, range)) {
        return {{"__pipeline_wait_prior(0);"},
                {"__pipeline_commit();", "__pipeline_wait_prior(0);"}};
      }
      const auto call = code_.find({"memcpy_async", "("}, range);
      const std::vector<Code::Range> arguments =
          call ? program_.arguments_at(*call + 1) : std::vector<Code::Range>{};
      if (arguments.empty()) continue;
      const std::string last = code_.spell(arguments.back());
      return {{code_.spell({range.first, *call}) + "wait(" + code_.spell(arguments.front()) + ");"},
              {last + ".consumer_wait();"},
              {last + ".arrive_and_wait();"}};
    }
    return {{R"(asm volatile("cp.async.wait_all;" ::: "memory");)"}};
  }

  /// A wait that lets too many groups stay in flight.
  void tighten_copy_waits() {
    const std::vector<Path> ways = program_.statements_on(subject_.line);
    for (const Path& wait : ways.empty() ? ways : program_.waits_beside(ways.front())) {
      const Code::Range range = wait.back()->range;
      const auto count = code_.find({"__pipeline_wait_prior", "("}, range);
      if (!count || code_[*count + 2].kind != source::TokenKind::kNumber ||
          !code_.is(*count + 3, ")")) {
        continue;
      }
      for (int groups = std::min(code_[*count + 2].text.front() - '0', 9); groups-- > 0;) {
        add({program_.replace(Code::Range{*count + 2, *count + 3}, std::to_string(groups))});
      }
    }
  }

  void wait_for_copies() {
    tighten_copy_waits();
    const bool has_barrier = finding_.mistake.kind == trace::MistakeKind::kBarrierForCopies;
    for (NewStatements statements : copy_waits()) {
      std::vector<Patch> before = waits_before(
          program_, has_barrier ? finding_.mistake.line : subject_.line, {statements, false});
      before.resize(std::min<std::size_t>(before.size(), 1));
      add(before);
      if (has_barrier) continue;
      statements.emplace_back("__syncthreads();");
      add(waits_before(program_, subject_.line, {statements}));
    }
    if (!has_barrier) {
      add(waits_between(program_, subject_.line, other_.line, {{"__syncthreads();"}}));
    }
  }

  /// The line on which the host did it, or queued it.
  Line host_line(const trace::Witness& witness) const {
    return witness.is_thread() ? trace_.calls[call_of(witness)].line : witness.line;
  }

  /// As the call spells it: a launch's fourth setting, or the last argument of an `Async` form.
  std::optional<std::string> stream_on(Line line) const {
    for (const Path& path : program_.statements_on(line)) {
      const Code::Range range = path.back()->range;
      if (const auto end = code_.find({">", ">", ">"}, range)) {
        Code::Position comma = *end;
        while (comma > range.first && !code_.is(comma, ",")) --comma;
        return code_.spell({comma + 1, *end});
      }
      for (Code::Position at = range.first; at < range.end; ++at) {
        if (!code_[at].text.ends_with("Async") || !code_.is(at + 1, "(")) continue;
        if (const auto arguments = program_.arguments_at(at + 1); !arguments.empty()) {
          return code_.spell(arguments.back());
        }
      }
    }
    return {};
  }

  void wait_on_host() {
    // The host's own access is always the later one, and has no call.
    const bool is_subject_later = call_of(subject_) > call_of(other_);
    const trace::Witness& earlier = is_subject_later ? other_ : subject_;
    const Line first = host_line(earlier), last = host_line(is_subject_later ? subject_ : other_);
    std::vector<Wait> waits;
    if (call_of(earlier) != trace::kNone &&
        !trace_.is_default_stream(trace_.calls[call_of(earlier)].stream)) {
      if (const auto stream = stream_on(first)) {
        waits.push_back({{"cudaStreamSynchronize(" + *stream + ");"}, false});
      }
    }
    waits.push_back({{"cudaDeviceSynchronize();"}, false});
    for (const Wait& wait : waits) {
      // As late as can be, so that other work still overlaps.
      for (const Path& way : program_.ways_to(last)) {
        for (const Path& start : program_.ways_to(first)) {
          const auto fork =
              static_cast<std::size_t>(std::ranges::mismatch(way, start).in1 - way.begin());
          if (fork > 0 && fork < way.size()) {
            add({program_.insert_before(up_to(way, fork), wait.statements)});
          }
        }
      }
    }
    add(waits_between(program_, first, last, waits.back()));
    add(waits_after(program_, first, waits.back()));
  }

  trace::CallId call_of(const trace::Witness& witness) const {
    return witness.is_thread() ? trace_.launches[witness.launch].call : witness.call;
  }

  const ProgramText& program_;
  const Code& code_;
  const trace::Trace& trace_;
  const trace::Finding& finding_;
  const trace::Witness &subject_, &other_;
  std::vector<Patch> patches_;
};

}  // namespace

bool may_be_fixed(const trace::Finding& finding) {
  using enum trace::FindingKind;
  return finding.kind == kSharedRace || finding.kind == kGlobalRace ||
         finding.kind == kAsyncHazard || finding.kind == kBarrierDivergence ||
         finding.cause == trace::Cause::kFreedTooEarly;
}

std::vector<Patch> propose_fixes(const ProgramText& program, const trace::Trace& trace,
                                 const trace::Finding& finding) {
  if (finding.witnesses.empty()) return {};
  return Proposer(program, trace, finding).propose();
}

}  // namespace warpwatch::analysis
