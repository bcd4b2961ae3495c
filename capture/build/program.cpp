#include "capture/build/program.hpp"

#include <charconv>

#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "capture/build/assembler.hpp"
#include "capture/build/cache.hpp"
#include "capture/build/nvcc.hpp"
#include "source/edits.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

/// Change this with the commands in nvcc.cpp, or with the layout of an entry.
constexpr const char* kCacheVersion = "8";
/// Written last, so that it also marks a finished entry.
constexpr const char* kManifestFile = "manifest";

struct Manifest {
  Dialect dialect;
  std::string warnings;
};

std::string host_key(const Toolkit& toolkit, const Request& request, const Unit& unit,
                     const Dialect& dialect) {
  Source source = request.source;
  for (Switch& control : source.switches) control.on = control.on || control.on_device;
  std::vector<std::string> parts = {kCacheVersion, toolkit.identity(), unit.prelude,
                                    request.options.as_written ? "-G" : "-O",
                                    dialect.target_name()};
  for (const fs::path& folder : request.include_folders) parts.push_back(real_path(folder));
  for (FileId file = 0; file < source.files.size(); ++file) {
    parts.insert(parts.end(), {source.files[file].path, source::text_to_compile(source, file)});
  }
  return digest(parts);
}

std::string header_digest(const fs::path& header) {
  return fs::is_regular_file(header) ? digest({read_file(header)}) : "";
}

/// The compiler's own list of headers also has those that `<>` or a macro names.
void write_manifest(const fs::path& folder, const Manifest& manifest,
                    const std::vector<fs::path>& headers) {
  ByteWriter writer;
  writer.put(manifest.dialect.target);
  writer.put<std::uint8_t>(manifest.dialect.has_device_lambdas);
  writer.put<std::uint8_t>(manifest.dialect.is_for_target_only);
  writer.put<std::uint8_t>(manifest.dialect.has_own_headers_in_brackets);
  writer.put_text(manifest.warnings);
  for (const fs::path& header : headers) {
    writer.put_text(header.string());
    writer.put_text(header_digest(header));
  }
  write_file(folder / kManifestFile, writer.bytes());
}

/// Nothing if the entry is unfinished, damaged or out of date.
std::optional<Manifest> read_manifest(const fs::path& folder) try {
  if (!fs::exists(folder / kExecutableFile)) return std::nullopt;
  const std::string bytes = read_file(folder / kManifestFile);
  ByteReader reader(bytes);
  Manifest manifest{{reader.get<std::uint32_t>(), reader.get<std::uint8_t>() != 0,
                     reader.get<std::uint8_t>() != 0, reader.get<std::uint8_t>() != 0},
                    std::string(reader.get_text())};
  while (reader.remaining() > 0) {
    const fs::path header = reader.get_text();
    if (reader.get_text() != header_digest(header)) return std::nullopt;
  }
  return manifest;
} catch (const Error&) {
  return std::nullopt;
}

Dialect first_dialect(const trace::Options& options, std::uint32_t architecture) {
  const std::string& asked = options.architecture;
  Dialect dialect{.target = architecture, .is_for_target_only = asked.ends_with('a')};
  std::from_chars(asked.data(), asked.data() + asked.size(), dialect.target);
  if (dialect.target <= architecture) return dialect;
  throw Error(Failure::kUsage, "this device is sm_" + std::to_string(architecture) +
                                   ", so it cannot run a build for sm_" + asked);
}

/// nvcc passes most inline PTX through unread, so only ptxas can say that the target lacks it.
void require_assembles(const Toolkit& toolkit, const Source& source, const Program& program,
                       std::uint32_t architecture, const std::stop_token& stop) try {
  assemble(toolkit, program.ptx, architecture, program.folder, stop);
} catch (const CompileError& error) {
  throw_if_about_ptx(source, program.ptx, error.what());
  throw;
}

/// Widens the dialect for as long as the compiler's complaints ask for it.
Nvcc::Built build_in_any_dialect(Dialect& dialect, const std::function<Nvcc::Built()>& build) {
  constexpr std::uint32_t kFirstWithOwnInstructions = 90;
  while (true) {
    try {
      return build();
    } catch (const CompileError& error) {
      const std::string_view messages = error.what();
      if (!dialect.has_device_lambdas && messages.find("extended-lambda") != messages.npos) {
        dialect.has_device_lambdas = true;
      } else if (!dialect.has_own_headers_in_brackets &&
                 messages.find("No such file") != messages.npos) {
        dialect.has_own_headers_in_brackets = true;

      } else if (dialect.target >= kFirstWithOwnInstructions && !dialect.is_for_target_only &&
                 messages.find("not supported on .target") != messages.npos) {
        dialect.is_for_target_only = true;
      } else {
        throw;
      }
    }
  }
}

}  // namespace

Program compile(const Toolkit& toolkit, const Request& request, const Observer& observer,
                std::uint32_t architecture, const HeadStart& head_start) {
  const Unit unit = make_unit(request);
  for (const std::string& note : unit.notes) observer.note(note);
  Dialect dialect = first_dialect(request.options, architecture);
  const CacheEntry entry =
      lease_cache_entry(host_key(toolkit, request, unit, dialect), observer.stop);
  const fs::path& folder = entry.folder;
  const auto program_with = [&](std::string ptx) {
    return Program{folder, folder / kExecutableFile, folder / kDebugCubinFile, std::move(ptx),
                   entry.lease};
  };
  const fs::path ptx_file = folder / (digest(unit.texts) + ".ptx");
  const FolderLock lock(folder, observer.stop);

  std::optional<Manifest> manifest = read_manifest(folder);
  if (!manifest) {
    for (const fs::directory_entry& stale : fs::directory_iterator(folder)) fs::remove_all(stale);
    const Nvcc nvcc(toolkit, request, unit, folder, observer.stop);
    const Nvcc::Built built = build_in_any_dialect(dialect, [&] {
      Nvcc::Built attempt = nvcc.build_program(
          dialect, [&](std::string ptx) { head_start(program_with(std::move(ptx))); });
      require_assembles(toolkit, request.source, program_with(attempt.ptx), architecture,
                        observer.stop);
      return attempt;
    });
    manifest = {dialect, built.warnings};
    write_file(ptx_file, built.ptx);
    write_manifest(folder, *manifest, built.headers);
    trim_cache();
  } else if (!fs::exists(ptx_file)) {
    write_file(ptx_file,
               Nvcc(toolkit, request, unit, folder, observer.stop).build_ptx(manifest->dialect));
  }
  if (!manifest->warnings.empty()) observer.note(manifest->warnings);
  return program_with(read_file(ptx_file));
}

}  // namespace warpwatch::capture
