#include "capture/remote/luggage.hpp"

#include "base/bundle.hpp"
#include "base/digest.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "source/tokens.hpp"

namespace warpwatch::capture {
namespace {

constexpr std::uint64_t kLargestInput = 1 << 30;

std::string add_content(Luggage& luggage, std::string bytes) {
  std::string name = digest({bytes});
  luggage.contents[name] = std::move(bytes);
  return name;
}

std::vector<std::filesystem::path> binaries_of(const Request& request) {
  const std::filesystem::path& home = request.include_folders.front();
  const Build& build = request.source.build;
  std::vector<std::filesystem::path> paths;
  for (const std::string& path : build.binaries) paths.push_back(home / path);
  for (const std::string& folder : build.library_folders) {
    for (const std::string& name : build.libraries) {
      for (const char* kind : {".so", ".a"}) paths.push_back(home / folder / ("lib" + name + kind));
    }
  }
  return paths;
}

/// Someone else's source must not get our other files sent, so its strings reach only downwards.
std::vector<std::string> names_in(const Source& source) {
  std::vector<std::string> names;
  for (const SourceFile& file : source.files) {
    for (const source::Token& token : source::tokenise(file.text)) {
      if (token.kind != source::TokenKind::kString || token.text.size() < 3) continue;
      const std::string name(token.text.substr(1, token.text.size() - 2));
      if (!name.starts_with('/') && name.find("..") == std::string::npos) names.push_back(name);
    }
  }
  return names;
}

void add_inputs(Luggage& luggage) {
  Order& order = luggage.order;
  const auto add = [&](const std::string& name) {
    if (name.empty() || !disk().is_file(name)) return false;
    const std::filesystem::path path =
        (order.folder / std::filesystem::path(name)).lexically_normal();
    order.inputs[path] = add_content(luggage, read_file(name, kLargestInput));
    return true;
  };
  for (const std::string& name : names_in(order.request.source)) add(name);
  for (std::string& argument : order.request.options.arguments) {
    // As in --input=data.txt.
    const std::size_t start = argument.starts_with('-') ? argument.find('=') + 1 : 0;
    const std::filesystem::path path = argument.substr(start);
    if (add(path) && path.is_absolute()) {
      argument = argument.substr(0, start) + path.lexically_relative(order.folder).string();
    }
  }
}

}  // namespace

Luggage pack_luggage(const Request& request) {
  Luggage luggage{{request, std::filesystem::current_path()}};
  Order& order = luggage.order;
  for (std::filesystem::path& folder : order.request.include_folders) folder = real_path(folder);
  for (const std::filesystem::path& path : binaries_of(order.request)) {
    if (disk().is_file(path)) {
      order.binaries[path.lexically_normal()] = add_content(luggage, read_file(path));
    }
  }
  add_inputs(luggage);
  for (SourceFile& file : order.request.source.files) {
    file.text = add_content(luggage, std::move(file.text));
  }
  if (!request.inquiry.empty()) {
    Bundle inquiry;
    inquiry.add_copy(disk(), request.inquiry, "");
    order.inquiry = inquiry.pack();
  }
  return luggage;
}

}  // namespace warpwatch::capture
