// Launches from device code: what a child sees, and in which order the device's streams run.
#include <cstdio>

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }
__global__ void twice(int* cells) { cells[threadIdx.x] *= 2; }
__global__ void total(const int* cells, int count, int* sum) {
  for (int i = 0; i < count; ++i) *sum += cells[i];
}
__global__ void nested(int* number, int depth) {
  *number = *number * 10 + depth;
  if (depth < 3) nested<<<1, 1>>>(number, depth + 1);
}

__global__ void orders(int* out) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 8);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 9);
  nested<<<1, 1>>>(out, 1);
  append<<<1, 1>>>(out, 4);
  cudaStream_t one, other;
  cudaEvent_t done;
  cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  append<<<1, 1, 0, one>>>(out + 1, 5);
  cudaEventRecord(done, one);
  cudaStreamWaitEvent(other, done, 0);
  append<<<1, 1, 0, other>>>(out + 1, 6);
  cudaStreamDestroy(one), cudaStreamDestroy(other), cudaEventDestroy(done);
  append<<<1, 1, 0, cudaStreamFireAndForget>>>(out + 2, 7);
  append<<<1, 2048>>>(out + 3, 1);
  out[4] = cudaPeekAtLastError(), out[5] = cudaGetLastError(), out[6] = cudaGetLastError();
  out[7] = cudaStreamCreateWithFlags(&one, 0);
}

__global__ void hands_over(int* cells, int* sum) {
  int* own = cells + blockIdx.x * blockDim.x;
  own[threadIdx.x] = threadIdx.x + blockIdx.x;
  __syncthreads();
  if (threadIdx.x != 0) return;
  twice<<<1, blockDim.x>>>(own);
  if (blockIdx.x == 0) total<<<1, 1, 0, cudaStreamTailLaunch>>>(cells, gridDim.x * blockDim.x, sum);
}

int main() {
  int *out, *cells, host[9];
  cudaMalloc(&out, sizeof host), cudaMemset(out, 0, sizeof host), cudaMalloc(&cells, 3 * 64 * sizeof(int));
  orders<<<1, 1>>>(out);
  hands_over<<<3, 64>>>(cells, out + 8);
  printf("%s\n", cudaGetErrorName(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost)));
  for (const int value : host) printf("%d\n", value);
}
