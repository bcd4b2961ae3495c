// Runs the forms of PTX that EXACT_FORMS and APPROXIMATE_FORMS list, on edge values. An exact form
// prints a hash of its results, and an approximate one prints "~", its relative and absolute error,
// and its results. With a file name, it also writes every result there.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

using U64 = unsigned long long;
enum Kind { INT, F16, F32, F64, BF16, KINDS };
constexpr int VALUES = 24, CASES = VALUES * VALUES;

__constant__ U64 values[KINDS][VALUES] = {
    {0, 1, 2, 3, 7, 8, 16, 31, 32, 33, 63, 64, 0xff, 0x7fff, 0x8000, 0x7fffffff, 0x80000000,
     0xffffffff, 0x01000001, 0x7fffffffffffffff, 0x8000000000000000, ~0ull, 0x123456789abcdef1,
     0xfedcba9876543a85},
    {0x00008000, 0x80000000, 0x3c00bc00, 0xbc003c00, 0x00018001, 0x03ff0400, 0x040003ff, 0x7bfffbff,
     0xfbff7bff, 0x7c00fc00, 0xfc007c00, 0x7e003800, 0x38007e00, 0x3e004100, 0x41003e00, 0x3c013bff,
     0x3555b555, 0x4248c248, 0x5c005bf8, 0x14001000, 0x6400e401, 0xb8003a00, 0x2e664900, 0x7800d640},
    {0, 0x80000000, 0x3f800000, 0xbf800000, 1, 0x807fffff, 0x00800000, 0x7f7fffff, 0xff7fffff,
     0x7f800000, 0xff800000, 0x7fc00000, 0x3f000000, 0x3fc00000, 0xc0200000, 0x3f800001, 0x3eaaaaab,
     0x40490fdb, 0x4f000000, 0xcf000001, 0x5f800000, 0x33800000, 0x477ff000, 0xc2f6e979},
    {0, 0x8000000000000000, 0x3ff0000000000000, 0xbff0000000000000, 1, 0x800fffffffffffff,
     0x0010000000000000, 0x7fefffffffffffff, 0xffefffffffffffff, 0x7ff0000000000000,
     0xfff0000000000000, 0x7ff8000000000000, 0x3fe0000000000000, 0x3ff8000000000000,
     0xc004000000000000, 0x3ff0000000000001, 0x3fd5555555555555, 0x400921fb54442d18,
     0x41e0000000000000, 0xc1e0000000200000, 0x43f0000000000000, 0x3ca0000000000000,
     0x3800000000000000, 0xc05edd2f1a9fbe77},
    {0x00008000, 0x80000000, 0x3f80bf80, 0xbf803f80, 0x00018001, 0x007f0080, 0x0080007f, 0x7f7fff7f,
     0xff7f7f7f, 0x7f80ff80, 0xff807f80, 0x7fc03f00, 0x3f007fc0, 0x3fc04020, 0x40203fc0, 0x3f813f7f,
     0x3eabbeab, 0x4049c049, 0x4380437f, 0x3a803a00, 0x4f00cf01, 0xbf003f40, 0x3dcd4120, 0x5f80c2f7}};

// Operands are a, b and c and the result is d: h for 16 bits, r for 32 and x for 64. p is a result
// and q an operand.
#define H2(K, OP) X(K, OP " hd, ha, hb")
#define R1(K, OP) X(K, OP " rd, ra")
#define R2(K, OP) X(K, OP " rd, ra, rb")
#define R3(K, OP) X(K, OP " rd, ra, rb, rc")
#define X1(K, OP) X(K, OP " xd, xa")
#define X2(K, OP) X(K, OP " xd, xa, xb")
#define X3(K, OP) X(K, OP " xd, xa, xb, xc")

#define A(KIND, TEXT, RELATIVE, ABSOLUTE) X(KIND, TEXT)
#define X(KIND, TEXT)                                                                       \
  asm volatile("{ .reg .b16 ha, hb, hc, hd; .reg .b32 ra, rb, rc, rd; .reg .b64 xa, xb, xc, xd;" \
               ".reg .pred p, q; mov.b64 xa, %1; mov.b64 xb, %2; mov.b64 xc, %3;"           \
               "cvt.u32.u64 ra, xa; cvt.u32.u64 rb, xb; cvt.u32.u64 rc, xc;"                \
               "cvt.u16.u32 ha, ra; cvt.u16.u32 hb, rb; cvt.u16.u32 hc, rc;"                \
               "mov.b16 hd, 0; mov.b32 rd, 0; mov.b64 xd, 0; mov.pred p, 0; setp.gt.u32 q, rc, 40;" \
               TEXT "; cvt.u32.u16 ra, hd; selp.b32 rb, 1, 0, p; or.b32 ra, ra, rb;"        \
               "mov.b64 xa, {rd, ra}; xor.b64 %0, xa, xd; }"                                \
               : "=l"(result) : "l"(a[KIND]), "l"(b[KIND]), "l"(c[KIND]));                  \
  *out = result;                                                                            \
  out += CASES;

__global__ void evaluate(U64* out) {
  const int i = threadIdx.x, j = blockIdx.x;
  U64 a[KINDS], b[KINDS], c[KINDS], result;
  for (int kind = 0; kind < KINDS; kind++) {
    a[kind] = values[kind][i];
    b[kind] = values[kind][j];
    c[kind] = values[kind][(7 * i + 5 * j + 2) % VALUES];
  }
  out += j * VALUES + i;
  EXACT_FORMS APPROXIMATE_FORMS
}

#undef X
#undef A
#define X(KIND, TEXT) {KIND, TEXT, -1, -1},
#define A(KIND, TEXT, RELATIVE, ABSOLUTE) {KIND, TEXT, RELATIVE, ABSOLUTE},
struct Form {
  Kind kind;
  const char* text;
  double relative, absolute;
};
const Form forms[] = {EXACT_FORMS APPROXIMATE_FORMS};

int main(int argc, char** argv) {
  std::vector<U64> results(sizeof forms / sizeof(Form) * CASES);
  U64* device;
  cudaMalloc(&device, results.size() * 8);
  evaluate<<<VALUES, VALUES>>>(device);
  if (cudaMemcpy(results.data(), device, results.size() * 8, cudaMemcpyDeviceToHost)) return 1;
  if (FILE* file = argc > 1 ? fopen(argv[1], "wb") : nullptr) fwrite(results.data(), 8, results.size(), file);

  const U64* result = results.data();
  for (const Form& form : forms) {
    printf("%s:", form.text);
    if (form.relative < 0) {
      U64 hash = 0;
      for (int at = 0; at < CASES; at++) hash = (hash ^ hash >> 29 ^ result[at]) * 0x9e3779b97f4a7c15 + 1;
      printf(" %016llx", hash);
    } else {
      printf(" ~ %g %g", form.relative, form.absolute);
      for (int at = 0; at < VALUES; at++) {
        float single;
        double whole;
        memcpy(&single, result + at, 4);
        memcpy(&whole, result + at, 8);
        form.kind == F64 ? printf(" %.17g", whole) : printf(" %.9g", single);
      }
    }
    printf("\n");
    result += CASES;
  }
}
