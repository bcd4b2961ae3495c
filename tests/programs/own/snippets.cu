// Kernels as forums and slides give them: with no main and no #include.
#define TILE 16
#define BLOCK_SIZE 64
#define RADIUS 3

__global__ void saxpy(int n, float a, const float* __restrict__ x, float y[]) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void matmul(const float* A, const float* B, float* C, int width) {
  __shared__ float As[TILE][TILE], Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int m = 0; m < width / TILE; ++m) {
    As[ty][tx] = A[row * width + m * TILE + tx];
    Bs[ty][tx] = B[(m * TILE + ty) * width + col];
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  C[row * width + col] = sum;
}

template <class T, unsigned int blockSize>
__global__ void reduce(T* g_idata, T* g_odata) {
  extern __shared__ T sdata[];
  unsigned int tid = threadIdx.x, i = blockIdx.x * (blockSize * 2) + tid;
  sdata[tid] = g_idata[i] + g_idata[i + blockSize];
  __syncthreads();
  for (unsigned int s = blockSize / 2; s > 0; s >>= 1) {
    if (tid < s) sdata[tid] += sdata[tid + s];
    __syncthreads();
  }
  if (tid == 0) g_odata[blockIdx.x] = sdata[0];
}

namespace demo {
__global__ void __launch_bounds__(64) reverse(int* d) {
  __shared__ int s[64];
  s[threadIdx.x] = d[threadIdx.x];
  __syncthreads();
  d[threadIdx.x] = s[63 - threadIdx.x];
}
}

extern "C" __global__ void histogram(const uint8_t* data, unsigned* bins, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[data[i]], 1);
}

struct Body { float x, v; };
__global__ void step(Body* bodies, float4* sums, float dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bodies[i].x += bodies[i].v * dt;
  sums[i] = make_float4(bodies[i].x, 0, 0, 0);
}

__global__ void add(float A[TILE][TILE], float (*B)[TILE]) {
  B[threadIdx.y][threadIdx.x] += A[threadIdx.y][threadIdx.x];
}

__global__ void matvec(const double* m, const double* v, double* out, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  double sum = 0;
  for (int c = 0; c < cols; ++c) sum += m[r * cols + c] * v[c];
  out[r] = sum;
}

__global__ void hello(void) {
  if (threadIdx.x == 0) printf("hello\n");
}

typedef struct { int width, height; float* elements; } Matrix;
__global__ void scale(const Matrix A, Matrix B) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  B.elements[row * B.width + col] = 2 * A.elements[row * A.width + col];
}

__global__ void spmv(int rows, const int* row_ptr, const int* columns, const float* x, float* sums) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = row_ptr[row]; j < row_ptr[row + 1]; ++j) sums[row] += x[columns[j]];
}

__global__ void scatter(const int* perm, int* out) { out[perm[threadIdx.x]] = threadIdx.x; }

__global__ void add_by_block(const int* a, int* b) { b[blockIdx.x] += a[blockIdx.x]; }

__global__ void add_serially(int n, const half* a, half* b) {
  for (int i = 0; i < n; ++i) b[i] = __hadd(a[i], b[i]);
}
