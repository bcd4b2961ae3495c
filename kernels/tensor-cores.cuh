// The PTX of the tensor-cores lesson. Each register holds two halves.
#pragma once

__device__ __forceinline__ uint4 eight_of(int value) {
  const unsigned pair = __half_as_ushort(__int2half_rn(value)) * 0x10001;
  return {pair, pair, pair, pair};
}

/// Each lane names one chunk, and gets its part of all 32.
__device__ __forceinline__ uint4 ldmatrix(const uint4* chunk) {
  uint4 a;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a.x), "=r"(a.y), "=r"(a.z), "=r"(a.w)
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(chunk)))
               : "memory");
  return a;
}

/// A 16 x 16 matrix times one of 16 x 8, which takes only two registers of `b`.
__device__ __forceinline__ float4 mma(uint4 a, uint4 b) {
  float4 c = {};
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(c.x), "+f"(c.y), "+f"(c.z), "+f"(c.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  return c;
}
