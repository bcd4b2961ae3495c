// The arithmetic that sm_80 and sm_90 added. forms.cuh has the operands.
#define H1(K, OP) X(K, OP " hd, ha")
#define H3(K, OP) X(K, OP " hd, ha, hb, hc")
#define BOTH1(OP) H1(BF16, OP ".bf16") R1(BF16, OP ".bf16x2")
#define BOTH2(OP) H2(BF16, OP ".bf16") R2(BF16, OP ".bf16x2")
#define BOTH3(OP) H3(BF16, OP ".bf16") R3(BF16, OP ".bf16x2")
#define EXTREMES(OP) BOTH2(OP) H2(F16, OP ".f16") R2(F16, OP ".f16x2") R2(F16, OP ".ftz.f16x2") R2(F32, OP ".f32")
#define ROUNDED(K, REST) X(K, "cvt.rn" REST) X(K, "cvt.rz" REST) X(K, "cvt.rm" REST) X(K, "cvt.rp" REST)
#define NARROWED(OP) X(F32, OP ".f16.f32 hd, ra") X(F32, OP ".bf16.f32 hd, ra") R2(F32, OP ".f16x2.f32") R2(F32, OP ".bf16x2.f32")
#define BYTES(TYPE) X(F32, "cvt.rn.satfinite." TYPE ".f32 hd, ra, rb") X(F32, "cvt.rn.satfinite.relu." TYPE ".f32 hd, ra, rb") \
  X(F16, "cvt.rn.satfinite." TYPE ".f16x2 hd, ra") X(F16, "cvt.rn.f16x2." TYPE " rd, ha") X(BF16, "cvt.rn.relu.f16x2." TYPE " rd, ha")
#define REDUCED(OP) X(INT, "activemask.b32 rc; redux.sync." OP " rd, ra, rc") X(F32, "activemask.b32 rc; xor.b32 ra, ra, rb; redux.sync." OP " rd, ra, rc")
#define VIDEO(OP) R2(INT, OP ".u32.u32.u32") R2(INT, OP ".s32.s32.u32.sat") R3(INT, OP ".u32.u32.u32.max") R3(INT, OP ".s32.s32.s32.min") \
  R3(INT, OP ".s32.s32.s32.add")

#define EXACT_FORMS \
  BOTH2("add.rn") BOTH2("sub.rn") BOTH2("mul.rn") BOTH3("fma.rn") BOTH3("fma.rn.relu") BOTH1("neg") BOTH1("abs") \
  H3(F16, "fma.rn.relu.f16") R3(F16, "fma.rn.ftz.relu.f16x2") \
  EXTREMES("min") EXTREMES("max") EXTREMES("min.NaN") EXTREMES("max.NaN") EXTREMES("min.xorsign.abs") EXTREMES("max.NaN.xorsign.abs") \
  X(BF16, "setp.lt.bf16 p, ha, hb") X(BF16, "setp.geu.bf16 p, ha, hb") X(BF16, "setp.le.bf16x2 q|p, ra, rb") \
  H2(BF16, "set.gt.u16.bf16") R2(BF16, "set.ne.u32.bf16x2") R2(BF16, "set.leu.bf16x2.bf16x2") X(F32, "set.lt.bf16.f32 hd, ra, rb") \
  NARROWED("cvt.rn") NARROWED("cvt.rz") NARROWED("cvt.rn.relu") NARROWED("cvt.rn.satfinite") NARROWED("cvt.rz.relu.satfinite") \
  X(F32, "cvt.rm.bf16.f32 hd, ra") X(F32, "cvt.rp.bf16.f32 hd, ra") ROUNDED(F64, ".bf16.f64 hd, xa") \
  ROUNDED(INT, ".bf16.s32 hd, ra") ROUNDED(INT, ".bf16.u64 hd, xa") H1(INT, "cvt.rn.bf16.s16") H1(F16, "cvt.rn.bf16.f16") H1(BF16, "cvt.rn.f16.bf16") \
  X(BF16, "cvt.f32.bf16 rd, ha") X(BF16, "cvt.f64.bf16 xd, ha") X(BF16, "cvt.rzi.s32.bf16 rd, ha") X(BF16, "cvt.rni.u64.bf16 xd, ha") \
  H1(BF16, "cvt.rmi.s16.bf16") H1(BF16, "cvt.rni.bf16.bf16") H1(BF16, "cvt.rpi.bf16.bf16") \
  R1(F32, "cvt.rna.tf32.f32") R1(F32, "cvt.rna.satfinite.tf32.f32") R1(F32, "cvt.rn.tf32.f32") R1(F32, "cvt.rz.tf32.f32") R1(F32, "cvt.rn.relu.tf32.f32") \
  X(F32, "xor.b32 ra, ra, 0x1000; cvt.rna.tf32.f32 rd, ra") X(F32, "xor.b32 ra, ra, 0x1000; cvt.rn.tf32.f32 rd, ra") \
  BYTES("e4m3x2") BYTES("e5m2x2") \
  R2(F16, "add.s16x2") R2(F16, "add.u16x2") R2(F16, "min.s16x2") R2(F16, "max.u16x2") R2(F16, "min.relu.s16x2") R2(F16, "max.relu.s16x2") \
  R2(INT, "min.relu.s32") R2(INT, "max.relu.s32") \
  REDUCED("add.u32") REDUCED("min.s32") REDUCED("max.u32") REDUCED("and.b32") REDUCED("or.b32") REDUCED("xor.b32") \
  X(INT, "activemask.b32 rc; elect.sync rd|p, rc") \
  VIDEO("vadd") VIDEO("vsub") VIDEO("vabsdiff") VIDEO("vmin") VIDEO("vmax") \
  X(INT, "lop3.b32 rd, ra, rb, rc, (0xf0 & 0xcc) | ~0xaa & 255") X(INT, "add.s32 rd, ra, 2 * 4 - (1 << 5) / 3 ^ -2") \
  X(INT, "{ .reg .v2 .u32 v; mov.v2.u32 v, {ra, rb}; sub.u32 rd, v.x, v.y; } mov.b16 hd, 0")

#define WIDENED "; cvt.f32.bf16 rd, hd; mov.b16 hd, 0"
#define APPROXIMATE_FORMS \
  A(BF16, "ex2.approx.ftz.bf16 hd, ha" WIDENED, 8e-3, 0) A(BF16, "tanh.approx.bf16 hd, ha" WIDENED, 0, 4e-3)

#include "forms.cuh"
