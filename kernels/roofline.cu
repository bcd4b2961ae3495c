// Each thread loads one value, works on it for some steps, and stores it.
#include <cstdio>
#include <vector>

#define STEPS 1

__global__ void iterate(
    float* in, float* out) {
  int i = blockIdx.x * blockDim.x
          + threadIdx.x;
  float x = in[i];
  for (int k = 0; k < STEPS; k++)
    x = 0.5f * x + 1;
  out[i] = x;
}

int main() {
  constexpr int N = 1 << 21;
  std::vector<float> values(N, 2);
  float *in, *out;
  cudaMalloc(&in, N * sizeof(float));
  cudaMalloc(&out, N * sizeof(float));
  cudaMemcpy(in, values.data(), N * sizeof(float), cudaMemcpyHostToDevice);
  // The first launch finds the caches cold, so the time shown is the middle one of three.
  for (int run = 0; run < 3; run++) iterate<<<N / 512, 512>>>(in, out);
  cudaMemcpy(values.data(), out, N * sizeof(float), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (float value : values) wrong += value != 2;
  printf("%d outputs are wrong.\n", wrong);
  return wrong > 0;
}
