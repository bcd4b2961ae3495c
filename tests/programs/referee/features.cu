// What CUDA C++ offers beyond arithmetic. Each kernel prints a hash of what its threads stored.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

namespace cg = cooperative_groups;
using U64 = unsigned long long;
constexpr int CELLS = 4096;
constexpr unsigned ALL = 0xffffffff;

#define KERNEL(NAME) __global__ void NAME(U64* out)
#define T (int)(blockIdx.x * blockDim.x + threadIdx.x)
__device__ void put(U64* out, U64 value) { out[T] = out[T] * 1000003 + value; }

KERNEL(indices) {
  const int t = threadIdx.x + 3 * (threadIdx.y + 5 * threadIdx.z);
  const int b = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  unsigned lane, below, from;
  asm("mov.u32 %0, %%laneid; mov.u32 %1, %%lanemask_lt; mov.u32 %2, %%lanemask_ge;" : "=r"(lane), "=r"(below), "=r"(from));
  out[b * 60 + t] = lane + 3ull * below + 7ull * from + blockDim.z * gridDim.z * warpSize;
}

KERNEL(shuffles) {
  const int value = T * T + 1;
  for (int width = 2; width <= 32; width *= 4)
    for (int step = 0; step < 40; step += 3) {
      put(out, __shfl_sync(ALL, value, step - T, width));
      put(out, __shfl_up_sync(ALL, value, step, width));
      put(out, __shfl_down_sync(ALL, value, step, width));
      put(out, __shfl_xor_sync(ALL, value * 0x100000001ll, step, width));
    }
}

KERNEL(votes) {
  for (int every = 1; every < 70; every *= 4) {
    const bool yes = T % every == 0;
    put(out, __all_sync(ALL, yes) + 2 * __any_sync(ALL, !yes) + 4 * __uni_sync(ALL, yes));
    put(out, __ballot_sync(T % 32 < 16 ? 0xffff : 0xffff0000, yes));
    put(out, __match_any_sync(ALL, T / every));
    put(out, __match_any_sync(ALL, (U64)(T % every) << 32));
    int same;
    put(out, __match_all_sync(ALL, T / every, &same));
    put(out, same);
  }
}

KERNEL(meeting_across_paths) {
  __shared__ int cells[64];
  if (T % 3 == 0) {
    cells[T] = 5 * T;
    __syncwarp();
    put(out, cells[T ^ 1]);
    put(out, __shfl_xor_sync(ALL, T + 100, 2));
  } else {
    cells[T] = -T;
    __syncwarp();
    put(out, __shfl_xor_sync(ALL, 3 * T, 2) + cells[T ^ 4]);
  }
  if (T % 32 >= 20) return;
  put(out, __ballot_sync(ALL, 1));
}

KERNEL(counting_barriers) {
  put(out, __syncthreads_count(T % 3 == 0));
  put(out, __syncthreads_and(T < 99) + 2 * __syncthreads_and(1) + 4 * __syncthreads_or(T == 77) + 8 * __syncthreads_or(0));
}

