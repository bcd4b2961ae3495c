#include "capture/compile/headers.hpp"

#include <algorithm>

#include "capture/source/code.hpp"
#include "capture/source/decode.hpp"
#include "trace/error.hpp"
#include "trace/files.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostHeaders = 200;

std::vector<std::string> quoted_includes(std::string_view text) {
  const Code code(text);
  std::vector<std::string> names;
  for (Code::Position at = 0; at < code.size(); ++at) {
    const std::string_view name = code[at + 2].text;
    if (code.is(at, "#") && code.is(at + 1, "include") && name.size() > 2 && name.front() == '"') {
      names.emplace_back(name.substr(1, name.size() - 2));
    }
  }
  return names;
}

void add_included(std::string_view text, const std::vector<fs::path>& folders,
                  std::vector<LocalHeader>& headers) {
  for (const std::string& name : quoted_includes(text)) {
    const auto folder = std::ranges::find_if(folders, [&](const fs::path& candidate) {
      std::error_code missing;
      return fs::is_regular_file(candidate / name, missing);
    });
    if (folder == folders.end() || headers.size() == kMostHeaders) continue;
    const fs::path path = fs::absolute(*folder / name).lexically_normal();
    if (std::ranges::count(headers, path, &LocalHeader::path) > 0) continue;
    try {
      headers.push_back({path, decode_source(read_file(path, kLargestSource)).text});
    } catch (const Error&) {
      // The compiler says what is wrong with it, if it is used at all.
      continue;
    }
  }
}

}  // namespace

std::vector<LocalHeader> find_local_headers(std::string_view text,
                                            const std::vector<fs::path>& include_folders) {
  std::vector<LocalHeader> headers;
  add_included(text, include_folders, headers);
  for (std::size_t next = 0; next < headers.size(); ++next) {
    const LocalHeader header = headers[next];
    std::vector<fs::path> folders = include_folders;
    folders.insert(folders.begin(), header.path.parent_path());
    add_included(header.text, folders, headers);
  }
  return headers;
}

}  // namespace warpwatch::capture
