// Each output is the sum of an input and its two neighbours. A block keeps its inputs in a tile.
#include <cstdio>

#define HALO 0
constexpr int B = 16;

__global__ void smooth(
    int* in, int* out) {
  __shared__ int tile[B + 2];
  int t = threadIdx.x + 1;
  int i = blockIdx.x * B + t;
  tile[t] = in[i];
#if HALO
  if (t == 1) tile[0] = in[i - 1];
  if (t == B) tile[t + 1] = in[i + 1];
#endif
  __syncthreads();
  int left = tile[t - 1];
  int right = tile[t + 1];
  out[i] = left + tile[t] + right;
}

int main() {
  constexpr int N = 3 * B;
  int values[N + 2], *in, *out;
  for (int i = 0; i < N + 2; i++) values[i] = i + 1;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  smooth<<<N / B, B>>>(in, out);
  cudaMemcpy(values, out + 1, N * sizeof(int), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int i = 0; i < N; i++) wrong += values[i] != 3 * (i + 2);
  printf("%d of %d outputs match.\n", N - wrong, N);
  return wrong > 0;
}
