#include "base/files.hpp"

#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>

#include "base/error.hpp"

namespace warpwatch {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

constexpr std::string_view kPartialPrefix = ".warpwatch-";

Error failure(std::string_view verb, const fs::path& path, int code) {
  return {Failure::kFile,
          "cannot " + std::string(verb) + " '" + path.string() + "': " + std::strerror(code)};
}

void require_within(std::uint64_t size, std::uint64_t most_bytes, const fs::path& path) {
  if (size <= most_bytes) return;
  throw Error(Failure::kFile, "cannot read '" + path.string() +
                                  "': it is larger than the limit of " +
                                  std::to_string(most_bytes >> 20) + " MiB");
}

std::string read_all(std::FILE* file, const fs::path& path, std::uint64_t most_bytes) {
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (const auto count = std::fread(buffer.data(), 1, buffer.size(), file)) {
    require_within(bytes.append(buffer.data(), count).size(), most_bytes, path);
  }
  if (std::ferror(file) != 0) throw failure("read", path, errno);
  return bytes;
}

bool write_all(const File& file, std::string_view bytes, Durability durability) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0 &&
         (durability == Durability::kCached || fsync(fileno(file.get())) == 0);
}

/// The file at the end of any links. Nothing for what a rename must not replace: a pipe, a device,
/// or a file that is open already, as behind /dev/stdout.
std::optional<fs::path> replaceable_file(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored); ++links) {
    if (real_path(path.parent_path()).string().starts_with("/proc/")) return {};
    path = path.parent_path() / fs::read_symlink(path);
  }
  const fs::file_status status = fs::symlink_status(path, ignored);
  return fs::exists(status) && !fs::is_regular_file(status) ? std::nullopt : std::optional(path);
}

/// Removes what killed writers left. One on another machine is known by its lock.
void remove_partial_files(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(kPartialPrefix) || !entry.is_regular_file(ignored)) continue;
    pid_t writer = 0;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + kPartialPrefix.size(), end, writer).ptr != end) continue;
    if (writer <= 0 || kill(writer, 0) == 0 || errno != ESRCH) continue;
    const File file(std::fopen(entry.path().c_str(), "r+e"));
    if (file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0) fs::remove(entry, ignored);
  }
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t most_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw failure("read", path, errno);
  if (std::error_code no_size; fs::is_regular_file(path, no_size)) {
    require_within(fs::file_size(path), most_bytes, path);
  }
  return read_all(file.get(), path, most_bytes);
}

std::string read_standard_input(std::uint64_t most_bytes) {
  return read_all(stdin, "standard input", most_bytes);
}

void write_file(const fs::path& path, std::string_view bytes, Durability durability) {
  const std::optional<fs::path> target = replaceable_file(path);
  if (!target) {
    const File stream(std::fopen(path.c_str(), "wbe"));
    if (!write_all(stream, bytes, Durability::kCached)) throw failure("write", path, errno);
    return;
  }
  const fs::path folder = target->parent_path();
  remove_partial_files(folder);
  const fs::path partial =
      folder / (std::string(kPartialPrefix) + std::to_string(syscall(SYS_gettid)));
  const File file(std::fopen(partial.c_str(), "wbe"));
  if (file) flock(fileno(file.get()), LOCK_EX);
  std::error_code ignored;
  const bool is_written = write_all(file, bytes, durability);
  if (is_written && fs::exists(*target, ignored)) {
    fs::permissions(partial, fs::status(*target).permissions(), ignored);
  }
  if (!is_written || std::rename(partial.c_str(), target->c_str()) != 0) {
    const int code = errno;
    fs::remove(partial, ignored);
    throw failure("write", path, code);
  }
}

void require_writable(const fs::path& path) {
  if (std::error_code absent; fs::is_directory(path, absent)) throw failure("write", path, EISDIR);
  const std::optional<fs::path> target = replaceable_file(path);
  const fs::path needed = target ? target->parent_path() / "." : path;
  if (access(needed.c_str(), W_OK) != 0) throw failure("write", path, errno);
}

fs::path real_path(const fs::path& path) {
  std::error_code unreadable;
  const fs::path absolute = fs::absolute(path.empty() ? "." : path);
  const fs::path real = fs::weakly_canonical(absolute, unreadable);
  return ((unreadable ? absolute : real) / "").lexically_normal().parent_path();
}

fs::path install_prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }

fs::path resource_path(std::string_view relative) {
  return install_prefix() / "share/warpwatch" / relative;
}

}  // namespace warpwatch
