// Runs some blocks of a launch from unoptimised code, with a look before and after each
// instruction.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/checks/memory/written_bytes.hpp"
#include "capture/emulator/decode/loaded_module.hpp"
#include "capture/emulator/follow/value_graph.hpp"
#include "capture/emulator/follow/variable_log.hpp"
#include "capture/emulator/follow/warp_shadows.hpp"
#include "capture/emulator/machine/launch.hpp"
#include "trace/flow.hpp"

namespace warpwatch::emulator {

class Follower {
 public:
  /// `module` was made from `ptx`, and `kernel` is the launch's kernel in it.
  Follower(const trace::Trace& trace, std::string_view ptx, const LoadedModule& module,
           trace::KernelId kernel, const LaunchContext& launch,
           std::vector<trace::BlockIndex> blocks);

  /// What to start a block with; null for one that is not followed.
  const LaunchContext* stand_in(trace::BlockIndex block) const;
  /// Takes the logs of the others, on any thread.
  void inspect(const trace::BlockLog& log);
  /// Of an operation that the emulator lacks, in this code or in `optimised`.
  std::string name_of_refusal(const Op& op, const DecodedKernel& optimised) const;
  /// Once the launch has ended.
  trace::Flow finish(DeviceMemory& memory);

 private:
  struct Hook {
    Follower* follower = nullptr;
    Watch watch;
  };

  struct FollowedWarp {
    FollowedWarp(Follower& follower, Warp& warp, std::size_t most_marks);

    trace::WarpMarks marks;
    WarpShadows shadows;
    VariableLog variables;
  };

  static const Op* run_before(Warp& warp, const Op& op);
  static const Op* run_after(Warp& warp, const Op& op);
  FollowedWarp& state_of(Warp& warp);
  void place_function(Decoder& decoder, ptx::Index index);
  void decode_before(Decoder& decoder);
  void decode_after(Decoder& decoder);

  const trace::Trace& trace_;
  /// Only while the kernel is decoded.
  std::string_view ptx_;

  trace::Flow flow_;
  ValueGraph graph_{flow_};
  PlacedVariables variables_;
  std::vector<MathsFunction> maths_;
  std::deque<Hook> hooks_;
  DecodedKernel program_;
  LaunchContext launch_;

  std::mutex mutex_;
  std::map<std::pair<trace::BlockIndex, trace::WarpIndex>, std::unique_ptr<FollowedWarp>> warps_;
  std::map<trace::RegionId, analysis::WrittenBytes> written_by_others_;
};

}  // namespace warpwatch::emulator
