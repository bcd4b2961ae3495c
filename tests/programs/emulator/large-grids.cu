// Textbook kernels on grids too large to keep whole. The first argument picks a scene, the second
// a block that goes astray in it, and the third how. It prints a hash of what the scene wrote.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int kCells = 1 << 21, kSide = 1000, kTile = 16;

enum Slip { kNone, kOverlap, kSameValue, kOverrun, kUnwritten, kNan, kNoBarrier, kEndless };
struct Fault {
  int block, slip;
  __device__ bool is(Slip kind) const {
    return slip == kind && block == blockIdx.y * gridDim.x + blockIdx.x;
  }
};

__global__ void scale(const float* in, float* out, const float* fresh, int n, Fault fault) {
  const bool goes_back = fault.is(kOverlap) || fault.is(kSameValue);
  const int own = blockIdx.x * blockDim.x + threadIdx.x, i = own - (goes_back ? 1024 : 0);
  if (own >= n) return;
  const float* from = fault.is(kUnwritten) ? fresh : in;
  const float value = from[fault.is(kOverrun) ? i + kCells : fault.is(kOverlap) ? own : i];
  for (volatile int spins = fault.is(kEndless); spins;) {
  }
  out[i] = fault.is(kNan) ? value * INFINITY : 3 * value;
}

__global__ void update(float* cells, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    cells[i] = expf(-cells[i]) + sqrtf(cells[i]);
  }
}

__global__ void blur(const float* in, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= kSide || y >= kSide) return;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      if (x + dx >= 0 && x + dx < kSide && y + dy >= 0 && y + dy < kSide) {
        sum += in[(y + dy) * kSide + x + dx];
      }
    }
  }
  out[y * kSide + x] = sum / 9;
}

template <typename T>
__global__ void transpose(const T* in, T* out, int side, Fault fault) {
  __shared__ T tile[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * kTile + y) * side + blockIdx.x * kTile + x];
  if (!fault.is(kNoBarrier)) __syncthreads();
  out[(blockIdx.x * kTile + y) * side + blockIdx.y * kTile + x] = tile[x][y];
}

__global__ void product(const float* a, const float* b, float* c, int side) {
  const int row = blockIdx.y * kTile + threadIdx.y, column = blockIdx.x * kTile + threadIdx.x;
  c[row * side + column] = 0;
  for (int k = 0; k < side; ++k) c[row * side + column] += a[row * side + k] * b[k * side + column];
}

__global__ void total(const float* in, float* sum, unsigned* count) {
  __shared__ float part[256];
  const int t = threadIdx.x;
  part[t] = in[blockIdx.x * 256 + t];
  for (int reach = 128; reach >= 32; reach /= 2) {
    __syncthreads();
    if (t < reach) part[t] += part[t + reach];
  }
  if (t >= 32) return;
  float own = part[t];
  for (int reach = 16; reach > 0; reach /= 2) own += __shfl_down_sync(~0U, own, reach);
  if (t == 0) atomicAdd(sum, own);
  if (t == 0) atomicMax(count, static_cast<unsigned>(own));
}

__global__ void halve(float* cells) {
  float* const own = cells + blockIdx.x * blockDim.x;
  for (int reach = blockDim.x / 2; reach > 0; reach /= 2) {
    if (threadIdx.x < reach) own[threadIdx.x] += own[threadIdx.x + reach];
    __syncthreads();
  }
}

__global__ void count_up(const float* in, unsigned long long* count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 16 == 0) atomicAdd(&count[threadIdx.x % 3], static_cast<unsigned long long>(in[i]));
}

/// A thread's own array, and a branch that the data decide in a few blocks.
__global__ void pick(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own[8];
  for (int k = 0; k < 8; ++k) own[(k + i) % 8] = in[i] * k;
  if (in[i] < 9.999F) out[i] = own[blockIdx.x % 8];
}

