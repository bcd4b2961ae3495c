// Three textbook programs at a course's sizes. The argument picks one.
#include <cstdio>
#include <string>
#include <utility>

constexpr int kSide = 2048, kCells = kSide * kSide, kTile = 32, kThreads = 256, kSteps = 100;

__global__ void fill(float* cells) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  cells[i] = i % 7;
}

__global__ void product(const float* a, const float* b, float* c) {
  __shared__ float tile_a[kTile][kTile], tile_b[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * kTile + x, row = blockIdx.y * kTile + y;
  float sum = 0;
  for (int base = 0; base < kSide; base += kTile) {
    tile_a[y][x] = a[row * kSide + base + x];
    tile_b[y][x] = b[(base + y) * kSide + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  c[row * kSide + column] = sum;
}

__global__ void sum(const float* cells, float* total) {
  __shared__ float part[kThreads];
  const int t = threadIdx.x;
  part[t] = cells[blockIdx.x * kThreads + t];
  for (int reach = blockDim.x / 2; reach > 0; reach /= 2) {
    __syncthreads();
    if (t < reach) part[t] += part[t + reach];
  }
  if (t == 0) atomicAdd(total, part[0]);
}

__global__ void heat(const float* old, float* next) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == kSide - 1 || y == kSide - 1) return;
  const int i = y * kSide + x;
  next[i] = (old[i - 1] + old[i + 1] + old[i - kSide] + old[i + kSide]) / 4;
}

int main(int, char** words) {
  const std::string work = words[1];
  float *a, *b, *c;
  for (float** cells : {&a, &b, &c}) {
    cudaMalloc(cells, kCells * sizeof(float));
    fill<<<kCells / kThreads, kThreads>>>(*cells);
  }
  if (work == "product")
    product<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kTile)>>>(a, b, c);
  for (int step = 0; step < kSteps; ++step) {
    if (work == "sum") sum<<<kCells / kThreads, kThreads>>>(a, c + kSide + 1);
    if (work != "heat") continue;
    heat<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(c, a);
    std::swap(a, c);
  }
  float result;
  cudaMemcpy(&result, c + kSide + 1, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("%g\n", result);
}
