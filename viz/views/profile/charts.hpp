// The two charts of the profile view. `other` is the kernel to compare with, or null.
#pragma once

#include <span>

#include "analysis/time/profile.hpp"
#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

inline constexpr Role kOtherKernel = Role::kOtherPath;

void draw_limit_bars(const Canvas& canvas, Rect area, const analysis::KernelProfile& kernel,
                     const analysis::KernelProfile* other);

/// The scales suit all of `kernels`, so that they stand still from one to the next.
void draw_roofline(const Canvas& canvas, Rect area,
                   std::span<const analysis::KernelProfile* const> kernels,
                   const analysis::KernelProfile& kernel, const analysis::KernelProfile* other);

}  // namespace warpwatch::viz
