// A lock needs its acquire and its release, at a scope that covers all who take it.
#include <cuda/atomic>

__device__ int lock, sums[8];

__device__ void take() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
}

__global__ void whole() {
  take();
  __threadfence();
  sums[0] += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void no_acquire() {
  take();
  sums[1] += 1;  // expect: global-race
  __threadfence();
  atomicExch(&lock, 0);
}

// Whichever block comes first, the one that lacks its fence might have come the other way round.
__global__ void one_lacks_its_acquire() {
  take();
  if (blockIdx.x != 0) __threadfence();
  sums[2] += 1;  // expect: global-race
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void one_lacks_its_release() {
  take();
  __threadfence();
  sums[3] += 1;  // expect: global-race
  if (blockIdx.x != 1) __threadfence();
  atomicExch(&lock, 0);
}

__global__ void narrow_fence() {
  take();
  __threadfence_block();
  sums[4] += 1;  // expect: global-race
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void narrow_fence_in_one_block() {
  if (threadIdx.x % 32 != 0) return;
  take();
  __threadfence_block();
  sums[5] += 1;
  __threadfence_block();
  atomicExch(&lock, 0);
}

__global__ void narrow_flag() {
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(sums[6]);
  if (blockIdx.x == 0) flag.store(1, cuda::memory_order_release);  // expect: global-race
  if (blockIdx.x == 1) sums[7] = flag.load(cuda::memory_order_acquire);  // expect: global-race
}

__device__ int ticket, parts[2], total;

__global__ void last_block() {
  parts[blockIdx.x] = 1;  // expect: tolerated-race
  __threadfence();
  if (atomicAdd(&ticket, 1) == 1) total = parts[0] + parts[1];  // expect: tolerated-race
}

int main() {
  for (auto kernel : {whole, no_acquire, one_lacks_its_acquire, one_lacks_its_release, narrow_fence,
                      narrow_flag, last_block}) {
    kernel<<<2, 1>>>();
  }
  narrow_fence_in_one_block<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
