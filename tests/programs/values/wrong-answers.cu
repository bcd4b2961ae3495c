// Kernels with a wrong result and no fault. The first argument picks one, and a second mends it.
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

constexpr int kBlock = 64, kRadius = 2, kTile = 16;

__global__ void blur(const int* in, int* out, int n, int slip) {
  __shared__ int t[kBlock + 2 * kRadius];
  int g = blockIdx.x * kBlock + threadIdx.x;
  int l = threadIdx.x + kRadius;
  t[l] = in[g];
  if (threadIdx.x < kRadius) {
    t[l - kRadius] = g >= kRadius ? in[g - kRadius] : 0;
    t[l + kBlock] = g + kBlock < n ? in[g + kBlock - slip] : 0;  // halo
  }
  __syncthreads();
  int s = 0;
  for (int o = -kRadius; o <= kRadius; ++o) s += t[l + o];
  out[g] = s;  // blurred
}

// Where the last tile sticks out of the matrix, it keeps values of the one before.
__global__ void product(const float* A, const float* B, float* C, int width) {
  __shared__ float As[kTile][kTile];
  __shared__ float Bs[kTile][kTile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * kTile + ty;
  int col = blockIdx.x * kTile + tx;
  float sum = 0;
  for (int ph = 0; ph * kTile < width; ++ph) {
    if (row < width && ph * kTile + tx < width) As[ty][tx] = A[row * width + ph * kTile + tx];
    if (col < width && ph * kTile + ty < width) Bs[ty][tx] = B[(ph * kTile + ty) * width + col];
    __syncthreads();
    for (int k = 0; k < kTile && row < width && col < width; ++k) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();  // tile used
  }
  if (row < width && col < width) C[row * width + col] = sum;
}

__global__ void softmax(const float* x, float* y, float* largest, int columns, bool shifts) {
  const float* row = x + blockIdx.x * columns;
  float most = -INFINITY;
  for (int c = 0; c < columns; ++c) most = fmaxf(most, row[c]);
  largest[blockIdx.x] = blockIdx.x == 0 ? -INFINITY : most;
  float shift = shifts ? most : 0, s = 0;
  for (int c = threadIdx.x; c < columns; c += 32) s += expf(row[c] - shift);  // overflows
  for (int o = 16; o > 0; o /= 2) s += __shfl_xor_sync(~0U, s, o);
  for (int c = threadIdx.x; c < columns; c += 32) y[blockIdx.x * columns + c] = expf(row[c] - shift) / s;
}

__global__ void scan(int* x) {
  __shared__ int s[kBlock];
  int t = threadIdx.x;
  s[t] = x[t];
  for (int d = 1; d < kBlock; d *= 2) {
    __syncthreads();
    int v = t >= d ? s[t - d] : 0;
    __syncthreads();  // neighbour read
    s[t] += v;
  }
  x[t] = s[t];
}

struct Span {
  int first;
  float weight;
};

__device__ __forceinline__ int twice(int half) {
  int whole = 2 * half;
  return whole;
}

__global__ void forms(const int* in, int* out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  const int* own = in + t;
  int pair[2] = {*own, twice(t)};
  Span span = {t, 0.5F};
  {
    int inner = pair[t % 2];
    span.first += inner;
  }
  out[t] = span.first;
}

template <typename T>
T* upload(int count, int period) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = i % period;
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemcpy(array, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

template <typename T>
std::vector<T> download(const T* array, int count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

int main(int argc, char** argv) {
  const std::string which = argv[1];
  const bool mended = argc > 2;
  if (which == "blur") {
    int *in = upload<int>(512, 512), *out = upload<int>(512, 1);
    blur<<<512 / kBlock, kBlock>>>(in, out, 512, mended ? 0 : 1);
    printf("out[447] = %d\n", download(out, 512)[447]);
  } else if (which == "product") {
    const int width = mended ? 48 : 40, cells = width * width;
    float *a = upload<float>(cells, 7), *b = upload<float>(cells, 5), *c = upload<float>(cells, 1);
    product<<<dim3(3, 3), dim3(kTile, kTile)>>>(a, b, c, width);
    printf("C[0][1] = %g\n", download(c, cells)[1]);
  } else if (which == "softmax") {
    float *x = upload<float>(1024, 17), *y = upload<float>(1024, 1), *largest = upload<float>(8, 1);
    const float large = 100;
    cudaMemcpy(x + 717, &large, sizeof large, cudaMemcpyHostToDevice);
    softmax<<<8, 32>>>(x, y, largest, 128, mended);
    printf("%g %g\n", download(y, 1024)[717], download(largest, 8)[0]);
  } else if (which == "scan") {
    int* x = upload<int>(kBlock, kBlock);
    scan<<<1, kBlock>>>(x);
    int wrong = 0, i = 0;
    for (const int sum : download(x, kBlock)) wrong += sum != i * (i + 1) / 2, ++i;
    printf("%d wrong\n", wrong);
  } else {
    const int count = 1 << 16;
    int *a = upload<int>(count, count), *b = upload<int>(count, 1), *c = upload<int>(count, 1);
    forms<<<count / 32, 32>>>(a, b);
    forms<<<count / 32, 32>>>(b, c);
    printf("%d\n", download(c, count)[40000]);
  }
}
