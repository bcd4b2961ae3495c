// The module's edge: what the page's script calls, and what the browser does in place of FreeType,
// Zstandard and ICU. Only Emscripten compiles this file.
#include <xxhash.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <unordered_map>

#include "base/bytes.hpp"
#include "source/encodings.hpp"
#include "trace/compression.hpp"
#include "web/host/page.hpp"

#define WARPWATCH_IMPORT(name) extern "C" __attribute__((import_module("page"), import_name(#name)))
#define WARPWATCH_EXPORT(name) extern "C" __attribute__((export_name(#name)))

/// In ems.
WARPWATCH_IMPORT(advance) float browser_advance(char32_t character, int face);
/// These two hand their results to `room`. The first says whether the frame could be unpacked.
WARPWATCH_IMPORT(unpack) bool browser_unpack(const char* frame, std::size_t size);
WARPWATCH_IMPORT(mend) void browser_mend(const char* text, std::size_t size);
WARPWATCH_IMPORT(answer)
void browser_answer(const char* fields, std::size_t size, const char* bytes, std::size_t count);

namespace warpwatch {
namespace {

/// What the script has written for us.
std::string inbox;

class BrowserFonts : public viz::TextMeasure {
  float advance(char32_t character, viz::Face face) const override {
    const auto [known, is_new] = known_.try_emplace(character << 3 | static_cast<char32_t>(face));
    if (is_new) known->second = browser_advance(character, static_cast<int>(face));
    return known->second;
  }

  mutable std::unordered_map<char32_t, float> known_;
};

web::Answer answer(const nlohmann::json& message, std::string bytes) try {
  static const BrowserFonts kFonts;
  static std::unique_ptr<web::Page> page;
  if (message.at("type") != "start") return page->take(message, std::move(bytes));
  page = std::make_unique<web::Page>(Bundle::unpack(bytes), kFonts, message);
  return {};
} catch (const std::exception& error) {
  return {{{"failure", error.what()}}};
}

}  // namespace

/// The script's library leaves the checksum to us: the low half of the content's XXH64.
std::string trace::decompress(std::string_view frame) {
  if (frame.size() < 4 || !browser_unpack(frame.data(), frame.size())) {
    throw Error("it is cut short, has stray bytes, or is too large for a web page");
  }
  std::string content = std::move(inbox);
  const auto checksum = static_cast<std::uint32_t>(XXH64(content.data(), content.size(), 0));
  if (checksum != ByteReader(frame.substr(frame.size() - 4)).get<std::uint32_t>()) {
    throw Error("its checksum does not match");
  }
  return content;
}

std::string source::likeliest_encoding(std::string_view /*bytes*/) { return "UTF-8"; }

std::string source::to_utf8(std::string_view bytes, const std::string& /*encoding*/) {
  browser_mend(bytes.data(), bytes.size());
  return std::move(inbox);
}

}  // namespace warpwatch

/// Null if there is not that much memory.
WARPWATCH_EXPORT(room) char* room(std::size_t size) try {
  return warpwatch::inbox.assign(size, '\0').data();
} catch (const std::exception&) {
  return nullptr;
}

/// The room holds a message's JSON, of this size, and then its bytes.
WARPWATCH_EXPORT(take) void take(std::size_t size) {
  std::string bytes = std::move(warpwatch::inbox);
  const auto message = nlohmann::json::parse(bytes.substr(0, size), nullptr, false);
  const warpwatch::web::Answer answer = warpwatch::answer(message, std::move(bytes.erase(0, size)));
  const std::string fields =
      answer.fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  browser_answer(fields.data(), fields.size(), answer.bytes.data(), answer.bytes.size());
}
