/* The scalar unit's arithmetic, from AMD's CDNA 2 and CDNA 3 instruction set manuals. */
#include "tests/model/gpu/numbers.h"
#include "tests/model/gpu/wave.h"

/* Each row has the mnemonic, the types of the result and of the sources `a` and `b`, traits, the
 * `result`, and the new SCC. `carry` is the old one. */
#define PLAIN(X, name, result, a, b, traits, value) X(name, result, a, b, traits, value, carry)
#define TESTED(X, name, result, a, b, traits, value)                                               \
    X(name, result, a, b, WRITES_SCC | (traits), value, TESTS_RESULT)
#define TESTS_RESULT (result != 0)

#define LOGIC(X, bits, type)                                                                       \
    PLAIN(X, s_mov_b##bits, type, type, none, IS_BITWISE, a)                                       \
    PLAIN(X, s_cselect_b##bits, type, type, type, READS_SCC, carry ? a : b)                        \
    TESTED(X, s_not_b##bits, type, type, none, IS_BITWISE, ~a)                                     \
    TESTED(X, s_and_b##bits, type, type, type, IS_BITWISE, (a & b))                                \
    TESTED(X, s_or_b##bits, type, type, type, IS_BITWISE, a | b)                                   \
    TESTED(X, s_xor_b##bits, type, type, type, IS_BITWISE, a ^ b)                                  \
    TESTED(X, s_andn2_b##bits, type, type, type, IS_BITWISE, a & ~b)                               \
    TESTED(X, s_orn2_b##bits, type, type, type, IS_BITWISE, a | ~b)                                \
    TESTED(X, s_nand_b##bits, type, type, type, IS_BITWISE, ~(a & b))                              \
    TESTED(X, s_nor_b##bits, type, type, type, IS_BITWISE, ~(a | b))                               \
    TESTED(X, s_xnor_b##bits, type, type, type, IS_BITWISE, ~(a ^ b))                              \
    TESTED(X, s_lshl_b##bits, type, type, u32, 0, a << b % (bits))                                 \
    TESTED(X, s_lshr_b##bits, type, type, u32, 0, a >> b % (bits))                                 \
    TESTED(X, s_ashr_i##bits, i##bits, i##bits, u32, 0, a >> b % (bits))                           \
    TESTED(X, s_bcnt1_i32_b##bits, u32, type, none, 0, __builtin_popcountll(a))                    \
    PLAIN(X, s_ff1_i32_b##bits, i32, type, none, 0, trailing_zeros(a))                             \
    X(s_bitcmp0_b##bits, none, type, u32, WRITES_SCC, 0, !(a >> b % (bits)&1))                     \
    X(s_bitcmp1_b##bits, none, type, u32, WRITES_SCC, 0, a >> b % (bits)&1)

#define COMPARISONS(X, prefix, type, second)                                                       \
    X(prefix##_eq_##type, none, type, second, WRITES_SCC, 0, a == (type_##type)b)                  \
    X(prefix##_lg_##type, none, type, second, WRITES_SCC, 0, a != (type_##type)b)                  \
    X(prefix##_lt_##type, none, type, second, WRITES_SCC, 0, a < (type_##type)b)                   \
    X(prefix##_le_##type, none, type, second, WRITES_SCC, 0, a <= (type_##type)b)                  \
    X(prefix##_gt_##type, none, type, second, WRITES_SCC, 0, a > (type_##type)b)                   \
    X(prefix##_ge_##type, none, type, second, WRITES_SCC, 0, a >= (type_##type)b)

#define CARRIES (READS_SCC | WRITES_SCC)

#define SCALAR_OPERATIONS(X)                                                                       \
    LOGIC(X, 32, u32)                                                                              \
    LOGIC(X, 64, u64)                                                                              \
    COMPARISONS(X, s_cmp, i32, i32)                                                                \
    COMPARISONS(X, s_cmp, u32, u32)                                                                \
    COMPARISONS(X, s_cmpk, i32, i16)                                                               \
    COMPARISONS(X, s_cmpk, u32, u16)                                                               \
    X(s_cmp_eq_u64, none, u64, u64, WRITES_SCC, 0, a == b)                                         \
    X(s_cmp_lg_u64, none, u64, u64, WRITES_SCC, 0, a != b)                                         \
    X(s_add_u32, u32, u32, u32, WRITES_SCC, a + b, result < a)                                     \
    X(s_sub_u32, u32, u32, u32, WRITES_SCC, a - b, b > a)                                          \
    X(s_addc_u32, u32, u32, u32, CARRIES, a + b + carry, (uint64_t)a + b + carry != result)        \
    X(s_subb_u32, u32, u32, u32, CARRIES, a - b - carry, (uint64_t)b + carry > a)                  \
    X(s_add_i32, i32, i32, i32, WRITES_SCC, (int64_t)a + b, (int64_t)a + b != result)              \
    X(s_sub_i32, i32, i32, i32, WRITES_SCC, (int64_t)a - b, (int64_t)a - b != result)              \
    X(s_addk_i32, i32, i16, none, WRITES_SCC | READS_RESULT, (int64_t)a + (int32_t)b,              \
      (int64_t)a + (int32_t)b != result)                                                           \
    X(s_min_i32, i32, i32, i32, WRITES_SCC, LESSER(a, b), a < b)                                   \
    X(s_min_u32, u32, u32, u32, WRITES_SCC, LESSER(a, b), a < b)                                   \
    X(s_max_i32, i32, i32, i32, WRITES_SCC, GREATER(a, b), a > b)                                  \
    X(s_max_u32, u32, u32, u32, WRITES_SCC, GREATER(a, b), a > b)                                  \
    TESTED(X, s_abs_i32, i32, i32, none, 0, a < 0 ? -(int64_t)a : a)                               \
    TESTED(X, s_bfe_u32, u32, u32, u32, 0, unsigned_field(a, b % 32, b >> 16 & 127))               \
    TESTED(X, s_bfe_i32, i32, i32, u32, 0, signed_field(a, b % 32, b >> 16 & 127))                 \
    PLAIN(X, s_movk_i32, i32, i16, none, 0, a)                                                     \
    PLAIN(X, s_mul_i32, u32, u32, u32, 0, (a * b))                                                 \
    PLAIN(X, s_mulk_i32, u32, i16, none, READS_RESULT, (a * b))                                    \
    PLAIN(X, s_mul_hi_u32, u32, u32, u32, 0, ((uint64_t)a * b) >> 32)                              \
    PLAIN(X, s_mul_hi_i32, i32, i32, i32, 0, ((int64_t)a * b) >> 32)                               \
    PLAIN(X, s_brev_b32, u32, u32, none, 0, reverse_bits(a))                                       \
    PLAIN(X, s_bfm_b32, u32, u32, u32, 0, ((1U << a % 32) - 1) << b % 32)                          \
    PLAIN(X, s_bitset0_b32, u32, u32, none, READS_RESULT, b & ~(1U << a % 32))                     \
    PLAIN(X, s_bitset1_b32, u32, u32, none, READS_RESULT, b | 1U << a % 32)                        \
    PLAIN(X, s_flbit_i32_b32, i32, u32, none, 0, leading_zeros(a))                                 \
    PLAIN(X, s_flbit_i32_b64, i32, u64, none, 0, a ? __builtin_clzll(a) : -1)                      \
    PLAIN(X, s_flbit_i32, i32, i32, none, 0, leading_signs(a))                                     \
    PLAIN(X, s_sext_i32_i8, i32, i32, none, 0, signed_field(a, 0, 8))                              \
    PLAIN(X, s_sext_i32_i16, i32, i16, none, 0, a)

#define DEFINE(name, result_type, a_type, b_type, traits, value, new_scc)                          \
    static uint64_t name(uint64_t a_bits, uint64_t b_bits, uint32_t *scc) {                        \
        __attribute__((unused)) type_##a_type a = a_bits;                                          \
        __attribute__((unused)) type_##b_type b = b_bits;                                          \
        __attribute__((unused)) uint32_t carry = *scc;                                             \
        type_##result_type result = (value);                                                       \
        *scc = (new_scc);                                                                          \
        return result;                                                                             \
    }
SCALAR_OPERATIONS(DEFINE)

static void compute(wave *self, const instruction *current) {
    uint64_t a = read_scalar(self, &current->sources[0]);
    uint64_t b = read_scalar(self, &current->sources[1]);
    uint64_t result = current->operation->on_scalars(a, b, &self->scalars[SCC]);
    write_scalar(self, &current->results[0], result);
}

#define ROW(name, result, a, b, traits, value, new_scc)                                            \
    {#name,  compute,           UNIT_SCALAR, {TYPE_##result}, {TYPE_##a, TYPE_##b},                \
     traits, .on_scalars = name},

static const operation rows[] = {SCALAR_OPERATIONS(ROW)};

const operation_table scalar_operations = OPERATION_TABLE(rows);
