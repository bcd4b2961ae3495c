#include "app/pages/html.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <toml++/toml.h>
#include <zlib.h>

#include <array>
#include <cstdio>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace warpwatch::app {
namespace {

/// By viz::Face.
constexpr std::array kPageFonts = {"IBMPlexSans-Text", "IBMPlexSans-SemiBold", "IBMPlexSans-Bold",
                                   "SourceCodePro-Medium", "SourceCodePro-Bold"};

const unsigned char* as_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

/// What web/page/dom.ts reads.
std::string data_block(const std::string& id, std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, as_bytes(bytes), bytes.size()) !=
      Z_OK) {
    throw Error("there is not enough memory to pack the page");
  }
  packed.resize(size);
  return R"(<script type="application/octet-stream" id=")" + id + R"(">)" + base64(packed) +
         "</script>\n";
}

std::string theme_rules(const Bundle& files) {
  std::string rules;
  for (const std::string name : {"dark", "light"}) {
    rules += name == "dark" ? ":root{" : ":root[data-theme=light]{";
    rules += "color-scheme:" + name + ";";
    for (const auto& [role, color] : toml::parse(files.read("assets/themes/" + name + ".toml"))) {
      rules += "--" + std::string(role.str()) + ":" + color.value_or(std::string()) + ";";
    }
    rules += "}";
  }
  return rules;
}

/// Every byte is escaped, which also makes it safe in an attribute.
std::string query_of(const std::map<std::string, std::string>& address) {
  const auto escaped = [](std::string_view text) {
    std::string out;
    for (const unsigned char byte : text) {
      std::array<char, 4> code{};
      std::snprintf(code.data(), code.size(), "%%%02x", byte);
      out += code.data();
    }
    return out;
  };
  std::string query;
  for (const auto& [name, value] : address) {
    if (!value.empty()) append_item(query, escaped(name) + "=" + escaped(value), "&amp;");
  }
  return query;
}

/// Our one script may run, and nothing may be fetched but the server's own answers.
std::string security_policy(const std::string& script, bool is_served) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(as_bytes(script), script.size(), hash.data());
  return "default-src 'none'; script-src 'wasm-unsafe-eval' 'sha256-" +
         base64(std::string(hash.begin(), hash.end())) +
         "'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'" +
         (is_served ? "; connect-src 'self'" : "");
}

}  // namespace

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), as_bytes(bytes),
                              static_cast<int>(bytes.size())));
  return text;
}

std::string make_html(const Bundle& files, const std::map<std::string, std::string>& address,
                      bool is_served) {
  const std::string script =
      read_file(resource_path(is_served ? "page/served.js" : "page/alone.js"));
  std::string html = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content=")" +
                     security_policy(script, is_served) + R"(">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Warpwatch</title>
<style>)" + theme_rules(files) +
                     read_file(resource_path("page/page.css")) + "</style>\n";
  html += data_block("player", read_file(resource_path("page/player.wasm")));
  html += data_block("files", files.pack());
  for (std::size_t face = 0; face < kPageFonts.size(); ++face) {
    html +=
        data_block("font-" + std::to_string(face),
                   read_file(resource_path("fonts") / (kPageFonts[face] + std::string(".ttf"))));
  }
  return html + R"(<body aria-busy="true" data-start=")" + query_of(address) + R"(">
<p>Warpwatch is starting. It needs JavaScript and WebAssembly.</p>
<script>)" +
         script + "</script>\n";
}

}  // namespace warpwatch::app
