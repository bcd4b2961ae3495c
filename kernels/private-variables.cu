// A dot product. Each thread sums its share in `temp`, then drops that into a shared cell.
#include <cstdio>

#define EACH 2

const int n = 32 * EACH;

__global__ void dot(
    int* a, int* b, int* sum) {
  __shared__ int cache[32];
  int t = threadIdx.x;
  int temp = 0;
  for (int i = t; i < n; i += 32)
    temp += a[i] * b[i];
  cache[t] = temp;
  __syncthreads();
  if (t > 0) return;
  for (int k = 1; k < 32; k++)
    temp += cache[k];
  *sum = temp;
}

int main() {
  int counting[n], tens[n], got = 0, want = 0, *a, *b, *sum;
  for (int i = 0; i < n; i++) {
    counting[i] = i;
    tens[i] = 10;
    want += 10 * i;
  }

  cudaMalloc(&a, sizeof counting);
  cudaMalloc(&b, sizeof tens);
  cudaMalloc(&sum, sizeof got);
  cudaMemcpy(a, counting, sizeof counting, cudaMemcpyHostToDevice);
  cudaMemcpy(b, tens, sizeof tens, cudaMemcpyHostToDevice);
  dot<<<1, 32>>>(a, b, sum);
  cudaMemcpy(&got, sum, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  cudaFree(sum);

  printf("The dot product is %d, and should be %d.\n", got, want);
  return got != want;
}
