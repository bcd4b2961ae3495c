// A sentence whose key words are coloured like their subject.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "viz/scene/theme.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

struct Span {
  std::string text;
  /// kNone takes the colour of the style that it is drawn in.
  Role role = Role::kNone;

  bool operator==(const Span&) const = default;
};
using RichText = std::vector<Span>;

/// Looks up a text that may hold `<run>`, `<wait>`, `<good>`, `<wrong>` or `<other>`, each closed
/// by `</>`. The fields are never read as tags.
RichText rich(const Catalog& words, std::string_view key, Fields fields = {});

std::string plain(const RichText& text);

}  // namespace warpwatch::viz
