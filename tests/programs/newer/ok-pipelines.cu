// Asynchronous copies, split barriers, tensor cores and clusters, each used rightly.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr int N = 64, TILES = 4;
#define T threadIdx.x

__global__ void two_stages(const int* in, int* out) {
  __shared__ int stage[2][N];
  int sum = 0;
  __pipeline_memcpy_async(&stage[0][T], &in[T], 4);
  __pipeline_commit();
  for (int tile = 0; tile < TILES; tile++) {
    if (tile + 1 < TILES) __pipeline_memcpy_async(&stage[(tile + 1) % 2][T], &in[(tile + 1) * N + T], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    sum += stage[tile % 2][N - 1 - T];
    __syncthreads();
  }
  out[T] = sum;
}

__global__ void zero_fill(const int* in, int* out) {
  __shared__ __align__(16) int stage[4 * N];
  const unsigned to = __cvta_generic_to_shared(&stage[4 * T]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(in + 4 * T), "r"(T % 17) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  out[T] = stage[4 * T] + stage[4 * T + 1] + stage[4 * T + 2] + stage[4 * T + 3];
}

__global__ void block_pipeline(const int* in, int* out) {
  __shared__ int stage[2][N];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, fetched = 0; used < TILES; used++) {
    for (; fetched < TILES && fetched < used + 2; fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stage[fetched % 2], in + fetched * N, sizeof stage[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += stage[used % 2][N - 1 - T];
    pipeline.consumer_release();
  }
  out[T] = sum;
}

__global__ void group_copy(const int* in, int* out) {
  __shared__ int stage[N];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, stage, in, sizeof stage);
  cg::wait(block);
  out[T] = stage[N - 1 - T];
}

__global__ void arrive_then_wait(const int* in, int* out) {
  __shared__ Barrier barrier;
  __shared__ int cell[N];
  if (T == 0) init(&barrier, N);
  __syncthreads();
  int sum = 0;
  for (int tile = 0; tile < TILES; tile++) {
    cell[T] = in[tile * N + T];
    auto token = barrier.arrive();
    sum += in[T];
    barrier.wait(std::move(token));
    sum += cell[N - 1 - T];
    barrier.arrive_and_wait();
  }
  out[T] = sum;
}

__global__ void in_bulk(const int* in, int* out) {
  __shared__ Barrier barrier;
  __shared__ __align__(16) int stage[N], result[N];
  if (T == 0) init(&barrier, N);
  cuda::ptx::fence_proxy_async();
  __syncthreads();
  if (T == 0) cuda::memcpy_async(stage, in, cuda::aligned_size_t<16>(sizeof stage), barrier);
  barrier.arrive_and_wait();
  result[T] = stage[N - 1 - T];
  cuda::ptx::fence_proxy_async();
  __syncthreads();
  if (T == 0) {
    cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, result, sizeof result);
    cuda::ptx::cp_async_bulk_commit_group();
    cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>());
  }
  __syncthreads();
  result[T] = 0;
}

__global__ void named_barriers(const int* in, int* out) {
  __shared__ int cell[32], back[32];
  if (T < 32) {
    cell[T] = in[T];
    asm volatile("bar.arrive 0, 64;" ::: "memory");
    asm volatile("barrier.sync 1;" ::: "memory");
    out[T] = back[T];
  } else {
    asm volatile("bar.sync 0, 64;" ::: "memory");
    out[T] = back[T - 32] = cell[63 - T];
    asm volatile("barrier.sync 1; // the other side" ::: "memory");
  }
}

__global__ void wide_tile(const int* in, int* out) {
  out[T] = cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), in[T], cg::plus<int>());
}

__global__ void byte_atomics(const int*, int* out) {
  __shared__ __align__(4) unsigned char bytes[4];
  if (T < 4) bytes[T] = 0;
  __syncthreads();
  if (T == 40) {
    bytes[1] = 9;
  } else {
    cuda::atomic_ref<unsigned char, cuda::thread_scope_block>(bytes[0]).fetch_add(1, cuda::memory_order_relaxed);
  }
  __syncthreads();
  out[T] = bytes[T % 4];
}

__global__ void tensor_cores(const int* in, int* out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half inputs[16][24];
  __shared__ __align__(32) float product[2][16][16];
  for (int i = T; i < 256; i += N) inputs[i / 16][i % 16] = in[i] % 5;
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, T / 32);
  load_matrix_sync(a, inputs[0], 24);
  load_matrix_sync(b, inputs[0], 24);
  mma_sync(c, a, b, c);
  store_matrix_sync(product[T / 32][0], c, 16, mem_row_major);
  __syncwarp();
  unsigned row = __cvta_generic_to_shared(inputs[T % 8]), pair;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(pair) : "r"(row));
  out[T] = product[T / 32][T % 16][T % 7] + pair % 1000;
}

__global__ void __cluster_dims__(2) exchange(const int* in, int* out) {
  __shared__ int mine[N / 2], total;
  auto cluster = cg::this_cluster();
  const int rank = cluster.block_rank();
  mine[T] = in[rank * N + T];
  if (T == 0) total = 0;
  cluster.sync();
  const int theirs = cluster.map_shared_rank(mine, 1 - rank)[T];
  atomicAdd(cluster.map_shared_rank(&total, 1 - rank), theirs);
  cluster.sync();
  out[rank * N / 2 + T] = theirs + total;
}

int main() {
  int host[TILES * N], *in, *out;
  for (int i = 0; i < TILES * N; i++) host[i] = i * 40503 % 100003;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, N * sizeof(int));
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  const auto print = [&] {
    unsigned hash = cudaMemcpy(host, out, N * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) hash = 31 * hash + host[i];
    printf("got %u\n", hash);
  };
  for (auto kernel : {two_stages, zero_fill, block_pipeline, group_copy, arrive_then_wait, in_bulk,
                      named_barriers, wide_tile, byte_atomics, tensor_cores}) {
    kernel<<<1, N>>>(in, out);
    print();
  }
  exchange<<<2, N / 2>>>(in, out);
  print();
}
