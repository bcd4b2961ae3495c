// Every arithmetic form of PTX up to sm_75. forms.cuh has the operands.
#define WORDS(M, OP) M(INT, OP ".s32") M(INT, OP ".u32")
#define INTS(OP) H2(INT, OP ".s16") H2(INT, OP ".u16") WORDS(R2, OP) X2(INT, OP ".s64") X2(INT, OP ".u64")
#define BITS(OP) H2(INT, OP ".b16") R2(INT, OP ".b32") X2(INT, OP ".b64")
#define ROUNDED(M, K, OP, REST) M(K, OP ".rn" REST) M(K, OP ".rz" REST) M(K, OP ".rm" REST) M(K, OP ".rp" REST)
#define WHOLE(K, REST) X(K, "cvt.rni" REST) X(K, "cvt.rzi" REST) X(K, "cvt.rmi" REST) X(K, "cvt.rpi" REST)
#define FLOATS(R, W, OP) ROUNDED(R, F32, OP, ".f32") R(F32, OP ".rn.ftz.f32") ROUNDED(W, F64, OP, ".f64")
#define HALVES(OP) H2(F16, OP ".rn.f16") R2(F16, OP ".rn.f16x2") H2(F16, OP ".rn.sat.f16") R2(F16, OP ".rn.ftz.f16x2")
#define ORDER(OP) X(INT, "setp." OP ".s32 p, ra, rb") X(INT, "setp." OP ".u64 p, xa, xb") \
  X(INT, "setp." OP ".s16 p, ha, hb") FLOAT_ORDER(OP) FLOAT_ORDER(OP "u")
#define FLOAT_ORDER(OP) X(F32, "setp." OP ".f32 p, ra, rb") X(F64, "setp." OP ".f64 p, xa, xb")
#define CLASS(OP) X(F32, "testp." OP ".f32 p, ra") X(F64, "testp." OP ".f64 p, xa")

