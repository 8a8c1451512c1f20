/* The families of arm_neon.h, each on random registers. */
#include "common.h"
#include <arm_neon.h>

static union {
  uint8_t u8[256];
  int8_t s8[1];
  uint16_t u16[1];
  int16_t s16[1];
  uint32_t u32[1];
  int32_t s32[1];
  uint64_t u64[1];
  int64_t s64[1];
  float f32[64];
  double f64[32];
} in, out;

__attribute__((noinline)) static void check(const char *name, void (*run)(void)) {
  unsigned hash = 0;
  for (int round = 0; round < 20; round++) {
    for (int i = 0; i < 256; i++) in.u8[i] = round % 2 ? next_random() : "\0\1\x7f\x80\xff"[next_random() % 5];
    for (int i = 0; i < 64 && strstr(name, "f32"); i++) in.f32[i] = (int8_t)next_random() / 8.0f;
    for (int i = 0; i < 32 && strstr(name, "f64"); i++) in.f64[i] = (int8_t)next_random() / 8.0;
    memset(&out, 0, sizeof out);
    run();
    hash = hash * 31 + digest(&out, sizeof out);
  }
  printf("%s %08x\n", name, hash);
}

#define Q(t, n) vld1q_##t(in.t + 16 * n / sizeof *in.t)
#define D(t, n) vld1_##t(in.t + 16 * n / sizeof *in.t)
#define KEEP(value) __auto_type result = value; memcpy(&out, &result, sizeof result)

