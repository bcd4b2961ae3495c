// Four chunks are each copied in, worked on and copied out.
#include <cstdio>
#include <cstdlib>

#define STREAMS 4
#define PINNED 1
#define DEFAULT_CALL 0

const int count = 1 << 22;
const size_t n = count * sizeof(int);
const cudaMemcpyKind toGpu = cudaMemcpyHostToDevice;
const cudaMemcpyKind toHost = cudaMemcpyDeviceToHost;

__global__ void work(int* data) {
  int step = gridDim.x * blockDim.x;
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < count; i += step) data[i] = 3 * data[i] + 1;
}

void pipeline(int** h, int** d, cudaStream_t* st, int* flag) {
  for (int i = 0; i < 4; i++) {
    auto s = st[i % STREAMS];
    cudaMemcpyAsync(
        d[i], h[i], n, toGpu, s);
    work<<<16, 256, 0, s>>>(d[i]);
    cudaMemcpyAsync(
        h[i], d[i], n, toHost, s);
#if DEFAULT_CALL
    cudaMemsetAsync(flag, 0, 4);
#endif
  }
  cudaDeviceSynchronize();
}

int main() {
  int *h[4], *d[4], *flag;
  cudaStream_t st[STREAMS];
  for (auto& stream : st) cudaStreamCreate(&stream);
  cudaMalloc(&flag, sizeof(int));
  for (int i = 0; i < 4; i++) {
    cudaMalloc(&d[i], n);
#if PINNED
    cudaMallocHost(&h[i], n);
#else
    h[i] = (int*)malloc(n);
#endif
    for (int k = 0; k < count; k++) h[i][k] = k + i;
  }

  pipeline(h, d, st, flag);

  int wrong = 0;
  for (int i = 0; i < 4; i++) {
    for (int k = 0; k < count; k++) wrong += h[i][k] != 3 * (k + i) + 1;
  }
  if (wrong > 0) {
    printf("%d outputs are wrong.\n", wrong);
    return 1;
  }
  printf("All four chunks match.\n");
}
