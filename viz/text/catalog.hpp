// Every word that a user reads, looked up by key in assets/text/LANGUAGE/*.toml.
#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpwatch::viz {

/// Fills the `{name}` of a text.
struct Field {
  Field(std::string field_name, std::string text)
      : name(std::move(field_name)), value(std::move(text)) {}
  Field(std::string field_name, std::integral auto number)
      : name(std::move(field_name)), value(std::to_string(number)) {}

  std::string name, value;
};
using Fields = std::vector<Field>;

class Catalog {
 public:
  explicit Catalog(std::string_view language = "en");

  /// Tables make dotted keys: "barrier.waiting". A key with `one` and `other` forms picks by the
  /// field "count". Throws std::out_of_range for a missing key or field, which is a fault of ours.
  std::string operator()(std::string_view key, const Fields& fields = {}) const;

  const std::map<std::string, std::string, std::less<>>& entries() const { return entries_; }

 private:
  const std::string& pattern(std::string_view key, const Fields& fields) const;

  std::map<std::string, std::string, std::less<>> entries_;
};

}  // namespace warpwatch::viz
