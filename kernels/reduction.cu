// Adds 256 values in eight rounds. The three forms differ only in which thread adds which pair.
#include <cstdio>

#define INDEXING 0

__global__ void total(
    int* in, int* sum) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int d = 1; d < 256; d *= 2) {
#if INDEXING == 0
    if (t % (2 * d) == 0)
      s[t] += s[t + d];
#elif INDEXING == 1
    int i = 2 * d * t;
    if (i < 256) s[i] += s[i + d];
#else
    int h = 128 / d;
    if (t < h) s[t] += s[t + h];
#endif
    __syncthreads();
  }
  if (t == 0) *sum = s[0];
}

int main() {
  int values[256], got = 0, want = 0, *in, *sum;
  for (int t = 0; t < 256; t++) {
    values[t] = 1 + t % 4;
    want += values[t];
  }

  cudaMalloc(&in, sizeof values);
  cudaMalloc(&sum, sizeof got);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  total<<<1, 256>>>(in, sum);
  cudaMemcpy(&got, sum, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(sum);

  printf("The sum is %d, and should be %d.\n", got, want);
  return got != want;
}
