// Two warps meet one `if`. It splits a warp only when that warp's lanes disagree.
#include <cstdio>

#define LIMIT 20

__global__ void shape(
    int* a, int* gain, int* old) {
  int t = threadIdx.x;
  int v = a[t];
  if (t < LIMIT) {
    v = v * gain[t];
    v = max(v, 9);
  } else {
    old[t] = v;
    v = v / 2;
  }
  a[t] = v;
}

int main() {
  const int n = 64;
  int values[n], *a, *gain, *old;
  for (int t = 0; t < n; t++) values[t] = t;

  cudaMalloc(&a, sizeof values);
  cudaMalloc(&gain, sizeof values);
  cudaMalloc(&old, sizeof values);
  cudaMemcpy(a, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemcpy(gain, values, sizeof values, cudaMemcpyHostToDevice);
  shape<<<1, n>>>(a, gain, old);
  cudaMemcpy(values, a, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(gain);
  cudaFree(old);

  int wrong = 0;
  for (int t = 0; t < n; t++) wrong += values[t] != (t < LIMIT ? max(t * t, 9) : t / 2);
  if (wrong > 0) {
    printf("%d of %d outputs are wrong.\n", wrong, n);
    return 1;
  }
  printf("All %d outputs match.\n", n);
}
