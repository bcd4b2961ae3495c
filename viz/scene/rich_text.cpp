#include "viz/scene/rich_text.hpp"

#include <algorithm>
#include <array>

namespace warpwatch::viz {
namespace {

struct Tag {
  std::string_view text;
  Role role;
};
constexpr std::array<Tag, 6> kTags = {{{"<run>", Role::kRunningText},
                                       {"<wait>", Role::kWaitingText},
                                       {"<good>", Role::kWrittenText},
                                       {"<wrong>", Role::kWrongText},
                                       {"<other>", Role::kOtherPathText},
                                       {"</>", Role::kNone}}};

/// Stands in for a field's '<' while tags are read. UTF-8 never holds this byte.
constexpr char kEscapedBracket = '\xff';

}  // namespace

RichText rich(const Catalog& words, std::string_view key, Fields fields) {
  for (Field& field : fields) std::ranges::replace(field.value, '<', kEscapedBracket);
  const std::string text = words(key, fields);
  RichText spans(1);
  for (std::string_view rest = text; !rest.empty();) {
    const auto tag =
        std::ranges::find_if(kTags, [&](const Tag& each) { return rest.starts_with(each.text); });
    if (tag != kTags.end()) {
      spans.push_back({"", tag->role});
      rest.remove_prefix(tag->text.size());
    } else {
      spans.back().text += rest.front() == kEscapedBracket ? '<' : rest.front();
      rest.remove_prefix(1);
    }
  }
  std::erase_if(spans, [](const Span& span) { return span.text.empty(); });
  return spans;
}

std::string plain(const RichText& text) {
  std::string joined;
  for (const Span& span : text) joined += span.text;
  return joined;
}

}  // namespace warpwatch::viz
