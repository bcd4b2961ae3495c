#include "viz/text/catalog.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "trace/error.hpp"
#include "trace/files.hpp"

namespace warpwatch::viz {
namespace {

void flatten(const toml::table& table, const std::string& prefix,
             std::map<std::string, std::string, std::less<>>& entries) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const auto* nested = node.as_table()) {
      flatten(*nested, key + ".", entries);
    } else {
      entries[key] = node.value_or(std::string());
    }
  }
}

const Field* find_field(const Fields& fields, std::string_view name) {
  const auto field = std::ranges::find(fields, name, &Field::name);
  return field == fields.end() ? nullptr : &*field;
}

}  // namespace

Catalog::Catalog(std::string_view language) {
  const auto folder = resource_path("assets/text") / language;
  if (!std::filesystem::is_directory(folder)) {
    throw Error("there are no texts in the language '" + std::string(language) + "'");
  }
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".toml") continue;
    flatten(toml::parse(read_file(file.path()), file.path().string()), "", entries_);
  }
}

const std::string& Catalog::pattern(std::string_view key, const Fields& fields) const {
  auto entry = entries_.find(key);
  if (const Field* count = find_field(fields, "count"); count && entry == entries_.end()) {
    entry = entries_.find(std::string(key) + (count->value == "1" ? ".one" : ".other"));
  }
  if (entry == entries_.end()) throw std::out_of_range("no text has the key " + std::string(key));
  return entry->second;
}

std::string Catalog::operator()(std::string_view key, const Fields& fields) const {
  std::string_view rest = pattern(key, fields);
  std::string text;
  for (auto open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
    const auto close = rest.find('}', open);
    const Field* field = find_field(fields, rest.substr(open + 1, close - open - 1));
    if (!field) throw std::out_of_range("a field of the text " + std::string(key) + " is missing");
    text.append(rest.substr(0, open)).append(field->value);
    rest.remove_prefix(close + 1);
  }
  return text.append(rest);
}

}  // namespace warpwatch::viz
