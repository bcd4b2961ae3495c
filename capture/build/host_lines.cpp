#include "capture/build/host_lines.hpp"

#include <algorithm>

#include "capture/build/debug_file.hpp"

namespace warpwatch::capture {

CompiledFiles::CompiledFiles(const std::vector<Object>& objects) {
  for (const Object& object : objects) {
    compilations_.push_back(
        {object.entry.folder.parent_path().filename(), SourceTree(object.unit), object.unit.ids});
  }
}

std::optional<FileId> CompiledFiles::file_at(std::string_view path) const {
  const auto is_its = [&](const Compilation& each) {
    return path.find(each.key) != std::string_view::npos;
  };
  const bool is_copy = std::ranges::any_of(compilations_, is_its);
  for (const Compilation& compilation : compilations_) {
    if (is_copy && !is_its(compilation)) continue;
    if (const auto file = compilation.tree.file_at(path)) return compilation.ids[*file];
  }
  return {};
}

HostLines::HostLines(const std::filesystem::path& executable, CompiledFiles files)
    : debug_(std::make_unique<DebugFile>(executable)), files_(std::move(files)) {}

HostLines::~HostLines() = default;

Line HostLines::look_up(std::uint64_t address) const {
  Dwarf_Die unit;
  if (!dwarf_addrdie(debug_->get(), address, &unit)) return 0;
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  const char* path = dwarf_linesrc(row, nullptr, nullptr);
  const std::optional<FileId> file = path ? files_.file_at(path) : std::nullopt;
  int number = 0;
  return file && dwarf_lineno(row, &number) == 0 && number > 0 ? Line(*file, number) : Line();
}

Line HostLines::line_of(const CallStack& stack) {
  for (const std::uint64_t return_address : stack) {
    const auto [entry, is_new] = known_.try_emplace(return_address);
    // The call instruction ends just before the address that it returns to.
    if (is_new) entry->second = look_up(return_address - 1);
    if (entry->second != 0) return entry->second;
  }
  return 0;
}

}  // namespace warpwatch::capture
