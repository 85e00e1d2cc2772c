/* The instructions that go from registers to a register, as the PTX ISA defines them.
 *
 * A row has the mnemonic, with underscores for its dots; the types of the destination and the
 * sources; and the result. The types are
 *   p predicate   c h i l integers of 8, 16, 32 and 64 bits   H I L untyped bits   f d floats
 * Forms that leave the rounding open are left out on purpose: NVIDIA's compiler may fuse them. */
#pragma once

// clang-format off
#define INTEGER_OPERATIONS(X, t, T, WIDE, BITS)                                                 \
    X(mov_##t, T T, a.t)                                                                           \
    X(add_##t, T T T, a.u64 + b.u64)                                                               \
    X(sub_##t, T T T, a.u64 - b.u64)                                                               \
    X(mul_lo_##t, T T T, a.u64 * b.u64)                                                            \
    X(mul_hi_##t, T T T, (uint64_t)((WIDE)a.t * b.t >> BITS))                                      \
    X(mad_lo_##t, T T T T, a.u64 * b.u64 + c.u64)                                                  \
    X(div_##t, T T T, b.t ? (uint64_t)((WIDE)a.t / b.t) : JUNK)                                    \
    X(rem_##t, T T T, b.t ? (uint64_t)((WIDE)a.t % b.t) : JUNK)                                    \
    X(min_##t, T T T, a.t < b.t ? a.t : b.t)                                                       \
    X(max_##t, T T T, a.t > b.t ? a.t : b.t)                                                       \
    X(shr_##t, T T "i", (uint64_t)((WIDE)a.t >> (b.u32 < BITS ? b.u32 : BITS)))                    \
    X(selp_##t, T T T "p", c.pred ? a.t : b.t)                                                     \
    X(setp_eq_##t, "p" T T, a.t == b.t)                                                            \
    X(setp_ne_##t, "p" T T, a.t != b.t)                                                            \
    X(setp_lt_##t, "p" T T, a.t < b.t)                                                             \
    X(setp_le_##t, "p" T T, a.t <= b.t)                                                            \
    X(setp_gt_##t, "p" T T, a.t > b.t)                                                             \
    X(setp_ge_##t, "p" T T, a.t >= b.t)                                                            \
    X(cvt_##t##_s8, T "c", (__typeof__(a.t))a.s8)                                                  \
    X(cvt_##t##_u8, T "c", (__typeof__(a.t))a.u8)                                                  \
    X(cvt_##t##_s16, T "h", (__typeof__(a.t))a.s16)                                                \
    X(cvt_##t##_u16, T "h", (__typeof__(a.t))a.u16)                                                \
    X(cvt_##t##_s32, T "i", (__typeof__(a.t))a.s32)                                                \
    X(cvt_##t##_u32, T "i", (__typeof__(a.t))a.u32)                                                \
    X(cvt_##t##_s64, T "l", (__typeof__(a.t))a.s64)                                                \
    X(cvt_##t##_u64, T "l", (__typeof__(a.t))a.u64)                                                \
    X(cvt_rn_f32_##t, "f" T, (float)a.t)                                                           \
    X(cvt_rn_f64_##t, "d" T, (double)a.t)

#define BIT_OPERATIONS(X, t, T, BITS)                                                              \
    X(mov_##t, T T, a.u64)                                                                         \
    X(and_##t, T T T, a.u64 & b.u64)                                                               \
    X(or_##t, T T T, a.u64 | b.u64)                                                                \
    X(xor_##t, T T T, a.u64 ^ b.u64)                                                               \
    X(not_##t, T T, ~a.u64)                                                                        \
    X(shl_##t, T T "i", b.u32 < BITS ? a.u64 << b.u32 : 0)                                         \
    X(shr_##t, T T "i", b.u32 < BITS ? a.t >> b.u32 : 0)                                           \
    X(selp_##t, T T T "p", c.pred ? a.u64 : b.u64)                                                 \
    X(setp_eq_##t, "p" T T, a.t == b.t)                                                            \
    X(setp_ne_##t, "p" T T, a.t != b.t)

/* A NaN becomes zero only from f32 to 32 bits: otherwise it becomes the least integer. */
#define FLOAT_OPERATIONS(X, t, T, NAN_AS_S32)                                                      \
    X(mov_##t, T T, a.u64)                                                                         \
    X(selp_##t, T T T "p", c.pred ? a.u64 : b.u64)                                                 \
    X(add_rn_##t, T T T, a.t + b.t)                                                                \
    X(sub_rn_##t, T T T, a.t - b.t)                                                                \
    X(mul_rn_##t, T T T, a.t * b.t)                                                                \
    X(div_rn_##t, T T T, a.t / b.t)                                                                \
    X(rcp_rn_##t, T T, 1 / a.t)                                                                    \
    X(fma_rn_##t, T T T T, fma(a.t, b.t, c.t))                                                     \
    X(sqrt_rn_##t, T T, sqrt(a.t))                                                                 \
    X(neg_##t, T T, -a.t)                                                                          \
    X(abs_##t, T T, fabs(a.t))                                                                     \
    X(min_##t, T T T, isnan(b.t) || is_below(a.t, b.t) ? a.t : b.t)                                \
    X(max_##t, T T T, isnan(b.t) || is_below(b.t, a.t) ? a.t : b.t)                                \
    X(setp_eq_##t, "p" T T, a.t == b.t)                                                            \
    X(setp_ne_##t, "p" T T, islessgreater(a.t, b.t) != 0)                                          \
    X(setp_lt_##t, "p" T T, a.t < b.t)                                                             \
    X(setp_le_##t, "p" T T, a.t <= b.t)                                                            \
    X(setp_gt_##t, "p" T T, a.t > b.t)                                                             \
    X(setp_ge_##t, "p" T T, a.t >= b.t)                                                            \
    X(setp_equ_##t, "p" T T, !islessgreater(a.t, b.t))                                             \
    X(setp_neu_##t, "p" T T, a.t != b.t)                                                           \
    X(setp_ltu_##t, "p" T T, !(a.t >= b.t))                                                        \
    X(setp_leu_##t, "p" T T, !(a.t > b.t))                                                         \
    X(setp_gtu_##t, "p" T T, !(a.t <= b.t))                                                        \
    X(setp_geu_##t, "p" T T, !(a.t < b.t))                                                         \
    X(setp_num_##t, "p" T T, !isunordered(a.t, b.t))                                               \
    X(setp_nan_##t, "p" T T, isunordered(a.t, b.t) != 0)                                           \
    X(cvt_rni_##t##_##t, T T, rint(a.t))                                                           \
    X(cvt_rzi_##t##_##t, T T, trunc(a.t))                                                          \
    X(cvt_rmi_##t##_##t, T T, floor(a.t))                                                          \
    X(cvt_rpi_##t##_##t, T T, ceil(a.t))                                                           \
    X(cvt_rzi_s32_##t, "i" T, isnan(a.t) ? NAN_AS_S32 : clamp_to_s32(a.t))                         \
    X(cvt_rzi_s64_##t, "l" T, isnan(a.t) ? INT64_MIN : clamp_to_s64(a.t))

#define OPERATIONS(X)                                                                              \
    INTEGER_OPERATIONS(X, s16, "h", int32_t, 16)                                              \
    INTEGER_OPERATIONS(X, u16, "h", uint32_t, 16)                                             \
    INTEGER_OPERATIONS(X, s32, "i", int64_t, 32)                                              \
    INTEGER_OPERATIONS(X, u32, "i", uint64_t, 32)                                             \
    INTEGER_OPERATIONS(X, s64, "l", __int128, 64)                                             \
    INTEGER_OPERATIONS(X, u64, "l", unsigned __int128, 64)                                    \
    BIT_OPERATIONS(X, b16, "H", 16)                                                                \
    BIT_OPERATIONS(X, b32, "I", 32)                                                                \
    BIT_OPERATIONS(X, b64, "L", 64)                                                                \
    FLOAT_OPERATIONS(X, f32, "f", 0)                                                               \
    FLOAT_OPERATIONS(X, f64, "d", INT32_MIN)                                                       \
    X(mov_pred, "pp", a.pred)                                                                      \
    X(not_pred, "pp", a.pred ^ 1)                                                                  \
    X(and_pred, "ppp", a.pred & b.pred)                                                            \
    X(or_pred, "ppp", a.pred | b.pred)                                                             \
    X(xor_pred, "ppp", a.pred ^ b.pred)                                                            \
    X(neg_s32, "ii", -a.u64)                                                                       \
    X(neg_s64, "ll", -a.u64)                                                                       \
    X(abs_s32, "ii", a.s32 < 0 ? -a.u64 : a.u64)                                                   \
    X(abs_s64, "ll", a.s64 < 0 ? -a.u64 : a.u64)                                                   \
    X(mul_wide_s32, "lii", (int64_t)a.s32 * b.s32)                                                 \
    X(mul_wide_u32, "lii", (uint64_t)a.u32 * b.u32)                                                \
    X(mad_wide_s32, "liil", (uint64_t)((int64_t)a.s32 * b.s32) + c.u64)                            \
    X(mad_wide_u32, "liil", (uint64_t)a.u32 * b.u32 + c.u64)                                       \
    X(popc_b32, "iI", __builtin_popcount(a.u32))                                                   \
    X(popc_b64, "iL", __builtin_popcountll(a.u64))                                                 \
    X(setp_lo_u32, "pii", a.u32 < b.u32)                                                           \
    X(setp_lo_u64, "pll", a.u64 < b.u64)                                                           \
    X(setp_hs_u32, "pii", a.u32 >= b.u32)                                                          \
    X(setp_hs_u64, "pll", a.u64 >= b.u64)                                                          \
    X(min_NaN_f32, "fff", isnan(a.f32) || is_below(a.f32, b.f32) ? a.f32 : b.f32)                  \
    X(max_NaN_f32, "fff", isnan(a.f32) || is_below(b.f32, a.f32) ? a.f32 : b.f32)                  \
    X(rcp_approx_ftz_f64, "dd", upper_half(1 / upper_half(a.f64)))                                 \
    X(cvt_f64_f32, "df", (double)a.f32)                                                            \
    X(cvt_rn_f32_f64, "fd", (float)a.f64)                                                          \
    X(cvta_to_global_u64, "ll", a.u64)
// clang-format on
