#include "app/editor/neighbours.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "capture/build.hpp"
#include "capture/source/switches.hpp"

namespace warpwatch::app {
namespace {

constexpr std::size_t kMostNeighbours = 12;

}  // namespace

std::vector<capture::Edits> neighbouring_edits(const Input& input, const capture::Edits& edits) {
  std::vector<capture::Edits> neighbours;
  const auto add = [&](const capture::Edits& other) {
    if (neighbours.size() < kMostNeighbours && std::ranges::count(neighbours, other) == 0) {
      neighbours.push_back(other);
    }
  };
  std::vector<trace::Switch> switches = capture::find_switches(input.text);
  std::ranges::stable_partition(switches, &trace::Switch::on_device);
  for (const trace::Switch& control : switches) {
    capture::Edits other = edits;
    if (other.off.erase(control.line) == 0) other.off.insert(control.line);
    add(other);
  }
  for (const Knob& knob : input.knobs) {
    const auto set = edits.knobs.find(knob.name);
    for (const std::string& value : knob.values) {
      if (value == (set == edits.knobs.end() ? knob.initial : set->second)) continue;
      capture::Edits other = edits;
      other.knobs[knob.name] = value;
      add(other);
    }
  }
  return neighbours;
}

std::jthread compile_neighbours(Input input, RunSettings settings, const trace::Device& device) {
  return std::jthread([input = std::move(input), settings = std::move(settings),
                       device](const std::stop_token& stop) mutable {
    // On Linux this sets one thread's priority, which its children inherit.
    setpriority(PRIO_PROCESS, gettid(), 19);
    for (const capture::Edits& edits : neighbouring_edits(input, settings.edits)) {
      if (stop.stop_requested()) return;
      settings.edits = edits;
      try {
        capture::Request request = make_request(input, settings);
        request.device = device.kind;
        capture::build(capture::find_toolkit(), request, {.stop = stop},
                       [&] { return device.architecture; });
      } catch (const std::exception&) {
        // The user hears of it on choosing that setting.
        continue;
      }
    }
  });
}

}  // namespace warpwatch::app