#define EXACT_FORMS \
  INTS("add") INTS("sub") INTS("mul.lo") INTS("mul.hi") INTS("div") INTS("rem") INTS("min") INTS("max") \
  R2(INT, "add.sat.s32") R2(INT, "sub.sat.s32") R3(INT, "mad.hi.sat.s32") \
  X(INT, "mul.wide.s16 rd, ha, hb") X(INT, "mul.wide.u16 rd, ha, hb") X(INT, "mul.wide.s32 xd, ra, rb") \
  X(INT, "mul.wide.u32 xd, ra, rb") X(INT, "mad.wide.s32 xd, ra, rb, xc") X(INT, "mad.wide.u16 rd, ha, hb, rc") \
  WORDS(R3, "mad.lo") WORDS(R3, "mad.hi") X3(INT, "mad.lo.s64") X3(INT, "mad.hi.u64") X3(INT, "mad.hi.s64") \
  WORDS(R2, "mul24.lo") WORDS(R2, "mul24.hi") WORDS(R3, "mad24.lo") WORDS(R3, "mad24.hi") WORDS(R3, "sad") \
  X(INT, "abs.s16 hd, ha") R1(INT, "abs.s32") X1(INT, "abs.s64") X(INT, "neg.s16 hd, ha") R1(INT, "neg.s32") X1(INT, "neg.s64") \
  X(INT, "add.cc.u32 rd, ra, rb; addc.cc.u32 rc, rc, ra; addc.u32 rb, 0, 0; mov.b64 xd, {rb, rc}") \
  X(INT, "sub.cc.u32 rd, ra, rb; subc.cc.u32 rc, rc, ra; subc.u32 rb, 0, 0; mov.b64 xd, {rb, rc}") \
  X(INT, "add.cc.u64 xd, xa, xb; addc.u64 xd, xd, xc") X(INT, "sub.cc.s64 xd, xa, xb; subc.s64 xd, xd, xc") \
  X(INT, "mad.lo.cc.u32 rd, ra, rb, rc; madc.hi.u32 rc, ra, rb, 0; mov.b64 xd, {0, rc}") \
  BITS("and") BITS("or") BITS("xor") X(INT, "not.b16 hd, ha") R1(INT, "not.b32") X1(INT, "not.b64") R1(INT, "cnot.b32") \
  X(INT, "shl.b16 hd, ha, rb") R2(INT, "shl.b32") X(INT, "shl.b64 xd, xa, rb") WORDS(R2, "shr") \
  X(INT, "shr.s16 hd, ha, rb") X(INT, "shr.u16 hd, ha, rb") X(INT, "shr.s64 xd, xa, rb") X(INT, "shr.u64 xd, xa, rb") \
  R3(INT, "shf.l.wrap.b32") R3(INT, "shf.r.wrap.b32") R3(INT, "shf.l.clamp.b32") R3(INT, "shf.r.clamp.b32") \
  R1(INT, "popc.b32") X(INT, "popc.b64 rd, xa") R1(INT, "clz.b32") X(INT, "clz.b64 rd, xa") R1(INT, "brev.b32") X1(INT, "brev.b64") \
  WORDS(R1, "bfind") WORDS(R1, "bfind.shiftamt") X(INT, "bfind.s64 rd, xa") X(INT, "bfind.shiftamt.u64 rd, xa") \
  WORDS(R3, "bfe") X(INT, "bfi.b32 rd, ra, 0x5a5a5a5a, rb, rc") \
  X(INT, "and.b32 rb, rb, 255; and.b32 rc, rc, 255; bfe.s64 xd, xa, rb, rc") \
  X(INT, "and.b32 rb, rb, 255; and.b32 rc, rc, 255; bfe.u64 xd, xa, rb, rc") \
  X(INT, "and.b32 rb, rb, 255; and.b32 rc, rc, 255; bfi.b64 xd, xa, 0x5a5a5a5a5a5a5a5a, rb, rc") \
  X(INT, "and.b32 rb, rb, 31; rem.s32 rc, rc, 5; fns.b32 rd, ra, rb, rc") R2(INT, "bmsk.clamp.b32") R2(INT, "bmsk.wrap.b32") \
  WORDS(R2, "szext.clamp") WORDS(R2, "szext.wrap") X(INT, "lop3.b32 rd, ra, rb, rc, 0xe8") X(INT, "lop3.b32 rd, ra, rb, rc, 0x1b") \
  R3(INT, "prmt.b32") R3(INT, "prmt.b32.f4e") R3(INT, "prmt.b32.b4e") R3(INT, "prmt.b32.rc8") R3(INT, "prmt.b32.ecl") \
  R3(INT, "prmt.b32.ecr") R3(INT, "prmt.b32.rc16") WORDS(R3, "dp4a.s32") WORDS(R3, "dp4a.u32") WORDS(R3, "dp2a.lo.s32") WORDS(R3, "dp2a.hi.u32") \
  X(INT, "mov.b32 rd, {ha, hb}") X(INT, "mov.b64 xd, {ha, hb, hc, ha}") X(INT, "mov.b32 {_, hd}, ra") X(INT, "mov.b64 {_, rd}, xa") \
  X(INT, "selp.b16 hd, ha, hb, q") X(INT, "selp.b32 rd, ra, rb, q") X(INT, "selp.b64 xd, xa, xb, q") X(INT, "@!q add.s32 rd, ra, rb") \
  R3(INT, "slct.b32.s32") R3(F32, "slct.b32.f32") R3(F32, "slct.ftz.b32.f32") \
  ORDER("eq") ORDER("ne") ORDER("lt") ORDER("le") ORDER("gt") ORDER("ge") FLOAT_ORDER("num") FLOAT_ORDER("nan") \
  X(INT, "setp.lo.u32 p, ra, rb") X(INT, "setp.ls.u16 p, ha, hb") X(INT, "setp.hi.u32 p, ra, rb") X(INT, "setp.hs.u32 p, ra, rb") \
  X(INT, "setp.lt.s64 p, xa, xb") X(INT, "setp.lt.and.s32 p, ra, rb, !q") X(INT, "setp.lt.or.s32 q|p, ra, rb, q") \
  X(INT, "setp.eq.b32 p, ra, rb; xor.pred p, p, q; not.pred p, p") X(F32, "setp.eq.ftz.f32 p, ra, rb") X(F16, "setp.lt.f16 p, ha, hb") \
  X(F16, "setp.geu.f16x2 q|p, ra, rb") R2(INT, "set.lt.u32.s32") R2(F32, "set.gt.f32.f32") R2(F16, "set.le.f16x2.f16x2") R2(F16, "set.ne.u32.f16x2") \
  CLASS("finite") CLASS("infinite") CLASS("number") CLASS("notanumber") CLASS("normal") CLASS("subnormal") \
  FLOATS(R2, X2, "add") FLOATS(R2, X2, "sub") FLOATS(R2, X2, "mul") FLOATS(R3, X3, "fma") FLOATS(R2, X2, "div") \
  FLOATS(R1, X1, "rcp") FLOATS(R1, X1, "sqrt") R2(F32, "add.rn.sat.f32") R2(F32, "mul.rn.sat.f32") R3(F32, "fma.rn.sat.f32") \
  R1(F32, "abs.f32") R1(F32, "abs.ftz.f32") X1(F64, "abs.f64") R1(F32, "neg.f32") R1(F32, "neg.ftz.f32") X1(F64, "neg.f64") \
  R2(F32, "min.f32") R2(F32, "max.f32") R2(F32, "min.ftz.f32") X2(F64, "min.f64") X2(F64, "max.f64") R2(F32, "copysign.f32") X2(F64, "copysign.f64") \
  HALVES("add") HALVES("sub") HALVES("mul") X(F16, "fma.rn.f16 hd, ha, hb, hc") R3(F16, "fma.rn.f16x2") R3(F16, "fma.rn.sat.f16x2") \
  X(F16, "neg.f16 hd, ha") R1(F16, "abs.f16x2") \
  X(INT, "cvt.s64.s32 xd, ra") X(INT, "cvt.u64.u32 xd, ra") X(INT, "cvt.u64.s16 xd, ha") X(INT, "cvt.u32.u64 rd, xa") X(INT, "cvt.u16.u32 hd, ra") \
  R1(INT, "cvt.s32.s8") R1(INT, "cvt.s8.s32") R1(INT, "cvt.u16.s8") X(INT, "cvt.s32.s16 rd, ha") X(INT, "cvt.u32.u16 rd, ha") X1(INT, "cvt.s64.s8") \
  R1(INT, "cvt.sat.u8.s32") R1(INT, "cvt.sat.s16.u32") R1(INT, "cvt.sat.u32.s32") X(INT, "cvt.sat.s32.s64 rd, xa") \
  R2(INT, "cvt.pack.sat.s16.s32") R3(INT, "cvt.pack.sat.u8.s32.b32") \
  ROUNDED(R1, INT, "cvt", ".f32.s32") ROUNDED(R1, INT, "cvt", ".f32.u32") ROUNDED(X, INT, "cvt", ".f32.s64 rd, xa") \
  ROUNDED(X, INT, "cvt", ".f32.u64 rd, xa") ROUNDED(X1, INT, "cvt", ".f64.s64") ROUNDED(X1, INT, "cvt", ".f64.u64") \
  X(INT, "cvt.rn.f64.s32 xd, ra") X(INT, "cvt.rn.f64.u32 xd, ra") X(INT, "cvt.rn.f32.s16 rd, ha") ROUNDED(X, INT, "cvt", ".f16.s32 hd, ra") \
  WHOLE(F32, ".s32.f32 rd, ra") WHOLE(F32, ".u32.f32 rd, ra") WHOLE(F32, ".s64.f32 xd, ra") X(F32, "cvt.rzi.u64.f32 xd, ra") \
  X(F32, "cvt.rzi.s16.f32 hd, ra") R1(F32, "cvt.rzi.u8.f32") R1(F32, "cvt.rpi.ftz.s32.f32") WHOLE(F64, ".s32.f64 rd, xa") X(F64, "cvt.rzi.u32.f64 rd, xa") \
  WHOLE(F64, ".s64.f64 xd, xa") X1(F64, "cvt.rzi.u64.f64") X(F64, "cvt.rzi.s16.f64 hd, xa") WHOLE(F16, ".s32.f16 rd, ha") X(F16, "cvt.rzi.u64.f16 xd, ha") \
  WHOLE(F32, ".f32.f32 rd, ra") WHOLE(F64, ".f64.f64 xd, xa") WHOLE(F16, ".f16.f16 hd, ha") R1(F32, "cvt.sat.f32.f32") R1(F32, "cvt.ftz.f32.f32") \
  X1(F64, "cvt.sat.f64.f64") ROUNDED(X, F64, "cvt", ".f32.f64 rd, xa") X(F64, "cvt.rn.ftz.f32.f64 rd, xa") X(F32, "cvt.f64.f32 xd, ra") \
  X(F32, "cvt.ftz.f64.f32 xd, ra") ROUNDED(X, F32, "cvt", ".f16.f32 hd, ra") X(F64, "cvt.rn.f16.f64 hd, xa") X(F16, "cvt.f32.f16 rd, ha") \
  X(F16, "cvt.f64.f16 xd, ha")