/// Each block takes tiles in turn, so that its place in the arrays moves by no fixed step.
__global__ void tensor(const half* a, float* c, int side) {
  using namespace nvcuda::wmma;
  const int tiles = side / kTile;
  for (int tile = blockIdx.x; tile < tiles * tiles; tile += gridDim.x) {
    fragment<matrix_a, kTile, kTile, kTile, half, row_major> left;
    fragment<matrix_b, kTile, kTile, kTile, half, col_major> right;
    fragment<accumulator, kTile, kTile, kTile, float> sum;
    fill_fragment(sum, 0);
    for (int k = 0; k < side; k += kTile) {
      load_matrix_sync(left, a + tile / tiles * kTile * side + k, side);
      __syncthreads();
      load_matrix_sync(right, a + tile % tiles * kTile * side + k, side);
      __syncthreads();
      mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + (tile / tiles * side + tile % tiles) * kTile, sum, side, mem_row_major);
    __syncthreads();
  }
}

__global__ void to_halves(const float* in, half* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] - 5;
}

/// Half of the warps fetch from each array, and the copies land later.
__global__ void staged(const float4* one, const float4* other, float* out, Fault fault) {
  __shared__ float4 stage[128];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&stage[t], (t < 64 ? one : other) + blockIdx.x * 64 + t % 64, 16);
  __pipeline_commit();
  if (!fault.is(kNoBarrier)) __pipeline_wait_prior(0);
  __syncthreads();
  out[blockIdx.x * 128 + t] = stage[t].x * stage[127 - t].w;
}

__global__ void step(const float* in, float* out, int shift, float gain) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = gain * (in[i + shift] + in[i ^ 1]);
}

/// One thread's pointer leads to its own array, and the others' to global memory.
__global__ void mixed(float* cells, int zero) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own[4] = {};
  const float old = cells[i];
  *(threadIdx.x == 0 ? &own[zero] : &cells[i]) = old + 1;
  if (own[zero + 1] > 0) cells[i] = 0;
}

/// It shuffles from lanes that its mask leaves out, which shows only where the values are not 0.
__global__ void half_warps(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float own = in[i];
  if (threadIdx.x % 32 < 16) out[i] = 2 * own + __shfl_down_sync(0xffff, own, 8);
}

/// The block that goes astray stores only the last of another's values.
__global__ void store_twice(const float* in, float* out, int trips, Fault fault) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x - (fault.is(kOverlap) ? 1792 : 0);
#pragma unroll 1
  for (int trip = fault.is(kOverlap) ? trips - 1 : 0; trip < trips; ++trip) out[i] = in[i] + trip;
}

template <typename T>
void launch_transpose(float* in, float* out, Fault fault) {
  constexpr int kTiles = sizeof(T) == 1 ? 120 : 44;
  transpose<<<dim3(kTiles, kTiles), dim3(kTile, kTile)>>>(
      reinterpret_cast<T*>(in), reinterpret_cast<T*>(out), kTiles * kTile, fault);
}

