/* The vector unit's arithmetic, from AMD's CDNA 2 and CDNA 3 instruction set manuals. It has what
 * our compiler emits, and what clang emits for C of the same kind. */
#include "tests/model/gpu/approximations.h"
#include "tests/model/gpu/division.h"
#include "tests/model/gpu/vector.h"

#include <tgmath.h>

/* Conversions to integers saturate, and take NaN to zero. */
static inline int32_t to_signed(double value) {
    return (int32_t)(isnan(value) ? 0 : LESSER(GREATER(value, INT32_MIN), INT32_MAX));
}

static inline uint32_t to_unsigned(double value) {
    return (uint32_t)(value > 0 ? LESSER(value, UINT32_MAX) : 0);
}

/* The minimum ignores a quiet NaN, and puts -0 below +0. */
#define MINIMUM(a, b) (isnan(b) || (a) < (b) || ((a) == (b) && signbit(a)) ? (a) : (b))
#define MAXIMUM(a, b) (isnan(b) || (a) > (b) || ((a) == (b) && signbit(b)) ? (a) : (b))
#define MEDIAN(a, b, c) GREATER(LESSER(a, b), LESSER(GREATER(a, b), c))

static inline uint32_t permute_bytes(uint64_t bytes, uint32_t selectors) {
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned selector = selectors >> shift & 0xff;
        uint32_t byte = selector == 12 ? 0 : 0xff;
        if (selector < 8) {
            byte = bytes >> 8 * selector & 0xff;
        } else if (selector < 12) {
            byte *= bytes >> (16 * (selector - 8) + 15) & 1;
        }
        result |= byte << shift;
    }
    return result;
}

static inline uint32_t count_lanes_below(uint64_t mask, unsigned lane) {
    return __builtin_popcountll(mask & ((1ULL << lane) - 1));
}

#define LOW_24(value) unsigned_field(value, 0, 24)
#define SIGNED_24(value) ((int64_t)signed_field(value, 0, 24))
#define PAIR(high, low) ((uint64_t)(high) << 32 | (low))
#define PACKED(low, high) ((type_f32x2){low, high})

#define WORDS(X, name, value) BINARY(X, name, u32, u32, u32, value)

#define MOVES(X)                                                                                   \
    UNARY(X, v_mov_b32, u32, u32, IS_COPY, a)                                                      \
    UNARY(X, v_mov_b64, u64, u64, IS_COPY, a)                                                      \
    X(v_pk_mov_b32, f32x2, none, f32x2, f32x2, none, none, KEEPS_DENORMALS, PACKED(a.low, b.low),  \
      0)                                                                                           \
    X(v_cndmask_b32, u32, none, u32, u32, mask, none, IS_SELECTION, c ? b : a, 0)

