// Cooperative groups and CUB synchronise in their own ways, and none of them is a fault.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace cg = cooperative_groups;

constexpr int kThreads = 128, kBlocks = 4, kCount = kThreads * kBlocks;

__global__ void tiles(const int *in, int *out) {
    __shared__ int stage[kThreads];
    const auto block = cg::this_thread_block();
    const auto tile = cg::tiled_partition<8>(block);
    stage[threadIdx.x] = in[threadIdx.x];
    tile.sync();
    int sum = cg::reduce(tile, stage[threadIdx.x ^ 7], cg::plus<int>());
    if (threadIdx.x % 3 == 0) sum += cg::coalesced_threads().shfl(sum, 0);
    block.sync();
    out[threadIdx.x] = sum + stage[kThreads - 1 - threadIdx.x];
}

__global__ void wholeGrid(int *cells) {
    const auto grid = cg::this_grid();
    const int i = grid.thread_rank();
    for (int round = 0; round < 3; round++) {
        const int ahead = cells[(i + kThreads) % kCount];
        grid.sync();
        cells[i] = ahead + 1;
        grid.sync();
    }
}

__global__ void collectives(const int *in, int *out, int valid) {
    using Load = cub::BlockLoad<int, kThreads, 2, cub::BLOCK_LOAD_TRANSPOSE>;
    using Scan = cub::BlockScan<int, kThreads>;
    using Reduce = cub::BlockReduce<int, kThreads>;
    using Raking = cub::BlockReduce<int, kThreads, cub::BLOCK_REDUCE_RAKING>;
    __shared__ union {
        Load::TempStorage load;
        Scan::TempStorage scan;
    } storage;
    __shared__ Reduce::TempStorage reduceStorage;
    __shared__ Raking::TempStorage rakingStorage;
    int items[2];
    Load(storage.load).Load(in, items, valid, 0);
    __syncthreads();
    Scan(storage.scan).InclusiveSum(items, items);
    const int sum = Reduce(reduceStorage).Sum(items[0], valid);
    const int again = Raking(rakingStorage).Sum(items[1], valid);
    if (threadIdx.x == 0) *out = sum + again;
}

int main() {
    int *in, *out;
    cudaMalloc(&in, kCount * sizeof(int));
    cudaMalloc(&out, kCount * sizeof(int));
    cudaMemset(in, 0, kCount * sizeof(int));
    tiles<<<1, kThreads>>>(in, out);
    void *arguments[] = {&in};
    cudaLaunchCooperativeKernel(reinterpret_cast<void *>(wholeGrid), kBlocks, kThreads, arguments);
    collectives<<<1, kThreads>>>(in, out, 70);
    return cudaDeviceSynchronize();
}
