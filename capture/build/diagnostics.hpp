// The compiler's messages: read for their lines, and explained where they would puzzle a learner.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "trace/setup.hpp"

namespace warpwatch::capture {

/// The source did not compile. The message is the compiler's, in the user's file names.
class CompileError : public Error {
 public:
  explicit CompileError(const std::string& message) : Error(Failure::kCompile, message) {}
};

/// It compiled, and the linker found no `main`.
class NoMain : public CompileError {
 public:
  using CompileError::CompileError;
};

enum class MessageLevel : std::uint8_t { kNote, kWarning, kError };

struct Diagnostic {
  Line line = 0;
  MessageLevel level = MessageLevel::kError;
  std::string message;

  bool operator==(const Diagnostic&) const = default;
};

/// Picks `name(12): error: ...` and `name:12:3: warning: ...` out of a CompileError or a note.
std::vector<Diagnostic> read_diagnostics(std::string_view messages, std::string_view file_name);

/// `name:12: note: message`.
std::string format_diagnostic(std::string_view file_name, const Diagnostic& diagnostic);

/// The first that the compiler did not find, as it was included; empty if there is none.
std::string_view missing_header(std::string_view messages);

/// Throws CompileError. Puts the cause in place of the compiler's words, or a way out beneath them,
/// where one is known.
[[noreturn]] void throw_explained(const Source& source, const std::string& messages);

/// Throws CompileError, at the source's lines, if the messages are those of ptxas about lines of
/// this PTX: "ptxas device.ptx, line 41; error   : Feature...".
void throw_if_about_ptx(const Source& source, std::string_view ptx, std::string_view messages);

}  // namespace warpwatch::capture