// The errors are those that the PTX manual allows. Sines are only held to them up to pi.
#define APPROXIMATE_FORMS \
  A(F32, "rcp.approx.f32 rd, ra", 2e-7, 3e-45) A(F32, "rcp.approx.ftz.f32 rd, ra", 2e-7, 0) \
  A(F32, "sqrt.approx.f32 rd, ra", 2e-7, 0) A(F32, "sqrt.approx.ftz.f32 rd, ra", 2e-7, 0) \
  A(F32, "rsqrt.approx.f32 rd, ra", 2e-7, 0) A(F32, "rsqrt.approx.ftz.f32 rd, ra", 2e-7, 0) \
  A(F32, "div.approx.f32 rd, ra, rc", 3e-7, 3e-45) A(F32, "div.full.f32 rd, ra, rc", 3e-7, 3e-45) \
  A(F32, "ex2.approx.f32 rd, ra", 3e-7, 3e-45) A(F32, "ex2.approx.ftz.f32 rd, ra", 3e-7, 0) \
  A(F32, "lg2.approx.f32 rd, ra", 3e-7, 3e-7) A(F32, "lg2.approx.ftz.f32 rd, ra", 3e-7, 3e-7) \
  A(F32, "min.f32 ra, ra, 3.1; max.f32 ra, ra, -3.1; sin.approx.f32 rd, ra", 0, 1e-6) \
  A(F32, "min.f32 ra, ra, 3.1; max.f32 ra, ra, -3.1; cos.approx.ftz.f32 rd, ra", 0, 1e-6) \
  A(F32, "tanh.approx.f32 rd, ra", 5e-4, 0) A(F16, "ex2.approx.f16 hd, ha; cvt.f32.f16 rd, hd; mov.b16 hd, 0", 2e-3, 1e-7) \
  A(F16, "tanh.approx.f16 hd, ha; cvt.f32.f16 rd, hd; mov.b16 hd, 0", 0, 1e-3) \
  A(F64, "rcp.approx.ftz.f64 xd, xa", 2e-6, 0) A(F64, "rsqrt.approx.ftz.f64 xd, xa", 2e-6, 0) A(F64, "rsqrt.approx.f64 xd, xa", 1e-15, 0)

#include "forms.cuh"
