// The maths library, half and bfloat16 functions, and CUB's collectives. A line with "~" gives
// its relative and absolute error before its values.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

constexpr int POINTS = 10;
__constant__ double points[POINTS] = {0, 1e-30, 0.3, -0.75, 1, 2.5, -7.25, 40, 123456.789, 1e22};

#define BOTH(NAME, ...) X(NAME##f(__VA_ARGS__), 1e-6) X(NAME((double)__VA_ARGS__), 1e-15)
#define PAIR(NAME, Y) X(NAME##f(x, Y), 1e-6) X(NAME((double)x, (double)Y), 1e-15)
#define FUNCTIONS \
  BOTH(sin, x) BOTH(cos, x) BOTH(tan, x) BOTH(asin, x) PAIR(atan2, 2) BOTH(exp, x) BOTH(expm1, x) \
  BOTH(log, x) BOTH(log1p, x) PAIR(pow, 1.5) BOTH(tanh, x) BOTH(erf, x) BOTH(cbrt, x) BOTH(rsqrt, x) \
  PAIR(hypot, 3) PAIR(fmod, 0.7) BOTH(round, x) BOTH(ldexp, x, 5) BOTH(sinpi, x) BOTH(lgamma, x) \
  X(__expf(x), 1e-5) X(__powf(x, 2.5f), 1e-5) X(__fdividef(3, x), 1e-6) X(__saturatef(x), 0) \
  X(__half2float(hsqrt(__float2half(x))), 1e-3) X(__half2float(hexp(__float2half(x))), 1e-3) \
  X(__half2float(__hdiv(__float2half(x), __float2half(3))), 0) X(__half2float(__hmax(__float2half(x), __float2half(1))), 0) \
  X(__bfloat162float(__float2bfloat16(x) * __float2bfloat16(3.3f)), 0) \
  X(__vadd4(__float_as_uint(x), 0x7f80ff01), 0) X(__vabsdiffu4(__float_as_uint(x), 0x7f80ff01), 0) \
  X(__vsadu4(__float_as_uint(x), 0x7f80ff01), 0) X(__vmaxs2(__float_as_uint(x), 0x7f80ff01), 0) \
  X(__vcmpgtu4(__float_as_uint(x), 0x7f80ff01), 0) X(__vaddss2(__float_as_uint(x), 0x7f80ff01), 0) \
  X(__hadd(__float_as_int(x), -7), 0) X(__ffs(__float_as_int(x)), 0)

__global__ void evaluate(double* out) {
  const float x = points[threadIdx.x];
  out += threadIdx.x;
#define X(CALL, ERROR) *out = CALL, out += POINTS;
  FUNCTIONS
#undef X
}

constexpr int THREADS = 96, ITEMS = 2;

__global__ void collectives(int* out) {
  using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
  __shared__ Sort::TempStorage sort;
  __shared__ cub::BlockReduce<int, THREADS>::TempStorage reduce;
  __shared__ cub::BlockScan<int, THREADS>::TempStorage scan;
  __shared__ cub::WarpReduce<float>::TempStorage warp_reduce[3];
  __shared__ cub::WarpScan<long long>::TempStorage warp_scan[3];
  const int t = threadIdx.x;
  int keys[ITEMS] = {t * 7919 % 201 - 100, t * t % 77}, before;
  long long within;
  Sort(sort).Sort(keys);
  const int total = cub::BlockReduce<int, THREADS>(reduce).Sum(keys[0]);
  cub::BlockScan<int, THREADS>(scan).ExclusiveSum(keys[1], before);
  const float part = cub::WarpReduce<float>(warp_reduce[t / 32]).Sum(keys[0] * 0.5f);
  cub::WarpScan<long long>(warp_scan[t / 32]).InclusiveSum(keys[1], within);
  out[t] = keys[0] + 3 * before + 5 * within + (t == 0 ? total : 0) + (t % 32 == 0 ? 2 * part : 0);
}

int main() {
#define X(CALL, ERROR) {#CALL, ERROR},
  const struct { const char* name; double error; } functions[] = {FUNCTIONS};
  static double values[sizeof functions / sizeof *functions][POINTS];
  void* device;
  cudaMalloc(&device, sizeof values);
  evaluate<<<1, POINTS>>>((double*)device);
  if (cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost)) return 1;
  for (const auto& function : functions) {
    printf("%s: ~ %g 0", function.name, function.error);
    for (double value : values[&function - functions]) printf(" %.17g", value);
    printf("\n");
  }
  int results[THREADS];
  collectives<<<1, THREADS>>>((int*)device);
  if (cudaMemcpy(results, device, sizeof results, cudaMemcpyDeviceToHost)) return 1;
  printf("collectives:");
  for (int result : results) printf(" %d", result);
  printf("\n");
}
