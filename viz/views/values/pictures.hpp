// The aspects of the thread view that show what a second run has found out.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/flow/agreement.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

inline constexpr const char *kVariablesView = "thread/variables", *kOriginView = "thread/origin";

/// Whether the view can show a block that has no log.
constexpr bool needs_no_log(std::string_view view) {
  return view == kVariablesView || view == kOriginView;
}

/// One thread line by line, with its variables beside those of the rest of its block.
std::unique_ptr<View> make_variables_view(const Subject& subject, trace::LaunchId launch,
                                          trace::BlockIndex block, std::uint32_t thread);
/// Where the selected cell's value came from, or what it reaches.
std::unique_ptr<View> make_origin_view(const Subject& subject);

/// Stands in for one of those, with a sentence and a button. `wanted` is what the trace lacks.
std::unique_ptr<View> make_prompt_view(RichText caption, std::string reason, std::string button,
                                       Action action, Selection shown,
                                       std::optional<analysis::Question> wanted = {});
std::unique_ptr<View> make_unfetched_view(const Subject& subject, Selection shown,
                                          const analysis::Question& wanted);

/// For a strip of its own: says so where the second run did not do what the first did.
std::string warning_of(const Catalog& words, const analysis::Agreement& agreement);

}  // namespace warpwatch::viz
