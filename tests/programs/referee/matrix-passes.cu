// One warp moves a matrix between shared memory and its registers, in several layouts. Each case
// is a kernel on a line of its own, and does it 64 times, so that a GPU's counters can be read.
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

extern __shared__ __align__(128) char tile[];

#define CASE(NAME, ...)                                   \
  __global__ void NAME(unsigned* out, int zero) {         \
    const unsigned lane = threadIdx.x;                    \
    unsigned r[4] = {lane, 1, 2, 3}, sum = 0;             \
    _Pragma("unroll 1") for (int i = 0; i < 64; i++) {    \
      char* const at = tile + i * zero;                   \
      __VA_ARGS__;                                        \
      sum += r[0] + r[1] + r[2] + r[3];                   \
    }                                                     \
    out[lane] = sum;                                      \
  }                                                       \
  const bool NAME##_is_listed = (cases[count++] = NAME);
#define ROW(BYTES) "r"((unsigned)__cvta_generic_to_shared(at + (BYTES)))
#define LOAD1(BYTES) asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(r[0]) : ROW(BYTES))
#define LOAD2(BYTES) asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];" : "=r"(r[0]), "=r"(r[1]) : ROW(BYTES))
#define LOAD4(HOW, BYTES) asm volatile("ldmatrix.sync.aligned.m8n8.x4" HOW ".shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : ROW(BYTES))
#define STORE4(HOW, BYTES) asm volatile("stmatrix.sync.aligned.m8n8.x4" HOW ".shared.b16 [%0], {%1,%2,%3,%4};" :: ROW(BYTES), "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]))
#define USE(F) for (int k = 0; k < sizeof F.x / 4; k++) r[0] += ((unsigned*)F.x)[k]
#define INPUT(ROLE, K, T, STORED, LAYOUT, STRIDE) fragment<ROLE, 16, 16, K, T, LAYOUT> f; load_matrix_sync(f, (STORED*)at, STRIDE); USE(f)
#define SUM(T, LAYOUT, STRIDE) fragment<accumulator, 16, 16, 16, T> f; load_matrix_sync(f, (T*)at, STRIDE, LAYOUT); USE(f)
#define RESULT(T, LAYOUT, STRIDE) fragment<accumulator, 16, 16, 16, T> f; fill_fragment(f, T(float(i))); store_matrix_sync((T*)at, f, STRIDE, LAYOUT)

void (*cases[64])(unsigned*, int);
int count = 0;

CASE(one_dense, LOAD1(lane * 16))
CASE(one_rows_of_128, LOAD1(lane * 128))
CASE(one_same_row, LOAD1(0))
CASE(two_rows_of_64, LOAD2(lane * 64))
CASE(two_alike, LOAD2(lane % 8 * 16))
CASE(four_dense, LOAD4("", lane * 16))
CASE(four_alike, LOAD4("", lane % 8 * 16))
CASE(four_rows_of_32, LOAD4("", lane % 16 * 32 + lane / 16 * 16))
CASE(four_rows_of_64, LOAD4("", lane % 16 * 64 + lane / 16 * 16))
CASE(four_rows_of_128, LOAD4("", lane % 16 * 128 + lane / 16 * 16))
CASE(four_padded, LOAD4("", lane % 16 * 144 + lane / 16 * 16))
CASE(four_swizzled, LOAD4("", lane % 16 * 128 + (lane / 16 ^ lane % 8) * 16))
CASE(four_turned, LOAD4(".trans", lane % 16 * 128 + lane / 16 * 16))
CASE(four_turned_padded, LOAD4(".trans", lane % 16 * 80 + lane / 16 * 16))
CASE(store_dense, STORE4("", lane * 16))
CASE(store_rows_of_128, STORE4("", lane * 128))
CASE(store_turned, STORE4(".trans", lane * 64))
CASE(a_16, INPUT(matrix_a, 16, half, half, row_major, 16))
CASE(a_64, INPUT(matrix_a, 16, half, half, row_major, 64))
CASE(a_72, INPUT(matrix_a, 16, half, half, row_major, 72))
CASE(a_columns_32, INPUT(matrix_a, 16, half, half, col_major, 32))
CASE(b_128, INPUT(matrix_b, 16, half, half, row_major, 128))
CASE(b_columns_80, INPUT(matrix_b, 16, half, half, col_major, 80))
CASE(a_bfloat_32, INPUT(matrix_a, 16, __nv_bfloat16, __nv_bfloat16, row_major, 32))
CASE(a_bytes_16, INPUT(matrix_a, 16, signed char, signed char, row_major, 16))
CASE(a_bytes_128, INPUT(matrix_a, 16, signed char, signed char, row_major, 128))
CASE(b_bytes_32, INPUT(matrix_b, 16, signed char, signed char, row_major, 32))
CASE(a_tf32_32, INPUT(matrix_a, 8, precision::tf32, float, row_major, 32))
CASE(b_tf32_16, INPUT(matrix_b, 8, precision::tf32, float, row_major, 16))
CASE(c_16, SUM(float, mem_row_major, 16))
CASE(c_40, SUM(float, mem_row_major, 40))
CASE(c_columns_32, SUM(float, mem_col_major, 32))
CASE(d_16, RESULT(float, mem_row_major, 16))
CASE(d_128, RESULT(float, mem_row_major, 128))
CASE(d_columns_20, RESULT(float, mem_col_major, 20))
CASE(d_halves_64, RESULT(half, mem_row_major, 64))
CASE(d_halves_columns_16, RESULT(half, mem_col_major, 16))

int main() {
  unsigned* out;
  cudaMalloc(&out, 128);
  for (int nth = 0; nth < count; nth++) cases[nth]<<<1, 32, 16384>>>(out, 0);
  return cudaDeviceSynchronize();
}
