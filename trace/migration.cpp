#include "trace/migration.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "trace/ptx/kernel_code.hpp"
#include "trace/ptx/parser.hpp"
#include "trace/ptx/spin_loops.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::trace {
namespace {

using nlohmann::json;

/// Format 1 compiled the input file in a folder "work", under a name of harmless characters.
std::optional<FileId> format_1_input(std::string_view path) {
  const bool is_input = path.substr(0, path.rfind('/')).ends_with("/work") && path.ends_with(".cu");
  return is_input ? std::optional<FileId>(0) : std::nullopt;
}

/// Format 1 had one file, one module and one device. Its lines are those of file 0 as they stand.
void migrate_from_1(json& tables) {
  json& source = tables.at("source");
  source["files"] = json::array({{{"path", source.at("name")}, {"text", source.at("text")}}});
  const std::string ptx = name_user_files(tables.at("ptx").get<std::string>(), format_1_input);
  tables["modules"] = json::array({{{"ptx", ptx}}});
  tables["devices"] = json::array({tables.at("device")});

  // A site had the line at which it was inlined, and no more of the chain.
  std::map<std::uint32_t, PlaceId> ids = {{0, kNone}};
  json places = json::array();
  for (json& site : tables.at("sites")) {
    const auto [place, is_new] = ids.try_emplace(site.value("inlined_at", 0U), places.size());
    if (is_new) places.push_back({{"line", place->first}});
    site["inlined_at"] = place->second;
  }
  tables["places"] = std::move(places);
}

void mark_spun_on_loads(const ptx::Module& module, std::vector<Site>& sites) {
  std::set<std::uint32_t> ptx_lines;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Index at : find_spun_on_loads(function, find_control_flow(function))) {
      ptx_lines.insert(function.instructions[at].ptx_line);
    }
  }
  for (Site& site : sites) {
    site.is_spun_on = site.kind == SiteKind::kLoad && ptx_lines.contains(site.ptx_line);
  }
}

/// Format 1 built for sm_75 without comparing, and no compiler can be asked now. What is left to
/// go by is code from the toolkit's headers for asynchronous copies, which sm_75 lacks.
std::set<std::uint32_t> lines_from_copy_headers(std::string_view text) {
  const std::string renamed = name_user_files(text, [](std::string_view path) {
    const auto has = [&](std::string_view part) { return path.find(part) != path.npos; };
    return std::optional<FileId>(has("cuda_pipeline") || has("memcpy_async") ||
                                 has("cooperative_groups/details/async"));
  });
  const PtxPlaces places(renamed);
  std::set<std::uint32_t> lines;
  for (std::uint32_t line = 1; !text.empty(); ++line, take_until(text, '\n')) {
    if (places.at(line).line.file() == 1) lines.insert(line);
  }
  return lines;
}

void add_unlogged(const ptx::Module& module, Trace& trace) {
  constexpr std::uint32_t kFirstWithAsyncCopies = 80;
  const bool fell_back = module.target < kFirstWithAsyncCopies &&
                         trace.device().architecture >= kFirstWithAsyncCopies &&
                         trace.source.mentions("memcpy_async");
  const std::set<std::uint32_t> copies =
      fell_back ? lines_from_copy_headers(trace.modules[0].ptx) : std::set<std::uint32_t>{};
  for (Kernel& kernel : trace.kernels) {
    const auto index = function_named(module, kernel.mangled_name);
    if (!index) continue;
    if (trace.device().kind == DeviceKind::kGpu) {
      kernel.unlogged = find_unlogged(module, *index, true);
    }
    for (const auto& [instruction, line] : code_of(module, *index)) {
      if (instruction->opcode != ptx::Opcode::kSt || !copies.contains(instruction->ptx_line)) {
        continue;
      }
      kernel.unlogged.push_back({UnloggedKind::kFallback, line, "cp.async"});
    }
  }
}

void derive_from_1(Trace& trace) {
  ptx::Module module;
  try {
    module = ptx::parse(trace.modules[0].ptx);
  } catch (const Error&) {
    // The logs can still be shown, but nothing tells what they leave out.
    for (Kernel& kernel : trace.kernels) {
      kernel.unlogged = {{.line = kernel.line, .name = kernel.name, .effects = kAnyEffects}};
    }
    return;
  }
  mark_spun_on_loads(module, trace.sites);
  add_unlogged(module, trace);
}

}  // namespace

void derive_missing(Trace& trace, std::uint32_t version) {
  if (version >= 2) return;
  derive_from_1(trace);
  trace.modules[0].ptx = without_library_folders(trace.modules[0].ptx);
}

void migrate(json& tables, std::uint32_t version) {
  if (version < 2) migrate_from_1(tables);
}

}  // namespace warpwatch::trace
