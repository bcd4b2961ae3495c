#include "capture/compile/program.hpp"

#include "capture/compile/digest.hpp"
#include "capture/compile/nvcc.hpp"
#include "capture/process/folders.hpp"
#include "capture/source/edits.hpp"
#include "trace/codec.hpp"
#include "trace/files.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

/// Change this with the commands in nvcc.cpp, or with the layout of an entry.
constexpr const char* kCacheVersion = "1";
/// Written last, so that it also marks a finished entry.
constexpr const char* kHeadersFile = "headers";

std::string host_key(const Toolkit& toolkit, const Request& request) {
  trace::Source source = request.source;
  for (trace::Switch& control : source.switches) control.on = control.on || control.on_device;
  std::vector<std::string> parts = {kCacheVersion, toolkit.identity(), source.name,
                                    text_to_compile(source),
                                    request.options.as_written ? "as written" : "optimised"};
  for (const std::string& define : request.options.defines) parts.push_back("-D" + define);
  for (const fs::path& folder : request.include_folders) parts.push_back(fs::absolute(folder));
  return digest(parts);
}

std::string header_digest(const fs::path& header) {
  return fs::is_regular_file(header) ? digest({read_file(header)}) : "";
}

void write_headers(const fs::path& folder, const std::vector<fs::path>& headers) {
  trace::ByteWriter writer;
  for (const fs::path& header : headers) {
    writer.put_text(header.string());
    writer.put_text(header_digest(header));
  }
  write_file(folder / kHeadersFile, writer.bytes());
}

bool is_current(const fs::path& folder) {
  if (!fs::exists(folder / kHeadersFile) || !fs::exists(folder / kExecutableFile)) return false;
  const std::string bytes = read_file(folder / kHeadersFile);
  for (trace::ByteReader reader(bytes); reader.remaining() > 0;) {
    const fs::path header = reader.get_text();
    if (reader.get_text() != header_digest(header)) return false;
  }
  return true;
}

}  // namespace

Program compile(const Toolkit& toolkit, const Request& request, const Observer& observer) {
  const fs::path folder = cache_folder() / "programs" / host_key(toolkit, request);
  const fs::path ptx_file = folder / (digest({text_to_compile(request.source)}) + ".ptx");
  const FolderLock lock(folder);
  if (!is_current(folder)) {
    for (const fs::directory_entry& stale : fs::directory_iterator(folder)) fs::remove_all(stale);
    const Nvcc::Built built = Nvcc(toolkit, request, folder, observer).build_program();
    if (!built.warnings.empty()) observer.note(built.warnings);
    write_file(ptx_file, built.ptx);
    write_headers(folder, built.headers);
  } else if (!fs::exists(ptx_file)) {
    write_file(ptx_file, Nvcc(toolkit, request, folder, observer).build_ptx());
  }
  return {folder, folder / kExecutableFile, folder / kDebugCubinFile, read_file(ptx_file)};
}

}  // namespace warpwatch::capture