int main(int, char** words) {
  const std::string scene = words[1];
  const Fault fault{std::atoi(words[2]), std::atoi(words[3])};
  constexpr size_t kBytes = kCells * sizeof(float);
  std::vector<float> cells(kCells);
  for (float& cell : cells) cell = std::rand() % 100000 / 10000.F;
  float *in, *out, *fresh;
  for (float** array : {&in, &out, &fresh}) cudaMalloc(array, kBytes);
  cudaMemcpy(in, cells.data(), kBytes, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, kBytes);

  const dim3 tile(kTile, kTile);
  if (scene == "scale") scale<<<kCells / 256, 256>>>(in, out, fresh, kCells - 100, fault);
  if (scene == "update") update<<<96, 1000>>>(out = in, kCells);
  if (scene == "blur") blur<<<dim3(63, 63), tile>>>(in, out);
  if (scene == "transpose") {
    launch_transpose<float4>(in, out, fault);
    launch_transpose<double>(in, out, fault);
    launch_transpose<char>(in, out + kCells / 2, fault);
  }
  if (scene == "product") {
    cudaMemcpy(out, in + 1, kBytes / 2, cudaMemcpyDeviceToDevice);
    product<<<dim3(10, 10), tile>>>(in, out, fresh, 160);
    cudaMemcpy(out, fresh, 160 * 160 * sizeof(float), cudaMemcpyDeviceToDevice);
  }
  if (scene == "total") total<<<kCells / 256, 256>>>(in, out, reinterpret_cast<unsigned*>(out) + 1);
  if (scene == "count") {
    count_up<<<kCells / 256, 256>>>(in, reinterpret_cast<unsigned long long*>(out));
  }
  if (scene == "pick") pick<<<kCells / 256, 256>>>(in, out);
  if (scene == "tensor") {
    to_halves<<<kCells / 256, 256>>>(in, reinterpret_cast<half*>(fresh));
    tensor<<<50, 32>>>(reinterpret_cast<half*>(fresh), out, 400);
  }
  for (int round = 0; scene == "steps" && round < fault.block; ++round) {
    const float gain = fault.slip == kNan ? 1e5F : 1.F / (round + 2);
    step<<<1024, 256>>>(in, out, 1, gain);
    step<<<1024, 256>>>(out, in, 2, gain);
    if (round > 0) total<<<1024, 256>>>(in, out + kCells - 1, reinterpret_cast<unsigned*>(out) + kCells - 2);
  }
  for (int shift = -2; scene == "growing" && shift < 2; ++shift) {
    step<<<1024, 256>>>(in, out, kCells - 1024 * 256 + shift, 1);
  }
  for (int round = 0; scene == "timed" && round < 4; ++round) {
    launch_transpose<float>(fresh, out, fault);
  }
  if (scene == "staged") {
    cudaMemcpy(fresh, in + 1, kBytes - 4, cudaMemcpyDeviceToDevice);
    staged<<<8000, 128>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float4*>(fresh), out, fault);
  }
  // Each round has arrays of its own; one of them is left unwritten, or is its input too.
  for (int round = 0; scene == "renamed" && round < 5; ++round) {
    float *sum, *next;
    cudaMalloc(&sum, 2 * sizeof(float));
    cudaMalloc(&next, kBytes);
    if (round != fault.block || fault.slip != kUnwritten) cudaMemset(sum, 0, 2 * sizeof(float));
    total<<<1024, 256>>>(in, sum, reinterpret_cast<unsigned*>(sum) + 1);
    step<<<kCells / 256, 256>>>(out, round == fault.block && fault.slip == kOverlap ? out : next, 0, 1);
    if (round != fault.block || fault.slip != kOverlap) std::swap(out, next);
    cudaMemcpy(out + 2 * round, sum, 2 * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(sum);
    cudaFree(next);
  }
  if (scene == "halving") halve<<<kCells / 128, 128>>>(out = in);
  if (scene == "mixed") mixed<<<kCells / 256, 256>>>(out, 0);
  if (scene == "twice") store_twice<<<kCells / 256, 256>>>(in, out, 2, fault);
  if (scene == "mask") {
    cudaMemset(in, 0, kBytes);
    half_warps<<<kCells / 256, 256>>>(in, out);
    cudaMemset(in + fault.block * 256, 1, 1024);
    half_warps<<<kCells / 256, 256>>>(in, out);
  }
  if (scene == "small") {
    cudaStream_t one, other;
    for (int round = 0; round < 300; ++round) step<<<1, 32>>>(in, out, 0, round);
    cudaDeviceSynchronize();
    for (cudaStream_t* stream : {&one, &other}) cudaStreamCreate(stream);
    for (int round = 0; round < 3; ++round) step<<<1, 32, 0, one>>>(in, out, 0, 1);
    cudaMemsetAsync(out + fault.block, 0, 4, other);
  }
  if (scene == "unwritten") blur<<<dim3(63, 63), tile>>>(fresh, out);
  if (scene == "in-place") blur<<<dim3(63, 63), tile>>>(in, out = in);
  if (scene == "streams") {
    cudaStream_t one, other;
    for (cudaStream_t* stream : {&one, &other}) cudaStreamCreate(stream);
    scale<<<kCells / 256, 256, 0, one>>>(in, out, fresh, kCells, fault);
    cudaMemsetAsync(in + fault.block * 256, 0, 4, other);
  }

  cudaMemcpy(cells.data(), out, kBytes, cudaMemcpyDeviceToHost);
  const std::string bytes(reinterpret_cast<const char*>(cells.data()), kBytes);
  std::printf("%zx\n", std::hash<std::string>()(bytes));
}
