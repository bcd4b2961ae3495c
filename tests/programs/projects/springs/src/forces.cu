#include "forces.cuh"

__constant__ float stiffness = 0.25F;
__device__ int pulls;

__device__ float pull(const float* places, int body) {
  atomicAdd(&pulls, 1);
  return stiffness * twice(places[BODIES - 1 - body]);
}
