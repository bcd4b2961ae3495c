// One product of two matrices, with lanes on different rows and then in tiles.
#define TILE 16

constexpr int n = 96;

__global__ void naive(const float* A, const float* B, float* C) {
  int row = blockIdx.x * 32 + threadIdx.x, column = blockIdx.y * 32 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += A[row * n + k] * B[k * n + column];
  C[row * n + column] = sum;
}

__global__ void tiled(const float* A, const float* B, float* C) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int tile = 0; tile < n; tile += TILE) {
    a[y][x] = A[row * n + tile + x];
    b[y][x] = B[(tile + y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum = fmaf(a[y][k], b[k][x], sum);
    __syncthreads();
  }
  C[row * n + column] = sum;
}

int main() {
  float *A, *B, *C;
  for (float** matrix : {&A, &B, &C}) {
    cudaMalloc(matrix, n * n * sizeof(float));
    cudaMemset(*matrix, 0, n * n * sizeof(float));
  }
  naive<<<dim3(n / 32, n / 32), dim3(32, 32)>>>(A, B, C);
  for (int repeat = 0; repeat < 2; ++repeat) {
    tiled<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(A, B, C);
  }
  cudaDeviceSynchronize();
}