KERNEL(named_barriers) {
  __shared__ int cells[32];
  if (T < 32) {
    cells[T] = T * 7;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (T < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    put(out, cells[63 - T]);
  }
}

template <typename Cell>
__device__ void integer_atomics(Cell* cell, Cell value) {
  atomicAdd(cell, value);
  atomicMin(cell + 1, value);
  atomicMax(cell + 2, value);
  atomicAnd(cell + 3, value | 0x70);
  atomicOr(cell + 4, value & 0x3333);
  atomicXor(cell + 5, value);
  atomicExch(cell + 6, (Cell)9);
  for (Cell seen = 0, old; (old = atomicCAS(cell + 7, seen, seen + 3)) != seen;) seen = old;
}

__device__ void all_atomics(U64* cells) {
  integer_atomics((int*)cells, T * 37 - 999);
  integer_atomics((unsigned*)(cells + 4), T * 0x01234567u);
  integer_atomics(cells + 8, T * 0x0123456789abcdefull);
  atomicMin((long long*)cells + 16, -T * 0x100000001ll);
  atomicInc((unsigned*)(cells + 17), 16);
  atomicDec((unsigned*)(cells + 18), 22);
  atomicAdd((float*)(cells + 19), T * 0.25f);
  atomicAdd((float*)(cells + 20), 1e-42f);
  atomicAdd((double*)(cells + 21), T * 0.5);
  atomicAdd((__half*)(cells + 22), __float2half(0.5f));
  atomicAdd((__half2*)(cells + 23), __floats2half2_rn(1, -2));
  atomicCAS((unsigned short*)(cells + 24) + 1, (unsigned short)0, (unsigned short)7);
  atomicAdd_block((int*)(cells + 25) + blockIdx.x, 2);
  atomicSub_system((int*)(cells + 27), 3);
}

KERNEL(global_atomics) { all_atomics(out); }

KERNEL(shared_atomics) {
  __shared__ U64 cells[32];
  if (T < 32) cells[T] = 0;
  __syncthreads();
  all_atomics(cells);
  __syncthreads();
  put(out, cells[T % 32]);
}

__device__ int lock, tickets;

KERNEL(lock_in_every_thread) {
  while (atomicCAS(&lock, 0, 1) != 0) {}
  __threadfence();
  *(volatile U64*)out = *(volatile U64*)out + T;
  __threadfence();
  atomicExch(&lock, 0);
}

KERNEL(last_block_sums) {
  out[1 + blockIdx.x] = blockIdx.x * blockIdx.x;
  __threadfence();
  if (atomicAdd(&tickets, 1) != gridDim.x - 1) return;
  __threadfence();
  for (int block = 0; block < gridDim.x; block++) out[0] += ((volatile U64*)out)[1 + block];
}

KERNEL(waits_for_the_last_block) {
  if (blockIdx.x == gridDim.x - 1) atomicExch(out, 5);
  while (atomicAdd(out, 0) == 0) {}
  out[1 + blockIdx.x] = 1;
}

struct Odd {
  char tag;
  short count;
  double weight;
  int parts[3];
};
__constant__ Odd table[2] = {{'a', -2, 0.5, {1, 2, 3}}, {'b', 9, -8, {4, 5, 6}}};
__device__ int numbers[4] = {11, 22, 33, 44};
__device__ int* second_number = numbers + 1;
__device__ const char* words[2] = {"left", "right"};

KERNEL(vectors_and_narrow_types) {
  extern __shared__ uint4 room[];
  room[T] = make_uint4(T * 0x01030507, ~T, T << 20, 0x80ff7f01);
  __syncthreads();
  const char4 bytes = ((char4*)room)[T + 3];
  const short4 shorts = ((short4*)room)[T + 1];
  const uchar2 pair = ((uchar2*)room)[5 * T];
  const longlong2 longs = ((longlong2*)room)[63 - T];
  put(out, bytes.x + 3 * bytes.y + 5 * bytes.w + shorts.y * 7ll + shorts.z + pair.y + (longs.x ^ longs.y));
  put(out, (long long)((signed char*)room)[T * 3] + ((short*)room)[T] + ((unsigned short*)room)[T + 9]);
  ((char4*)(out + 100))[T] = make_char4(bytes.w, bytes.z, -T, 1);
  ((short2*)(out + 200))[T] = make_short2(shorts.w, -T);
  ((char*)(out + 300))[3 * T] = T;
  ((float4*)(out + 400))[T] = make_float4(T, 1, -T, 2);
  put(out, ((char*)(out + 100))[4 * T + 2] + ((short*)(out + 200))[2 * T + 1] + __ldg(numbers + T % 4));
}

__noinline__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__noinline__ __device__ int read_through(const int* pointer) { return *pointer + __isShared(pointer) + 2 * __isGlobal(pointer) + 4 * __isLocal(pointer); }
__noinline__ __device__ Odd changed(Odd odd, char tag) {
  odd.parts[tag % 3] += odd.count;
  odd.tag = tag;
  return odd;
}
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[3])(int) = {twice, negated, fibonacci};
struct Shape {
  __device__ virtual int area(int side) const { return side; }
};
struct Square : Shape {
  __device__ int area(int side) const override { return side * side; }
};

