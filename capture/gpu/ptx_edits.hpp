// What the probe pass and the screen's pass both do to a program's PTX.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "capture/gpu/log_format.hpp"
#include "capture/ptx/layout.hpp"
#include "capture/ptx/sites.hpp"
#include "trace/ptx/module.hpp"

namespace warpwatch::gpu {

struct ParsedPtx {
  std::string_view text;
  const ptx::Module& module;
  const ptx::SiteTable& sites;
  /// Its kernels give the registers that each uses without probes.
  const ptx::Layout& layout;
};

struct ProbedPtx {
  /// Each kernel takes a ProbeArgument after its own parameters.
  std::string text;
  /// Parallel to Layout::kernels.
  std::vector<KernelPlan> plans;
};

/// Past `.address_size`, where declarations may begin.
std::size_t end_of_heading(std::string_view ptx);

class PtxEdits {
 public:
  explicit PtxEdits(const ParsedPtx& parsed) : parsed_(parsed) {}

  void insert(std::size_t at, std::string text) { replace({at, at}, std::move(text)); }
  void replace(ptx::TextRange range, std::string text);

  /// Gives it the ProbeArgument. With `keep_occupancy`, as many warps must fit an SM as before, at
  /// the cost of spilling; otherwise registers are capped only so far that a legal launch stays so.
  /// Notes in `plan` the variables whose addresses it is to report, and gives them.
  std::vector<const ptx::Variable*> extend_kernel(trace::KernelId kernel, bool keep_occupancy,
                                                  KernelPlan& plan);
  /// Gives a device function the address of its caller's state, and each indirect call room for it.
  void extend_function(const ptx::Function& function);
  /// Passes %ww_state on. It goes straight before the call, after all other insertions there.
  void extend_call(const ptx::Instruction& call);

  std::string apply() &&;

 private:
  struct Edit {
    ptx::TextRange range;
    std::string text;
  };

  void add_parameter(const std::vector<ptx::ParameterList>& lists, const std::string& parameter);

  const ParsedPtx& parsed_;
  std::vector<Edit> edits_;
};

}  // namespace warpwatch::gpu
