// A question for the emulator inside the user's program, and its answers. Both lie in a folder that
// kInquiryVariable names.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "trace/flow.hpp"

namespace warpwatch::capture {

inline constexpr const char* kInquiryVariable = "WARPWATCH_INQUIRY";

struct Inquiry {
  /// The regions of the run that is asked about, which may have been a GPU's. The addresses of the
  /// question and the answers are in them. With none, it is about this very run, which is checked.
  std::vector<trace::Region> regions;
  /// That run was the emulator's, and showed that no order of threads changes a result.
  bool has_no_races = false;

  /// Who uses this cell? A name such as "out[447]" is looked up at each launch.
  std::optional<trace::Cell> cell;
  std::string cell_name;

  /// The blocks to run from `unoptimised_ptx`, and to follow. The program ends after the last.
  std::map<trace::LaunchId, std::vector<trace::BlockIndex>> blocks;
  std::vector<std::string> unoptimised_ptx;
};

void write_inquiry(const std::filesystem::path& folder, const Inquiry& inquiry);

/// Only the first run to ask gets it, so that a rerun adds no answers of its own.
std::optional<Inquiry> take_inquiry(const std::filesystem::path& folder);

void add_answer(const std::filesystem::path& folder, const trace::Flow& flow);
std::vector<trace::Flow> read_answers(const std::filesystem::path& folder);

}  // namespace warpwatch::capture
