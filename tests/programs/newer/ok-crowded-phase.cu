// Many warps arrive at a split barrier, most of them long after the first has begun to wait.
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void gather(const double* in, double* out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ double sums[24];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  const int warp = threadIdx.x / 32;
  double sum = 0;
  for (int i = 0; i < warp % 4; ++i) sum += in[i * blockDim.x + threadIdx.x];
  if (threadIdx.x % 32 == 0) sums[warp] = sum;
  barrier.wait(barrier.arrive());
  if (threadIdx.x < 24) out[blockIdx.x * 24 + threadIdx.x] = sums[threadIdx.x];
}

int main() {
  double *in, *out;
  cudaMalloc(&in, 3 * 768 * sizeof(double));
  cudaMalloc(&out, 264 * 24 * sizeof(double));
  cudaMemset(in, 0, 3 * 768 * sizeof(double));
  gather<<<264, 768>>>(in, out);
  return cudaDeviceSynchronize();
}
