// What Warpwatch and its capture program say to each other, over the program's standard streams.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "capture/run.hpp"

namespace warpwatch::capture {

/// Before this line come lines of text, such as a login's banner; after it, only messages.
inline constexpr std::string_view kGreeting = "warpwatch: listening";
/// Starts a line that gives the place in Slurm's queue.
inline constexpr std::string_view kQueuedAt = "warpwatch: queued at ";

/// The program ends after this long with no message, which frees a job and outlives a lost line.
inline constexpr std::chrono::seconds kLongestSilence{60};

enum class Topic : std::uint8_t {
  // To the capture program.
  kAlive,
  kCancel,
  kAskForGpu,
  kAskForDiagnosis,
  kOffer,  ///< Digests of files. The answer has those that it lacks.
  kFile,
  kRun,
  // From it.
  kProgress,
  kOutput,
  kErrorOutput,
  kNote,
  kAnswer,
  kFailure,
};

struct Message {
  Topic topic = Topic::kAlive;
  std::string content;
};

std::string encode_message(Topic topic, std::string_view content = {});
/// Removes the first one from the bytes, if it is all there. Throws Error for what is no message.
std::optional<Message> take_message(std::string& bytes);

/// A request whose files have been sent ahead.
struct Order {
  /// Its source has digests in place of texts.
  Request request;
  /// Where the user is, for the program's relative paths.
  std::string folder;
  /// Digests by absolute path: what is linked, and what the program may read.
  std::map<std::string, std::string> binaries, inputs;
  /// The packed Bundle of the inquiry's folder.
  std::string inquiry;
};

std::string encode_order(const Order& order);
std::string encode_progress(const Progress& progress);
/// Call it in a handler: it is about the exception in hand.
std::string encode_failure();

// These trust nothing, and throw Error.
Order decode_order(std::string_view bytes);
Progress decode_progress(std::string_view bytes);
/// As the same type. One that is about the machine names it.
[[noreturn]] void throw_failure(std::string_view bytes, const std::string& machine);

}  // namespace warpwatch::capture
