// cuRAND's host API and its device functions, within NVTX ranges.
#include <curand.h>
#include <curand_kernel.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

constexpr int kCount = 4096;

__global__ void add_draws(unsigned* bits) {
  curandState state;
  curand_init(7, threadIdx.x, 0, &state);
  bits[threadIdx.x] += curand(&state);
}

int main() {
  unsigned *bits, host_bits[kCount];
  float *numbers, host_numbers[kCount];
  cudaMalloc(&bits, sizeof host_bits);
  cudaMalloc(&numbers, sizeof host_numbers);
  nvtxRangePushA("all generators");
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32}) {
    const nvtxRangeId_t range = nvtxRangeStartA("one generator");
    curandGenerator_t generator;
    curandCreateGenerator(&generator, type);
    if (type != CURAND_RNG_QUASI_SOBOL32) curandSetPseudoRandomGeneratorSeed(generator, 1234);
    curandGenerate(generator, bits, kCount);
    add_draws<<<1, 4>>>(bits);
    curandGenerateUniform(generator, numbers, kCount);
    curandGenerateNormal(generator, numbers, 2, 10, 2);
    cudaMemcpy(host_bits, bits, sizeof host_bits, cudaMemcpyDeviceToHost);
    cudaMemcpy(host_numbers, numbers, sizeof host_numbers, cudaMemcpyDeviceToHost);
    std::printf("%d: %08x %08x %.3f %.7f\n", type, host_bits[3], host_bits[kCount - 1], host_numbers[1], host_numbers[kCount - 1]);
    curandDestroyGenerator(generator);
    nvtxRangeEnd(range);
  }
  nvtxRangePop();
}
