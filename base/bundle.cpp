#include "base/bundle.hpp"

#include "base/bytes.hpp"

namespace warpwatch {

Bundle Bundle::unpack(std::string_view bytes) {
  Bundle bundle;
  for (ByteReader reader(bytes); reader.remaining() > 0;) {
    const std::string_view path = reader.get_text();
    bundle.add(path, std::string(reader.get_text()));
  }
  return bundle;
}

std::string Bundle::pack() const {
  ByteWriter writer;
  for (const auto& [path, bytes] : files_) {
    writer.put_text(path);
    writer.put_text(bytes);
  }
  return writer.bytes();
}

void Bundle::add_copy(const Resources& from, const Path& original, const Path& path) {
  if (!from.is_folder(original)) return add(path, from.read(original));
  for (const Path& part : from.list(original)) add_copy(from, part, path / part.filename());
}

Bundle::Path Bundle::resolve(const Path& path) const {
  return ("/" / path / "").lexically_normal().parent_path();
}

Bundle::Kind Bundle::kind_of(const Path& path) const {
  if (files_.contains(resolve(path))) return Kind::kFile;
  const std::string folder = resolve(path) / "";
  const auto next = files_.lower_bound(folder);
  return next != files_.end() && next->first.starts_with(folder) ? Kind::kFolder : Kind::kMissing;
}

std::vector<Bundle::Path> Bundle::list(const Path& folder) const {
  const std::string start = resolve(folder) / "";
  std::vector<Path> parts;
  for (auto file = files_.lower_bound(start);
       file != files_.end() && file->first.starts_with(start); ++file) {
    const Path part = file->first.substr(0, file->first.find('/', start.size()));
    if (parts.empty() || parts.back() != part) parts.push_back(part);
  }
  return parts;
}

std::string Bundle::read(const Path& path, std::uint64_t most_bytes) const {
  const auto file = files_.find(resolve(path));
  if (file != files_.end() && file->second.size() <= most_bytes) return file->second;
  throw Error(Failure::kFile, "cannot read '" + path.string() + "': it is " +
                                  (file == files_.end() ? "missing" : "too large"));
}

}  // namespace warpwatch
