// An index that leaves a thread's own array, for the next one or for nothing.
__device__ float results[32];

__global__ void into_the_next(int n, int k) {
  float first[4] = {}, second[4] = {};
  for (int i = 0; i < n; i++) first[i] = i;  // expect: out-of-bounds
  second[k] = 1;
  results[threadIdx.x] = first[k] + second[k + 1];
}

__global__ void from_the_middle(int k) {
  float window[5];
  for (int i = 0; i < 5; i++) window[i] = sinf(threadIdx.x + i);
  const float* centre = window + 2;
  results[threadIdx.x] = centre[-k] + centre[k];
}

int main() {
  from_the_middle<<<1, 32>>>(2);
  into_the_next<<<1, 32>>>(5, 2);
  return cudaDeviceSynchronize();
}
