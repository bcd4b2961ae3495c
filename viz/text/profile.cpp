#include "viz/text/profile.hpp"

#include <algorithm>
#include <array>

#include "viz/text/numbers.hpp"
#include "viz/text/witnesses.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Count;

/// By analysis::Reason, but for the first, whose words are the limit's own.
constexpr std::array kReasonKeys = {
    "",        "scattered", "fetched_again", "streaming", "own_arrays", "spills",  "conflicts",
    "atomics", "shuffles",  "idle",          "doubles",   "integers",   "special", "few_blocks"};

std::string key_of_limit(analysis::Limit limit) {
  return "profile.limit." + std::string(analysis::limit_name(limit));
}

Fields figures_of(const analysis::KernelProfile& kernel) {
  const analysis::Work& work = kernel.work;
  const analysis::LaunchShape& shape = kernel.shape;
  const double per_byte = kernel.flops_per_byte(), seconds = kernel.nanoseconds / 1e9;
  return {{"flops", count_text(work[Count::kFlops])},
          {"speed", amount_text(work[Count::kFlops] / seconds, "FLOP/s")},
          {"per_byte", decimal(per_byte, per_byte < 10 ? 2 : 0)},
          {"asked", amount_text(work[Count::kGlobalBytes])},
          {"l2", amount_text(kernel.l2_bytes())},
          {"rate", amount_text(kernel.l2_bytes() / seconds, "B/s")},
          {"dram", amount_text(kernel.timing.dram_bytes)},
          {"shared", amount_text(work[Count::kSharedBytes])},
          {"passes", count_text(work[Count::kSharedPasses])},
          {"instructions", count_text(work[Count::kInstructions])},
          {"each", decimal(work[Count::kInstructions] / shape.blocks / shape.warps)},
          {"blocks", decimal(shape.blocks)},
          {"warps", decimal(shape.resident() * shape.warps)},
          {"registers", kernel.registers},
          {"spills", kernel.spill_bytes},
          {"occupancy", decimal(100 * kernel.occupancy.warp_share)},
          {"used", kernel.sms_used}};
}

}  // namespace

std::string limit_title(const Catalog& words, analysis::Limit limit) {
  return words(key_of_limit(limit) + ".name");
}

std::string LimitText::joined(const Catalog& words) const {
  return words("profile.joined", {{"waits", waits}, {"because", because}});
}

LimitText describe_limit(const Catalog& words, const trace::Trace& trace,
                         const analysis::KernelProfile& kernel) {
  if (!kernel.is_known()) {
    return {words("profile.unknown.waits"),
            words(kernel.is_counted ? "profile.unknown.cut_short" : "profile.unknown.no_log")};
  }
  const analysis::Explanation& why = kernel.why;
  Fields fields = figures_of(kernel);
  fields.insert(fields.end(), {{"line", line_name(words, trace.source, why.line)},
                               {"times", ratio_text(why.figure)},
                               {"turns", count_text(why.figure)},
                               {"array", why.array},
                               {"sms", trace.device().sm_count}});
  const std::string limit = key_of_limit(kernel.timing.limit);
  const std::string reason = kReasonKeys.at(static_cast<std::size_t>(why.reason));
  return {words(limit + ".waits"),
          words(reason.empty() ? limit + ".because" : "profile.reason." + reason, fields)};
}

std::vector<std::string> describe_figures(const Catalog& words, const trace::Trace& trace,
                                          const analysis::KernelProfile& kernel) {
  Fields fields = figures_of(kernel);
  fields.emplace_back("sms", trace.device().sm_count);
  std::vector<std::string> lines;
  const auto add = [&](const std::string& key) {
    lines.push_back(words("profile.figures." + key, fields));
  };
  if (kernel.is_known()) {
    add(kernel.work[Count::kFlops] > 0 ? "arithmetic" : "no_arithmetic");
    add(kernel.work[Count::kSharedBytes] > 0 ? "bytes_with_shared" : "bytes");
  }
  add(kernel.spill_bytes > 0 ? "room_with_spills" : "room");
  if (kernel.work[Count::kUnknownInstructions] > 0) add("unknown_code");
  return lines;
}

std::string describe_speed(const Catalog& words, const analysis::KernelProfile& before,
                           const analysis::KernelProfile& after, const std::string& before_name) {
  const double gain = before.nanoseconds / after.nanoseconds, ratio = std::max(gain, 1 / gain);
  const char* key = analysis::are_as_fast(before, after) ? "profile.speed.same"
                    : gain > 1                           ? "profile.speed.faster"
                                                         : "profile.speed.slower";
  return words(key, {{"times", decimal(ratio, ratio < 10 ? 1 : 0)}, {"other", before_name}});
}

std::string describe(const Catalog& words, const analysis::Change& change) {
  const auto amount = [&](double value) {
    return change.name.ends_with("bytes") ? amount_text(value) : count_text(value);
  };
  return words(change.after < change.before ? "profile.change.fall" : "profile.change.rise",
               {{"what", words("profile.change." + std::string(change.name))},
                {"before", amount(change.before)},
                {"after", amount(change.after)}});
}

std::string describe_origin(const Catalog& words, const trace::Trace& trace,
                            const analysis::Profile& profile) {
  const bool on_gpu = trace.device().kind == trace::DeviceKind::kGpu;
  return words(profile.is_measured ? "profile.origin.measured"
               : on_gpu            ? "profile.origin.probed"
                                   : "profile.origin.modelled");
}

}  // namespace warpwatch::viz
