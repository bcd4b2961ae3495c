// Where a page gets its traces: from what was packed into it, or else from `warpwatch serve`.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/bundle.hpp"
#include "player/inputs/served_run.hpp"
#include "player/inputs/trace_source.hpp"

namespace warpwatch::web {

/// The served folder's files have paths under this one.
inline constexpr std::string_view kServedRoot = "/served/";

/// A run that the server is asked for.
struct Errand {
  int id = 0;
  std::optional<Progress> progress;
  /// One of these ends it.
  std::optional<std::string> trace, error;
};

class PageTraces : public player::TraceSource {
 public:
  PageTraces(const Bundle& files, bool is_served) : files_(files), is_served_(is_served) {}

  bool can_run() const override { return is_served_; }
  bool can_fix() const override { return false; }
  /// Both throw NotYet while the server is at work.
  trace::Trace obtain(const player::Input& input, const player::RunSettings& settings,
                      const Observer& observer) const override;
  void follow(const player::Input& input, const player::RunSettings& settings,
              const analysis::Question& question, trace::Trace& trace,
              const Observer& observer) const override;

  /// By the JSON of their requests. The page's script sends new ones, and stops those that go.
  std::map<std::string, Errand>& errands() { return errands_; }

  /// What to say of a setting that the page lacks, in the reader's language.
  std::string not_packed;
  /// While a link is followed, which must not get anything run.
  bool is_following_a_link = false;

 private:
  std::optional<trace::Trace> find_packed(const player::Input& input,
                                          const player::RunSettings& settings) const;
  trace::Trace ask(const player::Input& input, player::ServedRun run,
                   const Observer& observer) const;

  const Bundle& files_;
  bool is_served_;
  mutable std::map<std::string, Errand> errands_;
  mutable int errands_made_ = 0;
};

}  // namespace warpwatch::web
