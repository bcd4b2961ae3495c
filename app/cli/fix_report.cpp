#include "app/cli/fix_report.hpp"

#include <unistd.h>

#include "app/cli/command_line.hpp"
#include "app/cli/terminal.hpp"
#include "base/files.hpp"
#include "source/decode.hpp"

namespace warpwatch::app {
namespace {

struct ChangedFile {
  std::string name, before, after;
  /// Empty for a text that is not saved as it is, such as a trace's.
  std::filesystem::path path;
};

ChangedFile change_of(const player::Input& input, const MendedFile& file) {
  const std::filesystem::path path = input.home() / file.original.path;
  if (!input.trace && std::filesystem::is_regular_file(path)) {
    const std::string bytes = read_file(path, source::kLargestSource);
    const std::string text = source::decode_source(bytes).text;
    // The text may go on with a generated `main`; and the file may have been saved anew meanwhile.
    if (file.original.text.starts_with(text.substr(0, text.find_last_not_of('\n')))) {
      if (auto after = source::patched_bytes(bytes, file.original.text, file.mended)) {
        return {file.original.path, bytes, std::move(*after), path};
      }
    }
  }
  return {file.original.path, file.original.text, file.mended.text};
}

}  // namespace

int report_fix(const viz::Catalog& words, const player::Input& input, const Fix& fix, bool writes) {
  std::vector<ChangedFile> files;
  for (const MendedFile& file : fix.files) {
    const ChangedFile& change = files.emplace_back(change_of(input, file));
    const std::string diff = unified_diff(change.name, change.before, change.after);
    // Only a terminal could take the user's bytes for commands, and `patch` needs them as they are.
    if (isatty(STDOUT_FILENO) != 0) {
      print_plainly(diff, stdout);
    } else {
      pass_on(diff, stdout);
    }
  }
  for (const std::string& remark : fix.remarks) {
    print_plainly(input.name + ": " + remark + "\n", stderr);
  }
  for (const ChangedFile& file : files) {
    if (file.path.empty() && writes) {
      throw Error(Failure::kFile, words("fix.cannot_write", {{"name", file.name}}));
    }
    if (file.path.empty() && !input.trace) {
      print_plainly(words("fix.cannot_write", {{"name", file.name}}) + "\n", stderr);
    }
    if (writes) require_writable(file.path);
  }
  for (const ChangedFile& file : files) {
    if (!writes) break;
    write_file(file.path, file.after, Durability::kOnDisk);
    print_plainly(words("fix.written", {{"name", file.name}}) + "\n", stderr);
  }
  return fix.result == Fix::Result::kNotMended ? kExitFault : kExitClean;
}

}  // namespace warpwatch::app
