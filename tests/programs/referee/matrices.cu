// Tensor cores and the moves of matrices, on random and edge values. Each line has a hash of all
// lanes' registers. With a file name, it also writes them there.
#include <cstdint>
#include <cstdio>
#include <vector>

using U32 = unsigned;
using U64 = unsigned long long;
constexpr int TRIALS = 12, WORDS = 8, TILE_WORDS = 1024;

// Bits of an element's exponent and fraction; an integer has no exponent.
struct Format { int exponent, fraction; };
constexpr Format f16{5, 10}, bf16{8, 7}, f32{8, 23}, tf32 = f32, f64{11, 52}, INTEGER{0, 31};

__device__ U64 scramble(U64 x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// Trials go from values of one size, through wider spreads and the least exponents, to any bits.
__device__ __noinline__ U64 random_value(Format f, U64 seed) {
  const U64 bits = scramble(seed), more = scramble(bits);
  const int kind = blockIdx.x / 2, bias = (1 << f.exponent >> 1) - 1;
  if (f.exponent == 0 || kind == 5) return bits;
  const int spread = kind == 0 ? 1 : kind == 1 ? 3 : min(bias, 7);
  const U64 exponent = kind == 3 ? more % 3 + (more >> 8 & 1) * (bias - 3) : bias - spread + more % (2 * spread);
  const U64 sign = bits >> 63 << (f.exponent + f.fraction);
  if (kind == 4 && more >> 32 & 3) return sign;
  return sign | exponent << f.fraction | bits & (1ull << f.fraction) - 1;
}

__device__ __noinline__ U32 random_word(Format f, int operand, int word) {
  const int width = 1 + f.exponent + f.fraction;
  const U64 seed = (((blockIdx.x * 32ull + threadIdx.x) * 4 + operand) * 32 + (width == 64 ? word / 2 : word)) * 4 + 1;
  if (width == 64) return random_value(f, seed) >> word % 2 * 32;
  U32 packed = 0;
  for (int at = 0; at < 32; at += width) packed |= (random_value(f, seed + at / width) & (1ull << width) - 1) << at;
  return packed;
}

// a, b, c and d are registers of 32 bits, and A, B, C and D the same as doubles.
#define LIST1(R) "{" R "0}"
#define LIST2(R) "{" R "0," R "1}"
#define LIST4(R) "{" R "0," R "1," R "2," R "3}"
#define LIST8(R) "{" R "0," R "1," R "2," R "3," R "4," R "5," R "6," R "7}"
#define PRODUCT(TEXT, IN, SUM, NA, NB, NC) X(IN, SUM, TEXT " " LIST##NC("d") "," LIST##NA("a") "," LIST##NB("b") "," LIST##NC("c"))
#define MMA(SHAPE, TYPES, IN, SUM, NA, NB, NC) PRODUCT("mma.sync.aligned." SHAPE ".row.col." TYPES, IN, SUM, NA, NB, NC)
#define DOUBLES(TEXT, NA, NB, NC) X(f64, f64, TEXT " " LIST##NC("D") "," LIST##NA("A") "," LIST##NB("B") "," LIST##NC("C") \
  "; mov.b64 {d0,d1}, D0; mov.b64 {d2,d3}, D1; mov.b64 {d4,d5}, D2; mov.b64 {d6,d7}, D3")
// The fragments of a wmma product come from memory, since a program cannot make them otherwise.
#define LOAD(ROLE, LAYOUT, SHAPE, TYPE, N, R) "wmma.load." ROLE ".sync.aligned." LAYOUT "." SHAPE ".shared." TYPE " " LIST##N(R) ", [tile], 32;"
#define WMMA(LA, LB, SHAPE, TYPE, TYPES, IN, SUM, NA, NB, NC) X(IN, SUM, LOAD("a", LA, SHAPE, TYPE, NA, "a") LOAD("b", LB, SHAPE, TYPE, NB, "b") \
  "wmma.mma.sync.aligned." LA "." LB "." SHAPE "." TYPES " " LIST##NC("d") "," LIST##NA("a") "," LIST##NB("b") "," LIST##NC("c"))
