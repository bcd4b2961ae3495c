// The place in a page, as the names and values after the `#` of its address.
#pragma once

#include <map>
#include <string>

#include "player/player.hpp"

namespace warpwatch::web {

using Address = std::map<std::string, std::string>;

/// Empty in the gallery.
Address address_of(player::Player& player);

/// Goes as far as it can. An address is someone else's text: it throws Error at the first part that
/// the page does not have.
void go_to(player::Player& player, const Address& address);

}  // namespace warpwatch::web
