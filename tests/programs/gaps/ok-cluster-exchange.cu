// Two blocks of a cluster read each other's shared memory, and then each other's global cells.
#include <cooperative_groups.h>

#include "check.cuh"
namespace cg = cooperative_groups;

constexpr int N = 64;

__global__ void __cluster_dims__(2, 1, 1) exchange(int *passed, int *out) {
    __shared__ int mine[N], given[N];
    cg::cluster_group cluster = cg::this_cluster();
    int t = threadIdx.x, rank = cluster.block_rank();
    mine[t] = rank * N + t;
    passed[rank * N + t] = 1000;
    cluster.sync();
    int *theirs = cluster.map_shared_rank(mine, 1 - rank);
    int *gifts = cluster.map_shared_rank(given, 1 - rank);
    gifts[t] = theirs[t];
    cluster.sync();
    out[rank * N + t] = given[t] + passed[(1 - rank) * N + t];
}

int main() {
    int *out = fresh<int>(2 * N);
    exchange<<<2, N>>>(fresh<int>(2 * N), out);
    show(out + N + 3, 1000 + N + 3);
}