#define LOADED(ROLE, SHAPE, TYPE, N) X(INTEGER, INTEGER, LOAD(ROLE, "row", SHAPE, TYPE, N, "d") "mov.b32 row, 0") X(INTEGER, INTEGER, LOAD(ROLE, "col", SHAPE, TYPE, N, "d") "mov.b32 row, 0")
#define STORED(LAYOUT, SHAPE, TYPE, N) X(INTEGER, INTEGER, "wmma.store.d.sync.aligned." LAYOUT "." SHAPE ".shared." TYPE " [tile], " LIST##N("c") ", 32")
#define WMMA_SHAPE(SHAPE, NA, NB, NA8, NB8) \
  LOADED("a", SHAPE, "f16", 8) LOADED("b", SHAPE, "f16", 8) LOADED("a", SHAPE, "bf16", NA) LOADED("b", SHAPE, "bf16", NB) \
  LOADED("a", SHAPE, "s8", NA8) LOADED("b", SHAPE, "u8", NB8) LOADED("c", SHAPE, "f16", 4) LOADED("c", SHAPE, "f32", 8) LOADED("c", SHAPE, "s32", 8) \
  STORED("row", SHAPE, "f32", 8) STORED("col", SHAPE, "f32", 8) STORED("row", SHAPE, "f16", 4) STORED("col", SHAPE, "f16", 4) \
  WMMA("row", "col", SHAPE, "f16", "f32.f32", f16, f32, 8, 8, 8) WMMA("col", "row", SHAPE, "f16", "f16.f16", f16, f16, 8, 8, 4) \
  WMMA("row", "row", SHAPE, "bf16", "f32.bf16.bf16.f32", bf16, f32, NA, NB, 8) \
  WMMA("col", "col", SHAPE, "s8", "s32.s8.s8.s32", INTEGER, INTEGER, NA8, NB8, 8) \
  WMMA("row", "col", SHAPE, "u8", "s32.u8.u8.s32.satfinite", INTEGER, INTEGER, NA8, NB8, 8)
