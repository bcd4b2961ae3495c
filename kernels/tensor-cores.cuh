// The PTX of the tensor-cores lesson. These are macros so that the picture stays on the kernel's
// own lines. Each register holds two halves.
#pragma once

#define eight_of(value) make_uint4(two_of(value), two_of(value), two_of(value), two_of(value))
#define two_of(value) (__half_as_ushort(__int2half_rn(value)) * 0x10001U)

// Each lane names one chunk, and gets its part of all 32.
#define LDMATRIX(a, chunk) \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(a.x), "=r"(a.y), "=r"(a.z), "=r"(a.w) \
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(chunk))) \
               : "memory")

// Adds to c a 16 x 16 matrix times one of 16 x 8, which takes only two registers of b.
#define MMA(c, a, b) \
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 " \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(c.x), "+f"(c.y), "+f"(c.z), "+f"(c.w) \
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y))