#define BIT_OPERATIONS(X)                                                                          \
    UNARY(X, v_not_b32, u32, u32, 0, ~a)                                                           \
    UNARY(X, v_bfrev_b32, u32, u32, 0, reverse_bits(a))                                            \
    UNARY(X, v_ffbh_u32, i32, u32, 0, leading_zeros(a))                                            \
    UNARY(X, v_ffbh_i32, i32, i32, 0, leading_signs(a))                                            \
    UNARY(X, v_ffbl_b32, i32, u32, 0, trailing_zeros(a))                                           \
    WORDS(X, v_and_b32, (a & b))                                                                   \
    WORDS(X, v_or_b32, a | b)                                                                      \
    WORDS(X, v_xor_b32, a ^ b)                                                                     \
    WORDS(X, v_xnor_b32, ~(a ^ b))                                                                 \
    WORDS(X, v_bcnt_u32_b32, __builtin_popcount(a) + b)                                            \
    WORDS(X, v_mbcnt_lo_u32_b32, count_lanes_below(a, lane) + b)                                   \
    WORDS(X, v_mbcnt_hi_u32_b32, count_lanes_below(PAIR(a, 0), lane) + b)                          \
    WORDS(X, v_lshlrev_b32, b << a % 32)                                                           \
    WORDS(X, v_lshrrev_b32, b >> a % 32)                                                           \
    BINARY(X, v_ashrrev_i32, i32, u32, i32, b >> a % 32)                                           \
    BINARY(X, v_lshlrev_b64, u64, u32, u64, b << a % 64)                                           \
    BINARY(X, v_lshrrev_b64, u64, u32, u64, b >> a % 64)                                           \
    BINARY(X, v_ashrrev_i64, i64, u32, i64, b >> a % 64)                                           \
    TERNARY(X, v_or3_b32, u32, 0, a | b | c)                                                       \
    TERNARY(X, v_and_or_b32, u32, 0, (a & b) | c)                                                  \
    TERNARY(X, v_lshl_or_b32, u32, 0, a << b % 32 | c)                                             \
    TERNARY(X, v_bfi_b32, u32, 0, (a & b) | (~a & c))                                              \
    TERNARY(X, v_bfe_u32, u32, 0, unsigned_field(a, b % 32, c % 32))                               \
    TERNARY(X, v_bfe_i32, i32, 0, signed_field(a, b & 31, c & 31))                                 \
    TERNARY(X, v_alignbit_b32, u32, 0, PAIR(a, b) >> c % 32)                                       \
    TERNARY(X, v_perm_b32, u32, 0, permute_bytes(PAIR(a, b), c))

