// The compiler's messages: read for their lines, and explained where they would puzzle a learner.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/error.hpp"
#include "trace/setup.hpp"

namespace warpwatch::capture {

/// The source did not compile. The message is the compiler's, in the user's file names.
class CompileError : public Error {
 public:
  using Error::Error;
};

enum class Gravity : std::uint8_t { kNote, kWarning, kError };

struct Diagnostic {
  trace::Line line = 0;
  Gravity gravity = Gravity::kError;
  std::string message;

  bool operator==(const Diagnostic&) const = default;
};

/// Picks `name(12): error: ...` and `name:12:3: warning: ...` out of a CompileError or a note.
std::vector<Diagnostic> read_diagnostics(std::string_view messages, std::string_view file_name);

/// `name:12: note: message`.
std::string format_diagnostic(std::string_view file_name, const Diagnostic& diagnostic);

/// Puts the cause in place of the compiler's words, or a way out beneath them, where one is known.
CompileError explain_failure(const trace::Source& source, const std::string& messages);

}  // namespace warpwatch::capture
