#include "web/host/page_traces.hpp"

#include "player/inputs/recordings.hpp"
#include "trace/trace_file.hpp"
#include "web/host/later.hpp"

namespace warpwatch::web {

using player::DeviceChoice;

std::optional<trace::Trace> PageTraces::find_packed(const player::Input& input,
                                                    const player::RunSettings& settings) const {
  if (input.trace && settings.device == DeviceChoice::kAuto) return *input.trace;
  const bool is_own = input.path.string().starts_with(kServedRoot);
  if (is_own || (is_served_ && settings.device == DeviceChoice::kLive)) return {};
  // A comparison names the order of warps that the shown run happens to have.
  player::RunSettings in_any_order = settings;
  in_any_order.schedule.reset();
  for (const player::RunSettings& named : {settings, in_any_order}) {
    const Bundle::Path path = recording_path(files_, input, named);
    if (!files_.exists(path)) continue;
    trace::Trace trace = trace::read_trace(path, files_);
    const trace::Options& own = trace.options;
    const bool fits =
        !asks_for_emulator(settings) || (trace.device().kind == trace::DeviceKind::kEmulator &&
                                         settings.seed.value_or(own.seed) == own.seed &&
                                         settings.schedule.value_or(own.schedule) == own.schedule);
    if (fits) return trace;
  }
  return {};
}

trace::Trace PageTraces::ask(const player::Input& input, player::ServedRun run,
                             const Observer& observer) const {
  if (!is_served_ || input.trace || is_following_a_link ||
      run.settings.device == DeviceChoice::kRecorded) {
    throw Error(Failure::kUsage, not_packed);
  }
  run.is_lesson = input.lesson.has_value();
  run.name = run.is_lesson ? input.lesson->id : input.path.string().substr(kServedRoot.size());
  const auto [entry, is_new] = errands_.try_emplace(to_json(run));
  if (is_new) entry->second.id = ++errands_made_;
  if (!observer.stop.stop_requested() && !entry->second.trace && !entry->second.error) {
    if (entry->second.progress) observer.progress(*entry->second.progress);
    throw NotYet{};
  }
  const Errand ended = std::move(errands_.extract(entry).mapped());
  if (observer.stop.stop_requested()) throw Cancelled();
  if (ended.error) throw Error(*ended.error);
  return trace::deserialise(*ended.trace);
}

trace::Trace PageTraces::obtain(const player::Input& input, const player::RunSettings& settings,
                                const Observer& observer) const {
  if (observer.stop.stop_requested() && !is_served_) throw Cancelled();
  if (auto packed = find_packed(input, settings)) return std::move(*packed);
  return ask(input, {.settings = settings}, observer);
}

void PageTraces::follow(const player::Input& input, const player::RunSettings& settings,
                        const analysis::Question& question, trace::Trace& trace,
                        const Observer& observer) const {
  trace = ask(input, {.settings = settings, .question = question}, observer);
}

}  // namespace warpwatch::web
