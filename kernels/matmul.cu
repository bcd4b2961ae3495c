// C = A x B, by tiles: a block loads a tile of each, uses both, and moves on.
#include <cstdio>

constexpr int N = 24;
constexpr int T = 8;

__global__ void product(
    int* A, int* B, int* C) {
  __shared__ int a[T][T], b[T][T];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * T + x;
  int row = blockIdx.y * T + y;
  int sum = 0;
  for (int at = 0; at < N; at += T) {
    a[y][x] = A[row * N + at + x];
    b[y][x] = B[(at + y) * N + col];
    __syncthreads();  // loaded
    for (int k = 0; k < T; k++)
      sum += a[y][k] * b[k][x];
    __syncthreads();  // used
  }
  C[row * N + col] = sum;
}

int main() {
  int left[N * N], right[N * N], result[N * N], *A, *B, *C;
  for (int i = 0; i < N * N; i++) left[i] = i % 7, right[i] = i % 5;
  cudaMalloc(&A, sizeof left);
  cudaMalloc(&B, sizeof right);
  cudaMalloc(&C, sizeof result);
  cudaMemcpy(A, left, sizeof left, cudaMemcpyHostToDevice);
  cudaMemcpy(B, right, sizeof right, cudaMemcpyHostToDevice);
  product<<<dim3(N / T, N / T), dim3(T, T)>>>(A, B, C);
  cudaMemcpy(result, C, sizeof result, cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int i = 0; i < N * N; i++) {
    int want = 0;
    for (int k = 0; k < N; k++) want += left[i / N * N + k] * right[k * N + i % N];
    wrong += result[i] != want;
  }
  printf("%d of %d sums match.\n", N * N - wrong, N * N);
  return wrong > 0;
}