#define MOVED(N) X(INTEGER, INTEGER, "ldmatrix.sync.aligned.m8n8.x" #N ".shared.b16 " LIST##N("d") ", [row]") \
  X(INTEGER, INTEGER, "ldmatrix.sync.aligned.m8n8.x" #N ".trans.shared.b16 " LIST##N("d") ", [row]") \
  X(INTEGER, INTEGER, "stmatrix.sync.aligned.m8n8.x" #N ".shared.b16 [row], " LIST##N("c")) \
  X(INTEGER, INTEGER, "stmatrix.sync.aligned.m8n8.x" #N ".trans.shared.b16 [row], " LIST##N("c"))

#define FORMS \
  MMA("m16n8k8", "f32.f16.f16.f32", f16, f32, 2, 1, 4) MMA("m16n8k16", "f32.f16.f16.f32", f16, f32, 4, 2, 4) \
  MMA("m16n8k8", "f16.f16.f16.f16", f16, f16, 2, 1, 2) MMA("m16n8k16", "f16.f16.f16.f16", f16, f16, 4, 2, 2) \
  MMA("m16n8k8", "f32.bf16.bf16.f32", bf16, f32, 2, 1, 4) MMA("m16n8k16", "f32.bf16.bf16.f32", bf16, f32, 4, 2, 4) \
  MMA("m16n8k4", "f32.tf32.tf32.f32", tf32, f32, 2, 1, 4) MMA("m16n8k8", "f32.tf32.tf32.f32", tf32, f32, 4, 2, 4) \
  MMA("m8n8k16", "s32.s8.u8.s32", INTEGER, INTEGER, 1, 1, 2) MMA("m16n8k16", "s32.u8.s8.s32", INTEGER, INTEGER, 2, 1, 4) \
  MMA("m16n8k32", "s32.s8.s8.s32", INTEGER, INTEGER, 4, 2, 4) MMA("m16n8k32", "satfinite.s32.u8.u8.s32", INTEGER, INTEGER, 4, 2, 4) \
  DOUBLES("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64", 1, 1, 2) DOUBLES("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64", 2, 1, 4) \
  DOUBLES("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64", 4, 2, 4) DOUBLES("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64", 8, 4, 4) \
  DOUBLES("wmma.mma.sync.aligned.row.col.m8n8k4.f64.f64.f64.f64", 1, 1, 2) DOUBLES("wmma.mma.sync.aligned.col.row.m8n8k4.rz.f64.f64.f64.f64", 1, 1, 2) \
  X(f64, f64, LOAD("a", "col", "m8n8k4", "f64", 1, "A") LOAD("b", "row", "m8n8k4", "f64", 1, "B") LOAD("c", "col", "m8n8k4", "f64", 2, "C") \
    "mov.b64 {d0,d1}, A0; mov.b64 {d2,d3}, B0; mov.b64 {d4,d5}, C0; mov.b64 {d6,d7}, C1") \
  WMMA_SHAPE("m16n16k16", 4, 4, 2, 2) WMMA_SHAPE("m32n8k16", 8, 2, 4, 1) WMMA_SHAPE("m8n32k16", 2, 8, 1, 4) \
  LOADED("a", "m16n16k8", "tf32", 4) LOADED("b", "m16n16k8", "tf32", 4) LOADED("c", "m16n16k8", "f32", 8) \
  WMMA("row", "row", "m16n16k8", "tf32", "f32.tf32.tf32.f32", tf32, f32, 4, 4, 8) \
  MOVED(1) MOVED(2) MOVED(4) X(INTEGER, INTEGER, "movmatrix.sync.aligned.m8n8.trans.b16 d0, c0")

struct Registers { U32 a[16], b[8], c[8]; };

__device__ __noinline__ void prepare(Format in, Format sum, Registers* r, U32* tile) {
  for (int word = 0; word < 16; word++) r->a[word] = random_word(in, 0, word);
  for (int word = 0; word < 8; word++) r->b[word] = random_word(in, 1, word);
  for (int word = 0; word < 8; word++) r->c[word] = random_word(sum, 2, word);
  __syncwarp();
  for (int word = 0; word < 32; word++) tile[word * 32 + threadIdx.x] = random_word(in, 3, word);
  __syncwarp();
}

// A result is its registers, and what the lane then finds in the tile.
__device__ __noinline__ void keep(const U32* d, const U32* tile, U32* out) {
  __syncwarp();
  for (int word = 0; word < WORDS; word++) out[word] = d[word];
  out[WORDS] = 0;
  for (int word = 0; word < 32; word++) out[WORDS] = out[WORDS] * 31 + tile[word * 32 + threadIdx.x];
}

#define GET(R, N, AT) "ld.u32 " R #N ", [%8 + " #AT " + 4 * " #N "];"
#define GET8(R, AT) GET(R, 0, AT) GET(R, 1, AT) GET(R, 2, AT) GET(R, 3, AT) GET(R, 4, AT) GET(R, 5, AT) GET(R, 6, AT) GET(R, 7, AT)
#define WIDE(R, N, AT) "ld.f64 " R #N ", [%8 + " #AT " + 8 * " #N "];"
#define WIDE4(R, AT) WIDE(R, 0, AT) WIDE(R, 1, AT) WIDE(R, 2, AT) WIDE(R, 3, AT)
#define EACH(M) M(0) M(1) M(2) M(3) M(4) M(5) M(6) M(7)
#define CLEAR(N) "mov.b32 d" #N ", 0; mov.f64 D" #N ", 0.0;"
#define GIVE(N) "mov.b32 %" #N ", d" #N ";"
#define X(IN, SUM, TEXT) \
  prepare({IN.exponent, IN.fraction}, {SUM.exponent, SUM.fraction}, &r, tile); \
  asm volatile("{ .reg .b32 a<8>, b<8>, c<8>, d<8>, tile, row; .reg .f64 A<8>, B<4>, C<4>, D<8>;" \
               GET8("a", 0) GET8("b", 64) GET8("c", 96) WIDE4("A", 0) WIDE("A", 4, 0) WIDE("A", 5, 0) WIDE("A", 6, 0) WIDE("A", 7, 0) \
               WIDE4("B", 64) WIDE4("C", 96) EACH(CLEAR) "mov.b32 tile, %9; mov.b32 row, %10;" TEXT ";" EACH(GIVE) "}" \
               : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3]), "=r"(d[4]), "=r"(d[5]), "=r"(d[6]), "=r"(d[7]) \
               : "l"(&r), "r"(start), "r"(start + threadIdx.x * 7 % 32 * 48) : "memory"); \
  keep(d, tile, out); \
  out += TRIALS * 32 * (WORDS + 1);

__global__ void evaluate(U32* out) {
  __shared__ __align__(32) U32 tile[TILE_WORDS];
  __align__(8) Registers r;
  U32 d[WORDS];
  const U32 start = __cvta_generic_to_shared(tile);
  out += (blockIdx.x * 32 + threadIdx.x) * (WORDS + 1);
  FORMS
}

#undef X
#define X(IN, SUM, TEXT) TEXT,
const char* forms[] = {FORMS};

int main(int argc, char** argv) {
  constexpr int kPerForm = TRIALS * 32 * (WORDS + 1);
  std::vector<U32> results(sizeof forms / sizeof *forms * kPerForm);
  U32* device;
  cudaMalloc(&device, results.size() * 4);
  evaluate<<<TRIALS, 32>>>(device);
  if (cudaMemcpy(results.data(), device, results.size() * 4, cudaMemcpyDeviceToHost)) return 1;
  if (FILE* file = argc > 1 ? fopen(argv[1], "wb") : nullptr) fwrite(results.data(), 4, results.size(), file);
  const U32* result = results.data();
  for (const char* form : forms) {
    U64 hash = 0;
    for (int at = 0; at < kPerForm; at++) hash = (hash ^ hash >> 29 ^ *result++) * 0x9e3779b97f4a7c15 + 1;
    printf("%s: %016llx\n", form, hash);
  }
}
