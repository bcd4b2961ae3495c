#include <cuda_runtime.h>

#include <cstdio>

#include "settings.h"

int step(float* forces);

int main() {
  float first = 0, *forces = nullptr;
  cudaMalloc(&forces, BODIES * sizeof(float));
  const int pulls = step(forces);
  cudaMemcpy(&first, forces, sizeof first, cudaMemcpyDeviceToHost);
  std::printf("%s: %d pulls, the first of %g\n", TITLE, pulls, first);
}
