// What a textbook of 2012 teaches, on Windows.
#include <conio.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void sum(int* out) {
  int value = threadIdx.x;
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down(value, offset);
  value = __shfl(value, 0);
  unsigned odd = __ballot(threadIdx.x % 2);
  int any = __any(threadIdx.x == 3), all = __all(threadIdx.x == 3);
  if (threadIdx.x == 5) out[0] = value, out[1] = __popc(odd), out[2] = any, out[3] = all;
}

int main() {
  cudaDeviceProp prop;
  cudaGetDeviceProperties(&prop, 0);
  if (!prop.deviceOverlap || prop.clockRate <= 0) return 1;
  int* out;
  cudaMallocManaged(&out, 4 * sizeof(int));
  cudaMemPrefetchAsync(out, 4 * sizeof(int), 0);
  sum<<<1, 32>>>(out);
  cudaThreadSynchronize();
  printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
  getch();
  system("pause");
  getchar();
  cudaThreadExit();
  return 0;
}
