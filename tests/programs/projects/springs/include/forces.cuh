#pragma once

#include "settings.h"

extern __constant__ float stiffness;
extern __device__ int pulls;

__device__ float pull(const float* places, int body);

template <typename T>
__noinline__ __device__ T twice(T value) {
  return value + value;
}
