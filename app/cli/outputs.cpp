#include "app/cli/outputs.hpp"

#include <strings.h>

#include <algorithm>
#include <array>

#include "app/cli/report_json.hpp"
#include "base/files.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

/// Whether the name promises a source, a picture or some other file that is not of `own` kind.
bool is_of_other_kind(const fs::path& file, const char* own) {
  constexpr std::array kKnown = {".cu",  ".cuh", ".c",    ".cc",   ".cpp", ".cxx",  ".h",   ".hpp",
                                 ".py",  ".sh",  ".md",   ".toml", ".wwt", ".json", ".png", ".svg",
                                 ".gif", ".jpg", ".jpeg", ".pdf",  ".mp4", ".html"};
  const auto ends_in = [&](const char* end) {
    return strcasecmp(file.extension().c_str(), end) == 0;
  };
  return (!ends_in(own) && std::ranges::any_of(kKnown, ends_in)) || file.filename() == "Makefile" ||
         file.filename() == "CMakeLists.txt";
}

void check_file(const Invocation& invocation, const fs::path& file) {
  for (const std::string& input : {invocation.input, invocation.picture.against}) {
    if (std::error_code absent; fs::equivalent(input, file, absent)) {
      throw Error(Failure::kUsage, "the output would overwrite '" + input + "' itself");
    }
  }
  require_writable(file);
}

void check_kind(const fs::path& file, const char* own, const std::string& option) {
  if (!is_of_other_kind(file, own)) return;
  throw Error(Failure::kUsage, option + ", but '" + file.string() +
                                   "' is the name of another kind of file; end it in " + own);
}

void check_json(const Invocation& invocation) {
  check_file(invocation, invocation.json);
  check_kind(invocation.json, ".json", "--json writes JSON");
}

}  // namespace

void check_outputs(const Invocation& invocation) {
  if (!invocation.json.empty()) check_json(invocation);
  if (invocation.output.empty()) return;
  check_file(invocation, invocation.output);
  if (invocation.command != Command::kRun && invocation.command != Command::kProfile &&
      invocation.command != Command::kExplain) {
    return;
  }
  check_kind(invocation.output, ".wwt", "-o keeps a trace (`warpwatch export` makes pictures)");
}

void write_failure(const Invocation& invocation, const Error& error) {
  if (invocation.json.empty()) return;
  try {
    check_json(invocation);
  } catch (const Error&) {
    return;  // It is not ours to write.
  }
  try {
    write_file(invocation.json, failure_json(error));
  } catch (const Error&) {
    // On a full disk, no report is still better than the last one.
    if (std::error_code ignored;
        fs::is_regular_file(fs::symlink_status(invocation.json, ignored))) {
      fs::remove(invocation.json, ignored);
    }
  }
}

}  // namespace warpwatch::app