#define EXTREMES(X, type)                                                                          \
    BINARY(X, v_min_##type, type, type, type, LESSER(a, b))                                        \
    BINARY(X, v_max_##type, type, type, type, GREATER(a, b))                                       \
    TERNARY(X, v_min3_##type, type, 0, LESSER(LESSER(a, b), c))                                    \
    TERNARY(X, v_max3_##type, type, 0, GREATER(GREATER(a, b), c))                                  \
    TERNARY(X, v_med3_##type, type, 0, MEDIAN(a, b, c))

#define INTEGER_ARITHMETIC(X)                                                                      \
    EXTREMES(X, i32)                                                                               \
    EXTREMES(X, u32)                                                                               \
    WORDS(X, v_add_u32, a + b)                                                                     \
    WORDS(X, v_sub_u32, a - b)                                                                     \
    WORDS(X, v_subrev_u32, b - a)                                                                  \
    WORDS(X, v_mul_lo_u32, (a * b))                                                                \
    WORDS(X, v_mul_hi_u32, ((uint64_t)a * b) >> 32)                                                \
    WORDS(X, v_mul_u32_u24, LOW_24(a) * LOW_24(b))                                                 \
    WORDS(X, v_mul_hi_u32_u24, ((uint64_t)LOW_24(a) * LOW_24(b)) >> 32)                            \
    BINARY(X, v_mul_hi_i32, i32, i32, i32, ((int64_t)a * b) >> 32)                                 \
    BINARY(X, v_mul_i32_i24, i32, i32, i32, SIGNED_24(a) * SIGNED_24(b))                           \
    BINARY(X, v_mul_hi_i32_i24, i32, i32, i32, (SIGNED_24(a) * SIGNED_24(b)) >> 32)                \
    TERNARY(X, v_mad_u32_u24, u32, 0, LOW_24(a) * LOW_24(b) + c)                                   \
    TERNARY(X, v_mad_i32_i24, i32, 0, SIGNED_24(a) * SIGNED_24(b) + c)                             \
    TERNARY(X, v_add3_u32, u32, 0, a + b + c)                                                      \
    TERNARY(X, v_xad_u32, u32, 0, (a ^ b) + c)                                                     \
    TERNARY(X, v_lshl_add_u32, u32, 0, (a << b % 32) + c)                                          \
    TERNARY(X, v_add_lshl_u32, u32, 0, (a + b) << c % 32)                                          \
    X(v_lshl_add_u64, u64, none, u64, u32, u64, none, 0, (a << b % 8) + c, 0)

#define SHORT_ARITHMETIC(X)                                                                        \
    BINARY(X, v_add_u16, u16, u16, u16, a + b)                                                     \
    BINARY(X, v_sub_u16, u16, u16, u16, a - b)                                                     \
    BINARY(X, v_mul_lo_u16, u16, u16, u16, ((uint32_t)a * b))                                      \
    BINARY(X, v_lshlrev_b16, u16, u16, u16, b << a % 16)                                           \
    BINARY(X, v_lshrrev_b16, u16, u16, u16, b >> a % 16)                                           \
    BINARY(X, v_ashrrev_i16, u16, u16, i16, b >> a % 16)                                           \
    TERNARY(X, v_mad_legacy_u16, u16, 0, ((uint32_t)a * b) + c)

#define WITH_CARRY(X, name, carry_in, value, carry)                                                \
    X(name, u32, mask, u32, u32, carry_in, none, 0, value, carry)

#define CARRYING_ARITHMETIC(X)                                                                     \
    WITH_CARRY(X, v_add_co_u32, none, a + b, result < a)                                           \
    WITH_CARRY(X, v_sub_co_u32, none, a - b, b > a)                                                \
    WITH_CARRY(X, v_subrev_co_u32, none, b - a, a > b)                                             \
    WITH_CARRY(X, v_addc_co_u32, mask, a + b + c, (result < a) | (c & (result == a)))              \
    WITH_CARRY(X, v_subb_co_u32, mask, a - b - c, (b > a) | (c & (a == b)))                        \
    WITH_CARRY(X, v_subbrev_co_u32, mask, b - a - c, (a > b) | (c & (a == b)))                     \
    X(v_mad_u64_u32, u64, mask, u32, u32, u64, none, ADDS_PAIR, ((uint64_t)a * b) + c, result < c) \
    X(v_mad_i64_i32, u64, mask, i32, i32, i64, none, ADDS_PAIR, (uint64_t)((int64_t)a * b) + c,    \
      ((__int128)a * b) + c < 0)

#define CONVERSIONS(X)                                                                             \
    UNARY(X, v_cvt_f32_i32, f32, i32, 0, a)                                                        \
    UNARY(X, v_cvt_f32_u32, f32, u32, 0, a)                                                        \
    UNARY(X, v_cvt_f32_ubyte0, f32, u32, 0, a & 0xff)                                              \
    UNARY(X, v_cvt_f32_f64, f32, f64, 0, a)                                                        \
    UNARY(X, v_cvt_f64_i32, f64, i32, 0, a)                                                        \
    UNARY(X, v_cvt_f64_u32, f64, u32, 0, a)                                                        \
    UNARY(X, v_cvt_f64_f32, f64, f32, 0, a)                                                        \
    UNARY(X, v_cvt_i32_f32, i32, f32, 0, to_signed(a))                                             \
    UNARY(X, v_cvt_i32_f64, i32, f64, 0, to_signed(a))                                             \
    UNARY(X, v_cvt_u32_f32, u32, f32, 0, to_unsigned(a))                                           \
    UNARY(X, v_cvt_u32_f64, u32, f64, 0, to_unsigned(a))

#define FLOAT_ARITHMETIC(X, type, approximation)                                                   \
    BINARY(X, v_add_##type, type, type, type, a + b)                                               \
    BINARY(X, v_mul_##type, type, type, type, (a * b))                                             \
    BINARY(X, v_min_##type, type, type, type, MINIMUM(a, b))                                       \
    BINARY(X, v_max_##type, type, type, type, MAXIMUM(a, b))                                       \
    BINARY(X, v_ldexp_##type, type, type, i32, ldexp(a, b))                                        \
    TERNARY(X, v_fma_##type, type, 0, fma(a, b, c))                                                \
    TERNARY(X, v_fmac_##type, type, READS_RESULT, fma(a, b, c))                                    \
    UNARY(X, v_floor_##type, type, type, 0, floor(a))                                              \
    UNARY(X, v_ceil_##type, type, type, 0, ceil(a))                                                \
    UNARY(X, v_trunc_##type, type, type, 0, trunc(a))                                              \
    UNARY(X, v_rndne_##type, type, type, 0, rint(a))                                               \
    UNARY(X, v_rcp_##type, type, type, approximation, reciprocal_##type(a))                        \
    UNARY(X, v_sqrt_##type, type, type, approximation, approximate_##type(sqrt((double)a)))        \
    UNARY(X, v_rsq_##type, type, type, approximation, approximate_##type(1 / sqrt((double)a)))     \
    X(v_div_scale_##type, type, mask, type, type, type, none, KEEPS_DENORMALS,                     \
      scale_operand(&format_##type, a, b, c), scales_quotient(&format_##type, b, c))               \
    X(v_div_fmas_##type, type, none, type, type, type, mask, READS_VCC,                            \
      d ? (type_##type)unscale_quotient(&format_##type, a, b, c) : fma(a, b, c), 0)                \
    TERNARY(X, v_div_fixup_##type, type, 0, fix_quotient(&format_##type, a, b, c))

#define FLOAT_APPROXIMATION (IS_TRANSCENDENTAL | FLUSHES_DENORMALS)

/* The "mad" instructions round the product. The "k" forms only move a literal among the sources. */
#define SINGLE_PRECISION_ONLY(X)                                                                   \
    BINARY(X, v_sub_f32, f32, f32, f32, a - b)                                                     \
    BINARY(X, v_subrev_f32, f32, f32, f32, b - a)                                                  \
    UNARY(X, v_rcp_iflag_f32, f32, f32, FLOAT_APPROXIMATION, reciprocal_f32(a))                    \
    TERNARY(X, v_fmamk_f32, f32, 0, fma(a, b, c))                                                  \
    TERNARY(X, v_fmaak_f32, f32, 0, fma(a, b, c))                                                  \
    TERNARY(X, v_mad_f32, f32, FLUSHES_DENORMALS, (a * b) + c)                                     \
    TERNARY(X, v_madmk_f32, f32, FLUSHES_DENORMALS, (a * b) + c)                                   \
    TERNARY(X, v_madak_f32, f32, FLUSHES_DENORMALS, (a * b) + c)                                   \
    TERNARY(X, v_mac_f32, f32, FLUSHES_DENORMALS | READS_RESULT, (a * b) + c)                      \
    BINARY(X, v_pk_add_f32, f32x2, f32x2, f32x2, PACKED(a.low + b.low, a.high + b.high))           \
    BINARY(X, v_pk_mul_f32, f32x2, f32x2, f32x2, PACKED((a.low * b.low), (a.high * b.high)))       \
    TERNARY(X, v_pk_fma_f32, f32x2, 0,                                                             \
            PACKED(fma(a.low, b.low, c.low), fma(a.high, b.high, c.high)))

#define VECTOR_OPERATIONS(X)                                                                       \
    MOVES(X)                                                                                       \
    BIT_OPERATIONS(X)                                                                              \
    INTEGER_ARITHMETIC(X)                                                                          \
    SHORT_ARITHMETIC(X)                                                                            \
    CARRYING_ARITHMETIC(X)                                                                         \
    CONVERSIONS(X)                                                                                 \
    FLOAT_ARITHMETIC(X, f32, FLOAT_APPROXIMATION)                                                  \
    FLOAT_ARITHMETIC(X, f64, IS_TRANSCENDENTAL)                                                    \
    SINGLE_PRECISION_ONLY(X)

VECTOR_OPERATIONS(DEFINE_LANES)

static const operation rows[] = {VECTOR_OPERATIONS(LANES_ROW)};

const operation_table vector_operations = OPERATION_TABLE(rows);
