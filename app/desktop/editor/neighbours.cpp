#include "app/desktop/editor/neighbours.hpp"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "base/disk.hpp"
#include "capture/prepare.hpp"
#include "source/switches.hpp"

namespace warpwatch::app {
namespace {

constexpr std::size_t kMostNeighbours = 12;

}  // namespace

std::vector<source::Edits> neighbouring_edits(const player::Input& input,
                                              const source::Edits& edits) {
  std::vector<source::Edits> neighbours;
  const auto add = [&](const source::Edits& other) {
    if (neighbours.size() < kMostNeighbours && std::ranges::count(neighbours, other) == 0) {
      neighbours.push_back(other);
    }
  };
  const Source source = player::source_of(disk(), input);
  std::vector<Switch> switches = source::find_switches(source.files);
  std::ranges::stable_partition(switches, &Switch::on_device);
  for (const Switch& control : switches) {
    source::Edits other = edits;
    const LineName line = source.name_of(control.line);
    if (other.off.erase(line) == 0) other.off.insert(line);
    add(other);
  }
  for (const player::Knob& knob : input.knobs) {
    const auto set = edits.knobs.find(knob.name);
    for (const std::string& value : knob.values) {
      if (value == (set == edits.knobs.end() ? knob.initial : set->second)) continue;
      source::Edits other = edits;
      other.knobs[knob.name] = value;
      add(other);
    }
  }
  return neighbours;
}

std::jthread compile_neighbours(player::Input input, player::RunSettings settings,
                                const trace::Device& device) {
  return std::jthread([input = std::move(input), settings = std::move(settings),
                       device](const std::stop_token& stop) mutable {
    // On Linux this sets one thread's priority, which its children inherit.
    setpriority(PRIO_PROCESS, static_cast<id_t>(syscall(SYS_gettid)), 19);
    for (const source::Edits& edits : neighbouring_edits(input, settings.edits)) {
      if (stop.stop_requested() || capture::runs_elsewhere()) return;
      settings.edits = edits;
      try {
        capture::Request request = make_request(input, settings);
        request.device = device.kind;
        capture::prepare(capture::find_toolkit(), request, {.stop = stop}, device.architecture);
      } catch (const std::exception&) {
        // The user hears of it on choosing that setting.
        continue;
      }
    }
  });
}

}  // namespace warpwatch::app
