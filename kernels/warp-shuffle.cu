// One warp adds 32 values: through volatile shared memory, with __syncwarp, or with shuffles.
#include <cstdio>

#define METHOD 2

const unsigned full = 0xffffffff;

__global__ void total(
    int* in, int* sum) {
  int t = threadIdx.x;
#if METHOD == 0
  volatile __shared__ int s[32];
  s[t] = in[t];
  for (int d = 16; d > 0; d /= 2)
    if (t < d) s[t] += s[t + d];
  if (t == 0) *sum = s[0];
#elif METHOD == 1
  __shared__ int s[32];
  s[t] = in[t];
  for (int d = 16; d > 0; d /= 2) {
    __syncwarp(full);
    if (t < d) s[t] += s[t + d];
  }
  if (t == 0) *sum = s[0];
#else
  int v = in[t];
  for (int d = 16; d > 0; d /= 2)
    v += __shfl_down_sync(
        full, v, d);
  if (t == 0) *sum = v;
#endif
}

int main() {
  int values[32], got = 0, want = 0, *in, *sum;
  for (int t = 0; t < 32; t++) {
    values[t] = 1 + t % 3;
    want += values[t];
  }

  cudaMalloc(&in, sizeof values);
  cudaMalloc(&sum, sizeof got);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  total<<<1, 32>>>(in, sum);
  cudaMemcpy(&got, sum, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(sum);

  printf("The sum is %d, and should be %d.\n", got, want);
  return got != want;
}
