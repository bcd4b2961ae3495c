// Which lanes are together after they have parted. Each line lists what `__activemask` gave.
#include <cassert>
#include <cstdio>

#define KERNEL(NAME) __global__ void NAME(volatile unsigned* out, int three)
#define T threadIdx.x
#define WORK out[32 + T] = out[32 + T] / three + 1

KERNEL(after_if_else) {
  if (T % three == 0) WORK; else WORK, WORK;
  out[T] = __activemask();
}

KERNEL(after_uneven_loop) {
  for (int trip = 0; trip < T % 5; trip++) WORK;
  out[T] = __activemask();
}

KERNEL(after_nested_return) {
  if (T % 2 == 0) {
    WORK;
    if (T % three == 0) return;
    WORK;
  }
  out[T] = __activemask();
}

KERNEL(after_nested_assert) {
  if (T % 2 == 0) {
    WORK;
    assert(three == 3);
    WORK;
  }
  out[T] = __activemask();
}

KERNEL(after_loop_with_return) {
  for (int trip = 0; trip < T % 7; trip++) {
    WORK;
    if (T == 10 * three + trip - 3) return;
  }
  out[T] = __activemask();
}

KERNEL(within_loop_with_continue) {
  for (int trip = 0; trip < three; trip++) {
    out[T] = out[T] ^ __activemask() >> trip;
    if ((T + trip) % three == 0) continue;
    WORK;
  }
}

int main() {
  unsigned *device, masks[32];
  cudaMalloc(&device, 256);
#define RUN(NAME)                                                  \
  cudaMemset(device, 0, 256);                                      \
  NAME<<<1, 32>>>(device, 3);                                      \
  cudaMemcpy(masks, device, sizeof masks, cudaMemcpyDeviceToHost); \
  printf(#NAME ": %x %x %x %x\n", masks[1], masks[2], masks[3], masks[4])
  RUN(after_if_else);
  RUN(after_uneven_loop);
  RUN(after_nested_return);
  RUN(after_nested_assert);
  RUN(after_loop_with_return);
  RUN(within_loop_with_continue);
}
