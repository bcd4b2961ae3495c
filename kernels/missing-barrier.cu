// Sums each column down to a thread's own row of 32, then reverses the sums through shared memory.
#include <cstdio>

#define N 256

__global__ void reverse(
    int* in, int* out) {
  __shared__ int s[N];
  int t = threadIdx.x;
  int v = 0;
  for (int i = t; i >= 0; i -= 32)
    v += in[i];
  s[t] = v;
  __syncthreads();
  out[t] = s[N - 1 - t];
}

int main() {
  int values[N], *in, *out;
  for (int t = 0; t < N; t++) values[t] = 100 + t % 32;

  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  reverse<<<1, N>>>(in, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);

  int wrong = 0;
  for (int t = 0; t < N; t++) wrong += values[N - 1 - t] != (t / 32 + 1) * (100 + t % 32);
  if (wrong > 0) {
    printf("%d of %d outputs are wrong.\n", wrong, N);
    return 1;
  }
  printf("All %d outputs match.\n", N);
}
