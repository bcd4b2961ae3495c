#include "capture/build/unit.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "base/disk.hpp"
#include "capture/build/diagnostics.hpp"
#include "capture/build/options.hpp"
#include "source/edits.hpp"
#include "source/headers.hpp"
#include "source/old_apis.hpp"
#include "source/pauses.hpp"

namespace warpwatch::capture {
namespace {

std::string definitions(const std::vector<std::string>& defines) {
  std::string header;
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    const std::string name = define.substr(0, equals);
    header += "#undef " + name.substr(0, name.find('(')) + "\n#define " + name + " " + value + "\n";
  }
  return header;
}

/// A knob counts for more than the project's value for its name.
std::string prelude_of(const Unit& unit) {
  std::vector<std::string> defines = unit.file.defines;
  for (std::string& define : defines) {
    const auto knob = unit.request.source.knobs.find(define.substr(0, define.find('=')));
    if (knob != unit.request.source.knobs.end()) define = knob->first + "=" + knob->second;
  }
  std::string prelude = definitions(defines) + definitions(unit.request.options.defines);
  const std::filesystem::path own_folder =
      std::filesystem::path("./" + unit.file.path).parent_path();
  for (const std::string& option : unit.file.options) {
    if (!option.starts_with(kIncludeFirst)) continue;
    const std::filesystem::path header = "./" + option.substr(kIncludeFirst.size());
    prelude += "#include \"" + header.lexically_relative(own_folder).string() + "\"\n";
  }
  return prelude;
}

/// Narrows the unit's request to its own file.
void take_own_files(const Request& whole, Unit& unit) {
  std::vector<SourceFile> at_hand = whole.source.files;
  std::iter_swap(at_hand.begin(), std::ranges::find(at_hand, unit.file.path, &SourceFile::path));
  Request& own = unit.request;
  own.include_folders = source::folders_for(disk(), unit.file, whole.include_folders);
  own.source = source::with_headers(disk(), at_hand, own.include_folders);
  own.source.knobs = whole.source.knobs;
  const auto id_of = [&](const SourceFile& file) -> FileId {
    return std::ranges::find(whole.source.files, file.path, &SourceFile::path) -
           whole.source.files.begin();
  };
  std::erase_if(own.source.files,
                [&](const SourceFile& file) { return id_of(file) == whole.source.files.size(); });
  for (const SourceFile& file : own.source.files) {
    for (Switch control : whole.source.switches) {
      if (control.line.file() != id_of(file)) continue;
      control.line = {static_cast<FileId>(unit.ids.size()), control.line.number()};
      own.source.switches.push_back(control);
    }
    unit.ids.push_back(id_of(file));
  }
}

void add_texts(Unit& unit) {
  const Source& source = unit.request.source;
  source::Unpaused unpaused = source::remove_final_pauses(source::text_to_compile(source));
  unit.texts = {std::move(unpaused.text)};
  const auto note = [&](const std::string& file, Line line, const std::string& message) {
    unit.notes.push_back(format_diagnostic(file, {line, MessageLevel::kNote, message}));
  };

  std::vector<source::OldApi> used;
  const auto add_old_apis = [&](const std::string& file, std::string_view text, bool is_source) {
    for (source::OldApi& api : source::find_old_apis(text)) {
      // A header may count on what the source included before it.
      if (api.stand_in.empty() || unit.file.language == Language::kC ||
          (!is_source && api.stand_in.starts_with("#include"))) {
        continue;
      }
      note(file, api.line, api.message);
      used.push_back(std::move(api));
    }
  };
  add_old_apis(source.name(), source.text(), true);
  for (FileId file = 1; file < source.files.size(); ++file) {
    add_old_apis(source.files[file].path, source.files[file].text, false);
    unit.texts.push_back(source::text_to_compile(source, file));
  }
  unit.prelude = prelude_of(unit) + (used.empty() ? "" : source::old_api_header(used));

  if (!unpaused.lines.empty()) {
    note(source.name(), unpaused.lines.back(), "the wait for a key at the end is skipped");
  }
}

}  // namespace

std::vector<Unit> make_units(const Request& request) {
  std::vector<Unit> units;
  for (const CompiledFile& file : request.source.build.files) {
    take_own_files(request, units.emplace_back(Unit{file, request}));
  }
  if (units.empty()) {
    Unit& only = units.emplace_back(Unit{{request.source.name()}, request});
    for (FileId file = 0; file < request.source.files.size(); ++file) only.ids.push_back(file);
  }
  for (Unit& unit : units) {
    add_texts(unit);
    unit.tag = digest({unit.file.path, definitions(unit.file.defines)});
  }
  return units;
}

}  // namespace warpwatch::capture
