// Any bytes from the far side, from a browser or out of a web page are read or refused.
#include <functional>

#include "base/bundle.hpp"
#include "capture/remote/messages.hpp"
#include "player/inputs/served_run.hpp"

namespace {

void try_reading(const std::function<void()>& read) try {
  read();
} catch (const warpwatch::Error&) {
  return;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace warpwatch;
  std::string bytes(data, size);
  try_reading([&] { player::to_json(player::parse_served_run(bytes)); });
  try_reading([&] { Bundle::unpack(bytes).list(""); });
  try_reading([&] { capture::decode_order(bytes); });
  try_reading([&] { capture::decode_progress(bytes); });
  try_reading([&] { capture::throw_failure(bytes, "lab"); });
  try_reading([&] {
    while (capture::take_message(bytes)) {
    }
  });
  return 0;
}
