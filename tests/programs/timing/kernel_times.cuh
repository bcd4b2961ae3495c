// A kernel's own time on a GPU, as CUPTI gives it to `warpwatch profile`. CUPTI makes launches
// slower, so the event timers are read in one run and this, with KERNEL_TIMES set, in another.
#pragma once
#include <cupti.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline std::vector<double> kernel_times;

inline void give_buffer(uint8_t** data, size_t* bytes, size_t* most_records) {
  *data = static_cast<uint8_t*>(std::malloc(*bytes = 1 << 20));
  *most_records = 0;
}
inline void take_buffer(CUcontext, uint32_t, uint8_t* data, size_t, size_t bytes) {
  for (CUpti_Activity* record = nullptr; cuptiActivityGetNextRecord(data, bytes, &record) == CUPTI_SUCCESS;) {
    const auto* kernel = reinterpret_cast<CUpti_ActivityKernel9*>(record);
    kernel_times.push_back((kernel->end - kernel->start) / 1000.0);
  }
  std::free(data);
}
inline const bool times_kernels = std::getenv("KERNEL_TIMES") &&
                                  cuptiActivityRegisterCallbacks(give_buffer, take_buffer) == CUPTI_SUCCESS &&
                                  cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) == CUPTI_SUCCESS;

/// The median since the last call.
inline void print_kernel_time() {
  if (!times_kernels) return;
  cuptiActivityFlushAll(1);
  std::sort(kernel_times.begin(), kernel_times.end());
  std::printf("kernel %.2f\n", kernel_times.at(kernel_times.size() / 2));
  kernel_times.clear();
}
