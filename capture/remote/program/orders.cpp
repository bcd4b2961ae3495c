#include "capture/remote/program/orders.hpp"

#include "base/bundle.hpp"
#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"
#include "capture/build/cache.hpp"
#include "capture/inquire.hpp"
#include "capture/remote/messages.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

fs::path kept_file(std::string_view name) {
  return lease_cache_entry(digest({"sent", std::string(name)}), {}).folder / "content";
}

/// The user's folders are laid out again under a root.
fs::path under(const fs::path& root, const fs::path& path) {
  return root / ("/" / path).lexically_normal().relative_path();
}

void lay_out(const fs::path& root, const std::map<std::string, std::string>& digests) {
  for (const auto& [path, name] : digests) {
    const fs::path place = under(root, path);
    fs::create_directories(place.parent_path());
    if (!fs::exists(place)) write_file(place, read_file(kept_file(name)));
  }
}

/// The same from run to run, since the compiler's cache goes by the folders' paths.
CacheEntry lay_out_folders(Order& order) {
  std::vector<std::string> key = {"folders"};
  for (const auto& [path, name] : order.binaries) key.insert(key.end(), {path, name});
  CacheEntry root = lease_cache_entry(digest(key), {});
  lay_out(root.folder, order.binaries);
  for (fs::path& folder : order.request.include_folders) {
    fs::create_directories(folder = under(root.folder, folder));
  }
  return root;
}

void note_what_stays(const fs::path& root, const Order& order, const Observer& observer) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    const fs::path own = "/" / entry.path().lexically_relative(root);
    if (!entry.is_regular_file() || order.inputs.contains(own)) continue;
    return observer.note("the files that the program wrote, such as " +
                         own.lexically_relative(order.folder).string() + ", are not brought back");
  }
}

}  // namespace

std::string missing_files(std::string_view offer) {
  std::string missing;
  while (!offer.empty()) {
    const std::string_view name = take_until(offer, ' ');
    if (!fs::exists(kept_file(name))) append_item(missing, name, " ");
  }
  return missing;
}

void keep_file(const std::string& bytes) {
  const fs::path file = kept_file(digest({bytes}));
  fs::create_directories(file.parent_path());
  write_file(file, bytes);
}

std::string carry_out(std::string_view encoded, const Observer& observer) {
  Order order = decode_order(encoded);
  Request& request = order.request;
  for (SourceFile& file : request.source.files) file.text = read_file(kept_file(file.text));
  const CacheEntry folders = lay_out_folders(order);

  const TemporaryFolder scratch;
  const fs::path files = scratch.path() / "files", inquiry = scratch.path() / "inquiry";
  lay_out(files, order.inputs);
  fs::create_directories(request.folder = under(files, order.folder));
  fs::create_directory(inquiry);
  if (const Bundle sent = Bundle::unpack(order.inquiry); !sent.files().empty()) {
    for (const auto& [name, bytes] : sent.files()) write_file(under(inquiry, name), bytes);
    request.inquiry = inquiry;
    complete_inquiry(request, observer);
  }

  ByteWriter answer;
  answer.put_text(trace::serialise(run_here(request, observer)));
  note_what_stays(files, order, observer);
  Bundle answered;
  answered.add_copy(disk(), inquiry, "");
  answer.put_text(answered.pack());
  return answer.bytes();
}

}  // namespace warpwatch::capture
