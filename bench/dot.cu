// Dot product of a million elements: a grid-stride sum, then a tree reduction in each block.
#include <cstdio>
#include <vector>

constexpr int kCount = 1024 * 1024, kThreads = 256, kBlocks = 512;

__global__ void dot(const float* a, const float* b, float* partial) {
  __shared__ float cache[kThreads];
  const int t = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < kCount; i += blockDim.x * gridDim.x)
    sum += a[i] * b[i];
  cache[t] = sum;
  __syncthreads();
  for (int reach = blockDim.x / 2; reach > 0; reach /= 2) {
    if (t < reach) cache[t] += cache[t + reach];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = cache[0];
}

int main() {
  std::vector<float> a(kCount), b(kCount), partial(kBlocks);
  double want = 0, got = 0;
  for (int i = 0; i < kCount; ++i) {
    a[i] = i % 7;
    b[i] = i % 5;
    want += a[i] * b[i];
  }
  float *device_a, *device_b, *device_partial;
  cudaMalloc(&device_a, kCount * sizeof(float));
  cudaMalloc(&device_b, kCount * sizeof(float));
  cudaMalloc(&device_partial, kBlocks * sizeof(float));
  cudaMemcpy(device_a, a.data(), kCount * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b.data(), kCount * sizeof(float), cudaMemcpyHostToDevice);
  dot<<<kBlocks, kThreads>>>(device_a, device_b, device_partial);
  cudaMemcpy(partial.data(), device_partial, kBlocks * sizeof(float), cudaMemcpyDeviceToHost);
  for (float value : partial) got += value;
  std::printf("got %.0f want %.0f\n", got, want);
  return got != want;
}
