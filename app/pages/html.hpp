// The text of a web page. All that is the user's goes in as base 64, so none of it can be markup.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/bundle.hpp"

namespace warpwatch::app {

std::string base64(std::string_view bytes);

std::string make_html(const Bundle& files, const std::map<std::string, std::string>& address,
                      bool is_served);

}  // namespace warpwatch::app
