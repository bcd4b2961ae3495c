#include "capture/compile/unit.hpp"

#include "capture/compile/diagnostics.hpp"
#include "capture/source/edits.hpp"
#include "capture/source/old_apis.hpp"
#include "capture/source/pauses.hpp"

namespace warpwatch::capture {
namespace {

std::string definitions(const std::vector<std::string>& defines) {
  std::string header;
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    header += "#define " + define.substr(0, equals) + " " + value + "\n";
  }
  return header;
}

}  // namespace

Unit make_unit(const Request& request) {
  const trace::Source& source = request.source;
  Unpaused unpaused = remove_final_pauses(text_to_compile(source));
  Unit unit{.text = std::move(unpaused.text),
            .headers = find_local_headers(source.text, request.include_folders)};
  const auto note = [&](const std::string& file, trace::Line line, const std::string& message) {
    unit.notes.push_back(format_diagnostic(file, {line, Gravity::kNote, message}));
  };

  std::vector<OldApi> used;
  const auto add_old_apis = [&](const std::string& file, std::string_view text, bool is_source) {
    for (OldApi& api : find_old_apis(text)) {
      // A header may count on what the source included before it.
      if (api.stand_in.empty() || (!is_source && api.stand_in.starts_with("#include"))) continue;
      note(file, api.line, api.message);
      used.push_back(std::move(api));
    }
  };
  add_old_apis(source.name, source.text, true);
  for (const LocalHeader& header : unit.headers) {
    add_old_apis(header.path.filename(), header.text, false);
  }
  unit.prelude = definitions(request.options.defines) + old_api_header(used);

  if (!unpaused.lines.empty()) {
    note(source.name, unpaused.lines.back(), "the wait for a key at the end is skipped");
  }
  return unit;
}

}  // namespace warpwatch::capture
