// A grid-stride loop covers the array with any launch, if the launch is allowed at all.
#include <cstdio>

#define BLOCK dim3(32, 32)
#define GRID dim3(2)

const int n = 4096;

__global__ void mark(int* out) {
  dim3 b = blockDim;
  int size = b.x * b.y * b.z;
  int t = threadIdx.z;
  t = t * b.y + threadIdx.y;
  t = t * b.x + threadIdx.x;
  int step = gridDim.x * size;
  int i = blockIdx.x * size + t;
  for (; i < n; i += step)
    out[i] = 1;
}

int main() {
  int marks[n], *out;
  cudaMalloc(&out, sizeof marks);
  cudaMemset(out, 0, sizeof marks);
  // Nothing here asks cudaGetLastError whether the launch was refused.
  mark<<<GRID, BLOCK>>>(out);
  cudaMemcpy(marks, out, sizeof marks, cudaMemcpyDeviceToHost);
  cudaFree(out);

  int marked = 0;
  for (int i = 0; i < n; i++) marked += marks[i];
  printf("%d of %d elements were marked.\n", marked, n);
  return marked != n;
}
