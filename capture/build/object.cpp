#include "capture/build/object.hpp"

#include <algorithm>
#include <charconv>

#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "capture/build/assembler.hpp"
#include "capture/build/cache.hpp"
#include "capture/build/nvcc.hpp"
#include "capture/build/options.hpp"
#include "source/edits.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

/// Change this with the commands in nvcc.cpp, or with the layout of an entry.
constexpr const char* kCacheVersion = "9";
/// Written last, so that it also marks a finished entry.
constexpr const char* kManifestFile = "manifest";

struct Manifest {
  Dialect dialect;
  std::string module_id, warnings;
};

std::string host_key(const Toolkit& toolkit, const Unit& unit, const Dialect& dialect) {
  const Request& request = unit.request;
  Source source = request.source;
  for (Switch& control : source.switches) control.on = control.on || control.on_device;
  std::vector<std::string> parts = {kCacheVersion,
                                    toolkit.identity(),
                                    unit.prelude,
                                    request.options.as_written ? "-G" : "-O",
                                    dialect.target_name(),
                                    unit.tag,
                                    std::to_string(static_cast<int>(unit.file.language))};
  std::ranges::copy(unit.file.options, std::back_inserter(parts));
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
  writer.put<std::uint8_t>(manifest.dialect.is_relocatable);
  writer.put_text(manifest.module_id);
  writer.put_text(manifest.warnings);
  for (const fs::path& header : headers) {
    writer.put_text(header.string());
    writer.put_text(header_digest(header));
  }
  write_file(folder / kManifestFile, writer.bytes());
}

/// Nothing if the entry is unfinished, damaged or out of date.
std::optional<Manifest> read_manifest(const fs::path& folder) try {
  if (!fs::exists(folder / kObjectFile)) return std::nullopt;
  const std::string bytes = read_file(folder / kManifestFile);
  ByteReader reader(bytes);
  Manifest manifest{{reader.get<std::uint32_t>(), reader.get<std::uint8_t>() != 0,
                     reader.get<std::uint8_t>() != 0, reader.get<std::uint8_t>() != 0,
                     reader.get<std::uint8_t>() != 0},
                    std::string(reader.get_text()),
                    std::string(reader.get_text())};
  while (reader.remaining() > 0) {
    const fs::path header = reader.get_text();
    if (reader.get_text() != header_digest(header)) return std::nullopt;
  }
  return manifest;
} catch (const Error&) {
  return std::nullopt;
}

Dialect first_dialect(const Unit& unit, std::uint32_t architecture) {
  const std::string& asked = unit.request.options.architecture;
  Dialect dialect{.target = architecture,
                  .is_for_target_only = asked.ends_with('a'),
                  .is_relocatable = std::ranges::count(unit.file.options, kRelocatable) > 0};
  std::from_chars(asked.data(), asked.data() + asked.size(), dialect.target);
  if (dialect.target <= architecture) return dialect;
  throw Error(Failure::kUsage, "this device is sm_" + std::to_string(architecture) +
                                   ", so it cannot run a build for sm_" + asked);
}

fs::path ptx_file_of(const Unit& unit, const fs::path& folder) {
  return folder / (digest(unit.texts) + ".ptx");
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
      } else if (!dialect.is_relocatable &&
                 (messages.find("separate compilation") != messages.npos ||
                  messages.find("Unresolved extern") != messages.npos)) {
        dialect.is_relocatable = true;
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

void require_assembles(const Toolkit& toolkit, const Source& source, const std::string& ptx,
                       const fs::path& folder, std::uint32_t architecture,
                       const std::stop_token& stop) try {
  assemble(toolkit, ptx, architecture, folder, stop);
} catch (const CompileError& error) {
  throw_if_about_ptx(source, ptx, error.what());
  throw;
}

Object compile_object(const Toolkit& toolkit, Unit unit, std::uint32_t architecture,
                      const std::stop_token& stop, const EarlyPtx& on_ptx) {
  Dialect dialect = first_dialect(unit, architecture);
  const CacheEntry entry = lease_cache_entry(host_key(toolkit, unit, dialect), stop);
  const fs::path& folder = entry.folder;
  const FolderLock lock(folder, stop);

  std::optional<Manifest> manifest = read_manifest(folder);
  if (!manifest) {
    for (const fs::directory_entry& stale : fs::directory_iterator(folder)) fs::remove_all(stale);
    const Nvcc nvcc(toolkit, unit, folder, stop);
    const SourceTree tree(unit);
    const Nvcc::Built built = build_in_any_dialect(dialect, [&] {
      Nvcc::Built attempt = nvcc.build_object(dialect, [&](const std::string& ptx) {
        if (on_ptx) on_ptx(folder, tree.with_files_named(ptx));
      });
      if (!attempt.ptx.empty() && !dialect.is_relocatable) {
        require_assembles(toolkit, unit.request.source, tree.with_files_named(attempt.ptx), folder,
                          architecture, stop);
      }
      return attempt;
    });
    manifest = {dialect, built.module_id, built.warnings};
    write_file(ptx_file_of(unit, folder), built.ptx);
    write_manifest(folder, *manifest, built.headers);
  }
  return {std::move(unit), entry, manifest->dialect, manifest->module_id, manifest->warnings};
}

std::string device_code_of(const Toolkit& toolkit, const Object& object,
                           const std::stop_token& stop) {
  const Unit& unit = object.unit;
  if (unit.file.language != Language::kCuda) return "";
  const fs::path& folder = object.entry.folder;
  const fs::path file = ptx_file_of(unit, folder);
  const FolderLock lock(folder, stop);
  if (!fs::exists(file)) {
    write_file(file, Nvcc(toolkit, unit, folder, stop).build_ptx(object.dialect));
  }
  const SourceTree tree(unit);
  return trace::name_user_files(read_file(file), [&](std::string_view path) {
    const std::optional<FileId> own = tree.file_at(path);
    return own ? std::optional(unit.ids[*own]) : std::nullopt;
  });
}

}  // namespace warpwatch::capture
