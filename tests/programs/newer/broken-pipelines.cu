// The kernels of ok-pipelines.cu, each with one wait missing or misplaced.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>
#include <cuda/ptx>
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr int N = 64;
#define T threadIdx.x

__global__ void waits_for_too_few(const int* in, int* out) {
  __shared__ int stage[2][N];
  __pipeline_memcpy_async(&stage[0][T], &in[T], 4);
  __pipeline_commit();
  __pipeline_memcpy_async(&stage[1][T], &in[N + T], 4);  // expect: shared-race
  __pipeline_commit();
  __pipeline_wait_prior(1);
  out[T] = stage[0][T];
  out[T] += stage[1][T];  // expect: shared-race
}

__global__ void waits_after_the_barrier(const int* in, int* out) {
  __shared__ int stage[N];
  __pipeline_memcpy_async(&stage[T], &in[T], 4);  // expect: shared-race
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  out[T] = stage[N - 1 - T];  // expect: shared-race
}

__global__ void overwrites_a_copy(const int* in, int* out) {
  __shared__ int stage[N];
  __pipeline_memcpy_async(&stage[T], &in[T], 4);  // expect: shared-race
  __pipeline_commit();
  if (T == 3) stage[T] = -1;  // expect: shared-race
  __pipeline_wait_prior(0);
  out[T] = stage[T];
}

__global__ void reads_between_arrival_and_wait(const int* in, int* out) {
  __shared__ Barrier barrier;
  __shared__ int cell[N];
  if (T == 0) init(&barrier, N);
  __syncthreads();
  cell[T] = in[T];  // expect: shared-race
  auto token = barrier.arrive();
  out[T] = cell[N - 1 - T];  // expect: shared-race
  barrier.wait(std::move(token));
}

__global__ void reads_a_bulk_copy_early(const int* in, int* out) {
  __shared__ Barrier barrier;
  __shared__ __align__(16) int stage[N];
  if (T == 0) init(&barrier, N);
  __syncthreads();
  if (T == 0) cuda::memcpy_async(stage, in, cuda::aligned_size_t<16>(sizeof stage), barrier);  // expect: shared-race
  __syncthreads();
  out[T] = stage[T];  // expect: shared-race
  barrier.arrive_and_wait();
}

__global__ void reuses_a_bulk_source(const int* in, int* out) {
  __shared__ __align__(16) int result[N];
  result[T] = in[T];
  __syncthreads();
  if (T == 0) cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, result, sizeof result);  // expect: shared-race
  __syncthreads();
  result[T] = 0;  // expect: shared-race
  cuda::ptx::cp_async_bulk_commit_group();
  cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>());
}

__global__ void only_arrives(const int* in, int* out) {
  __shared__ int cell[32];
  if (T < 32) {
    cell[T] = in[T];  // expect: shared-race
    asm volatile("bar.sync 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    out[T] = cell[T - 32];  // expect: shared-race
  }
}

__global__ void counts_only_itself(const int* in, int* out) {
  __shared__ int cell[32];
  if (T < 32) {
    cell[T] = in[T];  // expect: shared-race
    asm volatile("bar.sync 0, 32;" ::: "memory");
  } else {
    out[T] = cell[T - 32];  // expect: shared-race
  }
}

__global__ void __cluster_dims__(2) waits_for_its_block_alone(const int* in, int* out) {
  __shared__ int mine[N];
  auto cluster = cg::this_cluster();
  cluster.sync();
  mine[T] = in[T];  // expect: shared-race
  __syncthreads();
  out[blockIdx.x * N + T] = cluster.map_shared_rank(mine, 1 - blockIdx.x)[T];  // expect: shared-race
  cluster.sync();
}

// A GPU may fault on these two.
__global__ void __cluster_dims__(2) leaves_early(const int* in, int* out) {
  __shared__ int mine[N];
  auto cluster = cg::this_cluster();
  mine[T] = in[T];
  cluster.sync();
  out[blockIdx.x * N + T] = cluster.map_shared_rank(mine, 1 - blockIdx.x)[T];  // expect: shared-race
}

__global__ void __cluster_dims__(2) starts_early(const int* in, int* out) {
  __shared__ int given[N];
  auto cluster = cg::this_cluster();
  cluster.map_shared_rank(given, 1 - blockIdx.x)[T] = in[T];  // expect: shared-race
  cluster.sync();
  out[blockIdx.x * N + T] = given[T];
}

int main() {
  int *in, *out;
  cudaMalloc(&in, 2 * N * sizeof(int));
  cudaMalloc(&out, 2 * N * sizeof(int));
  cudaMemset(in, 1, 2 * N * sizeof(int));
  for (auto kernel : {waits_for_too_few, waits_after_the_barrier, overwrites_a_copy,
                      reads_between_arrival_and_wait, reads_a_bulk_copy_early, reuses_a_bulk_source,
                      only_arrives, counts_only_itself}) {
    kernel<<<1, N>>>(in, out);
  }
  for (auto kernel : {waits_for_its_block_alone, leaves_early, starts_early}) kernel<<<2, N>>>(in, out);
  return cudaDeviceSynchronize();
}
