// How an input is to be run, as plain data, and the source and options that follow from it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "player/inputs/input.hpp"
#include "source/edits.hpp"

namespace warpwatch::player {

enum class DeviceChoice : std::uint8_t {
  kAuto,
  /// Like kAuto, but never a recording: what the Run button asks for.
  kLive,
  kGpu,
  kRecorded,
  kEmulator,
};

/// The run options of the command line. What is unset takes the lesson's choice or the default.
struct RunSettings {
  DeviceChoice device = DeviceChoice::kAuto;
  source::Edits edits;
  bool all_switches_off = false;
  std::optional<std::uint64_t> seed;
  std::optional<trace::Schedule> schedule;
  std::optional<trace::Probes> probes;
  std::vector<trace::BlockIndex> blocks;
  bool as_written = false;
  std::optional<std::chrono::duration<double>> timeout;
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> defines;
  std::vector<std::string> arguments;
  bool inherit_input = false;
  std::string input;
  /// As in capture::Request.
  std::filesystem::path inquiry;
  /// As in trace::Options.
  std::string architecture;
  std::optional<std::uint32_t> gpus;
  /// As for nvcc's `-l`, `-L` and `--std`.
  std::vector<std::string> libraries;
  std::vector<std::filesystem::path> library_folders;
  std::string standard;
  /// As in trace::Options.
  bool runs_every_launch = false;
};

/// The lines that have a switch to show: those that a lesson offers, or else all of `source`.
std::vector<LineName> offered_switches(const Input& input, const Source& source);

bool asks_for_emulator(const RunSettings& settings);

/// The input with the settings' `-I` folders, if they name any, and their `-l`, `-L` and `--std`.
Input with_build_options(const Resources& resources, Input input, const RunSettings& settings);

/// `source`, which is the input's, with its switches and knobs set. Throws Error.
Source with_edits(Source source, const Input& input, const RunSettings& settings);

/// Those of the lesson or the trace, as far as the settings leave them.
trace::Options options_of(const Input& input, const RunSettings& settings);

}  // namespace warpwatch::player
