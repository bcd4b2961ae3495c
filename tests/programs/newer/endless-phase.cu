// The barrier expects all 64 threads, and only the first warp arrives.
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void half_come() {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  if (threadIdx.x < 32) barrier.arrive_and_wait();  // expect: hang
}

int main() {
  half_come<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