#define ONE(X, f, t) X(f##_##t, KEEP(f##_##t(D(t, 0)))) X(f##q_##t, KEEP(f##q_##t(Q(t, 0))))
#define TWO(X, f, t) X(f##_##t, KEEP(f##_##t(D(t, 0), D(t, 1)))) X(f##q_##t, KEEP(f##q_##t(Q(t, 0), Q(t, 1))))
#define THREE(X, f, t) X(f##q_##t, KEEP(f##q_##t(Q(t, 0), Q(t, 1), Q(t, 2))))
#define BY(X, f, t) X(f##_n_##t, KEEP(f##_n_##t(D(t, 0), 3))) X(f##q_n_##t, KEEP(f##q_n_##t(Q(t, 0), 5)))
#define INTO(X, f, t) X(f##q_n_##t, KEEP(f##q_n_##t(Q(t, 0), Q(t, 1), 3)))
#define LONG(X, f, t) X(f##_##t, KEEP(f##_##t(D(t, 0), D(t, 1)))) X(f##_high_##t, KEEP(f##_high_##t(Q(t, 0), Q(t, 1))))
#define NARROW(X, f, t) X(f##_n_##t, KEEP(f##_n_##t(Q(t, 0), 4)))
#define LIST(X, n, t) \
  X(vld##n##q_##t, KEEP(vld##n##q_##t(in.t))) \
  X(vld##n##_dup_##t, KEEP(vld##n##_dup_##t(in.t))) \
  X(vst##n##_##t, vst##n##_##t(out.t, vld1_##t##_x##n(in.t))) \
  X(vld##n##_lane_##t, vst1_##t##_x##n(out.t, vld##n##_lane_##t(in.t + 9, vld##n##_##t(in.t), 0))) \
  X(vst##n##q_lane_##t, vst##n##q_lane_##t(out.t, vld1q_##t##_x##n(in.t), 1))

#define CASES(X) \
  TWO(X, vqadd, u8) TWO(X, vqsub, s64) TWO(X, vhadd, s16) TWO(X, vrhadd, u8) TWO(X, vhsub, u32) \
  TWO(X, vmax, s8) TWO(X, vmin, u16) TWO(X, vabd, u8) TWO(X, vpadd, s16) TWO(X, vpmax, u32) \
  TWO(X, vshl, s32) TWO(X, vrshl, s16) TWO(X, vqshl, s8) TWO(X, vqdmulh, s16) TWO(X, vqrdmulh, s32) \
  TWO(X, vtst, u8) TWO(X, vcgt, s64) TWO(X, vzip, u8) TWO(X, vuzp, s16) TWO(X, vtrn, u32) \
  TWO(X, vmax, f32) TWO(X, vminnm, f64) TWO(X, vabd, f32) TWO(X, vpadd, f32) TWO(X, vcage, f32) \
  THREE(X, vmla, u16) THREE(X, vaba, s8) THREE(X, vbsl, u8) THREE(X, vfma, f32) THREE(X, vfms, f64) \
  ONE(X, vabs, s8) ONE(X, vqneg, s16) ONE(X, vcls, s32) ONE(X, vclz, u8) ONE(X, vcnt, u8) \
  ONE(X, vrbit, u8) ONE(X, vrev64, u16) ONE(X, vpaddl, s8) ONE(X, vpaddl, u32) ONE(X, vrndn, f32) \
  ONE(X, vaddv, s8) ONE(X, vaddv, u32) ONE(X, vaddlv, u8) ONE(X, vaddlv, s16) ONE(X, vaddlv, s32) \
  ONE(X, vmaxv, u8) ONE(X, vminv, s16) ONE(X, vmaxv, s32) ONE(X, vaddv, f32) ONE(X, vmaxnmv, f32) \
  BY(X, vshr, s16) BY(X, vrshr, u32) BY(X, vqshl, u8) BY(X, vqshlu, s16) BY(X, vmul, s16) \
  INTO(X, vsra, u64) INTO(X, vrsra, s16) INTO(X, vsli, u8) INTO(X, vsri, u32) \
  LONG(X, vmull, u8) LONG(X, vqdmull, s16) LONG(X, vaddl, s8) LONG(X, vabdl, u16) \
  NARROW(X, vshrn, u16) NARROW(X, vrshrn, s32) NARROW(X, vqshrun, s16) NARROW(X, vqrshrn, u64) \
  LIST(X, 2, u8) LIST(X, 3, s16) LIST(X, 4, u32) LIST(X, 2, u64) \
  ONE(X, vrecpe, f32) ONE(X, vrsqrte, f64) ONE(X, vrecpe, u32) ONE(X, vrsqrte, u32) \
  TWO(X, vrecps, f32) TWO(X, vrsqrts, f32) TWO(X, vmulx, f64) TWO(X, vcagt, f64) \
  X(vcvtx_f64, KEEP(vcvtx_f32_f64(Q(f64, 0) / 3))) \
  X(vabds_f32, KEEP(vabds_f32(in.f32[0], in.f32[1]))) \
  X(vqmovnd, KEEP(vqmovnd_s64(in.s64[0]))) \
  X(vqdmulls, KEEP(vqdmulls_s32(in.s32[0], in.s32[1]))) \
  X(vqmovn, KEEP(vqmovn_high_s16(vqmovn_s16(Q(s16, 0)), Q(s16, 1)))) \
  X(vraddhn, KEEP(vraddhn_u32(Q(u32, 0), Q(u32, 1)))) \
  X(vmlal_lane, KEEP(vmlal_lane_s16(Q(s32, 0), D(s16, 1), D(s16, 2), 3))) \
  X(vqdmulh_lane, KEEP(vqdmulhq_lane_s16(Q(s16, 0), D(s16, 1), 2))) \
  X(vpadal, KEEP(vpadalq_u8(Q(u16, 0), Q(u8, 1)))) \
  X(vext, KEEP(vextq_u8(Q(u8, 0), Q(u8, 1), 5))) \
  X(vqtbl1, KEEP(vqtbl1q_u8(Q(u8, 0), Q(u8, 1) >> 3))) \
  X(vtbl3, KEEP(vtbl3_u8(vld1_u8_x3(in.u8), D(u8, 4) >> 3))) \
  X(vqtbx4, KEEP(vqtbx4q_u8(Q(u8, 5), vld4q_u8(in.u8), Q(u8, 6) >> 1))) \
  X(vcvt_n_f32, KEEP(vcvtq_n_s32_f32(Q(f32, 0), 4))) \
  X(vcvtn_f32, KEEP(vcvtnq_u32_f32(Q(f32, 0)))) \
  X(vcvt_f64, KEEP(vcvt_high_f32_f64(vcvt_f32_f64(Q(f64, 0)), Q(f64, 1)))) \
  X(vqadds, KEEP(vqadds_s32(in.s32[0], in.s32[1]))) \
  X(vqsubh, KEEP(vqsubh_u16(in.u16[0], in.u16[1]))) \
  X(vmull_p8, KEEP(vmull_p8((poly8x8_t)D(u8, 0), (poly8x8_t)D(u8, 1))))

#define DEFINE(name, ...) static void run_##name(void) { __VA_ARGS__; }
#define RUN(name, ...) check(#name, run_##name);
CASES(DEFINE)

__attribute__((target("dotprod"))) static void run_vdot(void) {
  KEEP(vdotq_u32(Q(u32, 0), Q(u8, 1), Q(u8, 2)));
}

int main(void) {
  CASES(RUN) RUN(vdot)
  return 0;
}
