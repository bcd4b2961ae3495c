// warpwatch-flips [HOST]: the median seconds of a window's second flip in a new program.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

#include "app/runs/runner.hpp"
#include "base/disk.hpp"

int main(int argc, char** argv) try {
  using namespace warpwatch;
  if (argc > 1) capture::use_machine({argv[1]});
  std::vector<double> seconds(5);
  for (double& taken : seconds) {
    player::Input input = player::open_input(disk(), "second-barrier");
    // So that no cache has it.
    input.text += "// " + std::to_string(std::random_device()()) + "\n";
    player::RunSettings settings{.device = player::DeviceChoice::kEmulator};
    app::obtain_trace(input, settings);
    for (const LineName& line : input.lesson->switches) {
      settings.edits.off = {line};
      const auto start = std::chrono::steady_clock::now();
      app::obtain_trace(input, settings);
      taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }
  std::ranges::sort(seconds);
  std::printf("%f\n", seconds[seconds.size() / 2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
