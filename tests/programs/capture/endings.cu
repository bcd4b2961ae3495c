// Ends in the way that its argument names, after a kernel that prints.
#include <cstdio>
#include <cstdlib>
#include <string>

__device__ int total;

__global__ void add(int* values, int trips) {
  for (int trip = 0; trip < trips; ++trip) atomicAdd(&values[threadIdx.x], 1);
  if (threadIdx.x == 0) printf("device %d\n", ++total);
}

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "return";
  int* values;
  cudaMalloc(&values, 64 * sizeof(int));
  cudaMemset(values, 0, 64 * sizeof(int));
  add<<<1, 64>>>(values, ending == "flood" ? 100000 : 1);
  if (ending == "unwaited") return 0;
  int first = 0;
  cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
  std::printf("%d\n", first);

  if (ending == "abort") std::abort();
  if (ending == "fault") add<<<1, 64>>>(nullptr, 1);
  if (ending == "reset") {
    cudaDeviceReset();
    cudaMalloc(&values, 64 * sizeof(int));
    add<<<1, 64>>>(values, 0);
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
