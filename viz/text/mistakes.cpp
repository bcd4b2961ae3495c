#include "viz/text/mistakes.hpp"

#include <array>

#include "base/text.hpp"
#include "viz/text/witnesses.hpp"

namespace warpwatch::viz {

void add_mistake(const Catalog& text, const Source& source, const trace::Mistake& mistake,
                 FindingText& result) {
  if (mistake.kind == trace::MistakeKind::kUnknown) return;
  static constexpr std::array kKeys = {"",
                                       "allocated_in_elements",
                                       "allocated_too_few",
                                       "allocation_failed",
                                       "filled_in_elements",
                                       "filled_too_few",
                                       "never_filled",
                                       "never_cleared",
                                       "download_for_upload",
                                       "no_shared_bytes",
                                       "shared_in_elements",
                                       "host_pointer_passed",
                                       "null_pointer_passed",
                                       "host_pointer_copied",
                                       "width_for_pitch",
                                       "wrapped_index",
                                       "grid_too_small",
                                       "grid_axes_swapped",
                                       "barrier_for_copies"};
  const auto axes = [](const std::vector<std::uint64_t>& sizes) {
    std::string list;
    for (const std::uint64_t size : sizes) append_item(list, std::to_string(size), " x ");
    return list;
  };
  const Fields fields = {{"line", line_name(text, source, mistake.line)},
                         {"name", mistake.name},
                         {"given", axes(mistake.given)},
                         {"needed", axes(mistake.needed)}};
  const std::string table =
      std::string("mistakes.") + kKeys.at(static_cast<std::size_t>(mistake.kind));
  result.message = text("mistakes.because",
                        {{"message", result.message}, {"why", text(table + ".why", fields)}});
  result.fix = text(table + ".fix", fields);
}

}  // namespace warpwatch::viz
