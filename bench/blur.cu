// A stencil over a million threads, through a shared tile with a halo.
#include <cstdio>
#include <vector>

constexpr int kCount = 1 << 20, kThreads = 256, kRadius = 2;

__global__ void blur(const int* in, int* out) {
  __shared__ int tile[kThreads + 2 * kRadius];
  const int global = blockIdx.x * kThreads + threadIdx.x, local = threadIdx.x + kRadius;
  tile[local] = in[global];
  if (threadIdx.x < kRadius) {
    tile[local - kRadius] = global >= kRadius ? in[global - kRadius] : 0;
    tile[local + kThreads] = global + kThreads < kCount ? in[global + kThreads] : 0;
  }
  __syncthreads();
  int sum = 0;
  for (int offset = -kRadius; offset <= kRadius; ++offset) sum += tile[local + offset];
  out[global] = sum;
}

int main() {
  std::vector<int> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = i;
  int *in = nullptr, *out = nullptr;
  cudaMalloc(&in, kCount * sizeof(int));
  cudaMalloc(&out, kCount * sizeof(int));
  cudaMemcpy(in, values.data(), kCount * sizeof(int), cudaMemcpyHostToDevice);
  blur<<<kCount / kThreads, kThreads>>>(in, out);
  cudaMemcpy(values.data(), out, kCount * sizeof(int), cudaMemcpyDeviceToHost);
  printf("out[1000000] = %d\n", values[1000000]);
}