KERNEL(calls) {
  __shared__ int shared[64];
  int local[9];
  for (int at = 0; at < 9; at++) local[at] = shared[T] = at * T;
  put(out, fibonacci(T % 9));
  put(out, operations[T % 3](T % 7));
  put(out, read_through(T % 3 == 0 ? local + T % 9 : T % 3 == 1 ? shared + T : second_number));
  const Odd odd = changed(table[T % 2], T);
  put(out, odd.tag + odd.parts[T % 3] + (int)(4 * odd.weight) + words[T % 2][T % 4]);
  const Shape* shape = T % 2 ? new Shape : new Square;
  put(out, shape->area(T));
  delete shape;
  put(out, __ballot_sync(ALL, 1));
}

__global__ void struct_argument(U64* out, char first, const __grid_constant__ Odd odd, Odd copy) {
  copy.parts[T % 3] = T;
  put(out, first + odd.tag + odd.parts[T % 3] + copy.parts[(T + 1) % 3] + read_through(&copy.parts[1]) + (int)odd.weight);
}

KERNEL(loops_and_switches) {
  int steps = 0;
  for (unsigned n = T + 1; n != 1; steps++) {
    if (steps > 90) return;
    switch (n % 8) {
      case 0: n /= 8; continue;
      case 4: n /= 4; break;
      case 2: case 6: n /= 2; break;
      case 5: put(out, n);
      default: n = 3 * n + 1;
    }
    put(out, steps);
  }
}

KERNEL(groups) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  put(out, cg::reduce(tile, T, cg::plus<int>()) + tile.shfl(T, 3) + tile.ballot(T % 3 == 0));
  block.sync();
  const auto label = cg::labeled_partition(cg::tiled_partition<32>(block), T % 3);
  put(out, label.size() * 100 + label.thread_rank() + label.shfl(T, 1));
}

KERNEL(grid_sync) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < 3; round++) {
    const U64 theirs = out[(T + 333) % grid.size()];
    grid.sync();
    out[T] = theirs * 3 + T;
    grid.sync();
  }
}

KERNEL(printing) {
  if (T % 16 != 1) return;
  printf("%d %5u|%-4x|%+lld %c %s %.3s %% %08.3f %g %e %hd %lu %#o\n", -T, T, 10 * T, -1ll << 40, 'a' + T, words[T / 16],
         "abcdef", T / 3.0f, 1e20, 0.5, (short)-3, sizeof(Odd), 8);
}

U64* device;

void show(const char* name) {
  std::vector<U64> cells(CELLS);
  const cudaError_t error = cudaMemcpy(cells.data(), device, CELLS * 8, cudaMemcpyDeviceToHost);
  U64 hash = 0;
  for (U64 cell : cells) hash = (hash ^ hash >> 29 ^ cell) * 0x9e3779b97f4a7c15 + 1;
  printf("%s: %s %016llx\n", name, cudaGetErrorName(error), hash);
  cudaMemset(device, 0, CELLS * 8);
}
#define RUN(NAME, ...) NAME<<<__VA_ARGS__>>>(device), show(#NAME)

int main() {
  cudaMalloc(&device, CELLS * 8);
  cudaMemset(device, 0, CELLS * 8);
  RUN(indices, dim3(2, 3, 2), dim3(3, 5, 4));
  RUN(shuffles, 1, 64);
  RUN(votes, 1, 64);
  RUN(meeting_across_paths, 1, 64);
  RUN(counting_barriers, 1, 100);
  RUN(named_barriers, 1, 96);
  RUN(global_atomics, 3, 40);
  RUN(shared_atomics, 1, 70);
  RUN(lock_in_every_thread, 3, 40);
  RUN(last_block_sums, 200, 1);
  RUN(waits_for_the_last_block, 100, 1);
  RUN(vectors_and_narrow_types, 1, 64, 1024);
  RUN(calls, 1, 64);
  const Odd odd = {'x', 3, 6.5, {7, 8, 9}};
  struct_argument<<<1, 40>>>(device, -5, odd, odd), show("struct_argument");
  RUN(loops_and_switches, 2, 48);
  RUN(groups, 1, 64);
  void* arguments[] = {&device};
  cudaLaunchCooperativeKernel((void*)grid_sync, 12, 64, arguments), show("grid_sync");
  RUN(printing, 1, 32);
}
