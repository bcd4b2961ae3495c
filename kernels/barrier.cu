// Each thread works out one value, then takes its mirror image's from shared memory.
#include <cstdio>

#define N 256

__global__ void mirror(
    int* in, int* out) {
  __shared__ int s[N];
  int t = threadIdx.x;
  int v = in[t];
  while (v > 999) v /= 2;
  s[t] = v;
  __syncthreads();
  out[t] = s[N - 1 - t];
}

int main() {
  // How often each warp must halve its inputs, so that some take longer than others.
  const int halvings[8] = {1, 12, 19, 7, 10, 4, 16, 14};
  int values[N], *in, *out;
  for (int t = 0; t < N; t++) values[t] = (500 + t) << halvings[t / 32 % 8];

  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  mirror<<<1, N>>>(in, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);

  int wrong = 0;
  for (int t = 0; t < N; t++) wrong += values[t] != 500 + (N - 1 - t);
  if (wrong > 0) {
    printf("%d of %d outputs are wrong.\n", wrong, N);
    return 1;
  }
  printf("All %d outputs match.\n", N);
}
