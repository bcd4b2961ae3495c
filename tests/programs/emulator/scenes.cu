// Small situations whose outcome only the emulator promises. The argument names one.
#include <atomic>
#include <cstdio>
#include <string>
#include <vector>

#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void fill(int* cells, int value) { cells[T] = value; }
__global__ void copy(int* to, const int* from) { to[T] = from[T]; }
__global__ void race(int* cells) { cells[T % 97] = cells[T % 89] * 3 + T; }
__global__ void ticket(int* cells) { cells[1 + atomicAdd(cells, 1) % 99] = T; }
__global__ void count_for_ever(volatile int* cell) { for (unsigned n = 0;; n++) *cell = n; }
__global__ void wait_for_each_other() {
  if (T < 32) asm volatile("bar.sync 1, 64;"); else asm volatile("bar.sync 2, 64;");
}
__global__ void add_pair(float2* sums) { atomicAdd(sums, make_float2(1, 2)); }
__global__ void linger(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) __nanosleep(1000);
}
__global__ void long_sum(int* cells) {
  __shared__ volatile int sums[64];
  sums[T] = 0;
  for (int n = 0; n < 40000; n++) sums[T] += n & 1;
  cells[T] = sums[63 - T];  // races after the kept part of the log
}
__global__ void sum_without_barriers(int* out) {
  __shared__ volatile int cells[256];
  cells[threadIdx.x] = 1;
  __syncthreads();
  for (int reach = blockDim.x / 2; reach > 0; reach /= 2)
    if (threadIdx.x < reach) cells[threadIdx.x] += cells[threadIdx.x + reach];
  if (threadIdx.x == 0) *out = cells[0];
}
__global__ void one_block_overruns(int* cells) { cells[blockIdx.x == 12345 ? -1 : (int)T] = 1; }

int *device, *pinned;

int fetched(int index = 0) {
  int value = 0;
  cudaMemcpy(&value, device + index, 4, cudaMemcpyDeviceToHost);
  return value;
}

void pipeline(char* host) {
  constexpr size_t kChunk = 1 << 20;
  for (int chunk = 0; chunk < 3; chunk++) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemcpyAsync((char*)device + chunk * kChunk, host + chunk * kChunk, kChunk, cudaMemcpyHostToDevice, stream);
    linger<<<1, 1, 0, stream>>>(60000);
    cudaMemcpyAsync(host + chunk * kChunk, (char*)device + chunk * kChunk, kChunk, cudaMemcpyDeviceToHost, stream);
  }
}

int main(int, char** argv) {
  const std::string scene = argv[1];
  cudaMalloc(&device, 32 << 20);
  cudaMallocHost(&pinned, 4 << 20);
  int* managed;

  if (scene == "junk") printf("%x", fetched(5));
  if (scene == "wild") {
    static int host[32];
    fill<<<1, 32>>>(host, 7);
    printf("%s ", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%d", host[0]);
  }
  if (scene == "races") {
    cudaMemset(device, 0, 400);
    race<<<700, 64>>>(device);
    cudaMemset(device, 0, 4);
    ticket<<<200, 64>>>(device);
    race<<<20, 64>>>(device);
    for (int at = 0; at < 97; at++) printf("%d ", fetched(at));
  }
  if (scene == "sum") {
    for (int threads : {128, 256}) sum_without_barriers<<<1, threads>>>(device), printf("%d ", fetched() == threads);
  }
  if (scene == "endless") count_for_ever<<<2, 32>>>(device);
  if (scene == "deadlock") wait_for_each_other<<<1, 64>>>();
  if (scene == "pair") add_pair<<<1, 1>>>((float2*)device);
  if (scene == "ipc") cudaIpcCloseMemHandle(nullptr);
  if (scene == "long") long_sum<<<1, 64>>>(device);
  if (scene == "large") one_block_overruns<<<30000, 256>>>(device);
  if (scene == "waves") linger<<<300, 1024>>>(5000);
  if (scene == "pinned") pipeline((char*)pinned);
  if (scene == "pageable") pipeline(std::vector<char>(4 << 20).data());
  if (scene == "stale") {
    cudaMallocManaged(&managed, 256);
    for (int at = 0; at < 64; at++) managed[at] = at;
    copy<<<1, 32>>>(managed, managed + 32);
    printf("%d ", managed[40]);  // the kernel only reads this
    printf("%d ", managed[1]);   // and writes this
    cudaDeviceSynchronize();
    printf("%d", managed[1]);
  }
  if (scene == "neighbour") {
    cudaMemsetAsync(device, 0, 64);
    cudaMemcpyAsync(pinned, device, 64, cudaMemcpyDeviceToHost);
    pinned[16] = 3;
    printf("%d", pinned[16]);
  }
  if (scene == "spin") {
    *pinned = 0;
    fill<<<1, 1>>>(pinned, 9);
    while (*(volatile int*)pinned == 0) {}
    printf("%d", *pinned);
  }
  if (scene == "callback") {
    static std::atomic<bool> called;
    cudaLaunchHostFunc(0, [](void*) { called = true; }, nullptr);
    while (!called) {}
    printf("called");
  }
  cudaDeviceSynchronize();
}
