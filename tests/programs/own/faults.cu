// Launches a kernel, and then goes wrong in the way that its argument names.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

__global__ void fill(int* out) { out[threadIdx.x] = 1; }

__global__ void spin(volatile int* out) {
  while (*out == 1) {}
}

__global__ void look(const int* in, int* out) {
  if (in[threadIdx.x] == 2) *out = 1;
}

int main(int, char** argv) {
  const auto is = [&](const char* way) { return strcmp(argv[1], way) == 0; };
  int* data;
  cudaMalloc(&data, 64 * sizeof(int));
  fill<<<1, 32>>>(data);
  cudaDeviceSynchronize();
  puts("so far, so good");

  for (volatile bool loops = is("loop"); loops;) {}
  while (is("flood")) printf("%4000d\n", 1);
  for (int i = 0; is("eat") && i < 1000; ++i) {
    char* volatile more = (char*)malloc(1 << 20);
    memset(more, 1, 1 << 20);
  }
  const rlimit no_room = {1, 1};
  if (is("disk")) setrlimit(RLIMIT_FSIZE, &no_room);
  if (is("crash")) *(volatile int*)data = *(volatile int*)nullptr;
  if (is("exit")) exit(3);
  if (is("spin")) spin<<<1, 32>>>(data);
  if (is("grid")) look<<<dim3(2147483647, 65535), 32>>>(data, data + 32);
  if (is("allocate")) cudaMalloc(&data, size_t{1} << 50);
  const cudaError_t error = cudaDeviceSynchronize() ?: cudaGetLastError();
  if (error) fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error ? 1 : 0;
}
