// Two GPUs. The argument names a mistake to make.
#include <cstdio>
#include <string>

__global__ void fill(int* cells, int value) { cells[threadIdx.x] = value; }
__global__ void add(const int* from, int* to) { to[threadIdx.x] += from[threadIdx.x]; }

int main(int, char** argv) {
  const std::string mistake = argv[1];
  int count = 0, *cells[2], *copy, result = 0;
  cudaGetDeviceCount(&count);
  cudaEvent_t filled;
  for (int device = 0; device < 2; ++device) {
    cudaSetDevice(device);
    cudaMalloc(&cells[device], 32 * sizeof(int));
    fill<<<1, 32>>>(cells[device], device + 3);
    if (device == 0) cudaEventCreate(&filled), cudaEventRecord(filled);
  }
  if (mistake != "no-peer") cudaDeviceEnablePeerAccess(0, 0);
  if (mistake != "no-wait") cudaStreamWaitEvent(nullptr, filled);
  add<<<1, 32>>>(cells[0], cells[1]);
  cudaSetDevice(0);
  cudaMalloc(&copy, 32 * sizeof(int));
  cudaMemcpyPeer(copy, 0, cells[1], 1, 32 * sizeof(int));
  cudaMemcpy(&result, copy, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d devices, %d\n", count, result);
}
