/* Functions of two 64-bit patterns, which gcc compiles for the host and clang for the GPUs. They
 * are chosen so that clang uses the instructions that our compiler does. */
#pragma once

#include <stdint.h>

typedef union pattern {
    uint64_t u64;
    int64_t i64;
    uint32_t u32;
    int32_t i32;
    double f64;
    float f32;
} pattern;

static inline uint32_t high_half(pattern value) {
    return value.u64 >> 32;
}

static inline uint32_t low_24(pattern value) {
    return (int32_t)(value.u32 << 8) >> 8;
}

/* The lanes leave the loop at different times. */
static inline uint64_t collatz_steps(uint64_t start) {
    uint64_t steps = 0;
    for (uint64_t n = start % 1000; n > 1; steps++) {
        n = n % 2 ? 3 * n + 1 : n / 2;
    }
    return steps;
}

/* An array with a computed index lives in scratch. */
#define DEFINE_SHUFFLE(name, type)                                                                 \
    static inline uint64_t name(pattern a, pattern b) {                                            \
        type items[80];                                                                            \
        for (uint32_t i = 0; i < 80; i++) {                                                        \
            items[i] = (type)(a.u64 * i);                                                          \
        }                                                                                          \
        items[high_half(b) % 80] = (type)b.u64;                                                    \
        return items[b.u32 % 80] + (uint64_t)items[a.u32 % 80];                                    \
    }
DEFINE_SHUFFLE(shuffle_bytes, int8_t)
DEFINE_SHUFFLE(shuffle_words, uint32_t)
DEFINE_SHUFFLE(shuffle_pairs, uint64_t)

__attribute__((noinline, unused)) static uint64_t called(uint64_t a, uint64_t b) {
    return shuffle_words((pattern){a}, (pattern){b});
}

/* IEEE 754's minimum and maximum, which are Java's: a NaN wins, and -0 is below +0. */
#ifdef __AMDGCN__
#define DEFINE_EXTREMES(name, type)                                                                \
    type minimum_of_##name(type a, type b) __asm("llvm.minimum." #name);                           \
    type maximum_of_##name(type a, type b) __asm("llvm.maximum." #name);
#else
#define DEFINE_EXTREMES(name, type)                                                                \
    static inline type minimum_of_##name(type a, type b) {                                         \
        return __builtin_isnan(a) || a < b || (a == b && __builtin_signbit(a)) ? a : b;            \
    }                                                                                              \
    static inline type maximum_of_##name(type a, type b) {                                         \
        return -minimum_of_##name(-a, -b);                                                         \
    }
#endif
DEFINE_EXTREMES(f32, float)
DEFINE_EXTREMES(f64, double)

#define IS_INT(value) ((value) > -2e9 && (value) < 2e9)

/* The name, the type of the inputs that are worth trying, the result's type, and the result. */
#define INTEGER_FUNCTIONS(X)                                                                       \
    X(add_32, u64, u32, a.u32 + b.u32)                                                             \
    X(add_64, u64, u64, a.u64 + b.u64)                                                             \
    X(subtract_32, u64, u32, a.u32 - b.u32)                                                        \
    X(subtract_64, u64, u64, a.u64 - b.u64)                                                        \
    X(multiply_32, u64, u32, (a.u32 * b.u32))                                                      \
    X(multiply_64, u64, u64, (a.u64 * b.u64))                                                      \
    X(multiply_high, u64, u32, ((int64_t)a.i32 * b.i32) >> 32)                                     \
    X(multiply_add, u64, u64, (uint64_t)((int64_t)a.i32 * b.i32) + b.u64)                          \
    X(divide_32, u64, i32, b.i32 == 0 || b.i32 == -1 ? 0 : a.i32 / b.i32)                          \
    X(divide_64, u64, i64, b.i64 == 0 || b.i64 == -1 ? 0 : a.i64 / b.i64)                          \
    X(remainder_32, u64, u32, b.u32 ? a.u32 % b.u32 : 0)                                           \
    X(remainder_64, u64, u64, b.u64 ? a.u64 % b.u64 : 0)                                           \
    X(and_64, u64, u64, (a.u64 & b.u64))                                                           \
    X(or_64, u64, u64, a.u64 | b.u64)                                                              \
    X(xor_64, u64, u64, a.u64 ^ b.u64)                                                             \
    X(not_64, u64, u64, ~a.u64)                                                                    \
    X(logic_32, u64, u32, ((a.u32 | b.u32) ^ high_half(a)) & high_half(b))                         \
    X(shift_left_32, u64, u32, a.u32 << b.u32 % 32)                                                \
    X(shift_right_32, u64, u32, a.u32 >> b.u32 % 32)                                               \
    X(shift_signed_32, u64, i32, a.i32 >> b.u32 % 32)                                              \
    X(shift_left_64, u64, u64, a.u64 << b.u32 % 64)                                                \
    X(shift_right_64, u64, u64, a.u64 >> b.u32 % 64)                                               \
    X(shift_signed_64, u64, i64, a.i64 >> b.u32 % 64)                                              \
    X(minimum, u64, i32, a.i32 < b.i32 ? a.i32 : b.i32)                                            \
    X(maximum, u64, i32, a.i32 > b.i32 ? a.i32 : b.i32)                                            \
    X(count_bits, u64, u32, __builtin_popcount(a.u32))                                             \
    X(count_zeros, u64, u32, a.u64 ? __builtin_clzll(a.u64) * 64 + __builtin_ctzll(a.u64) : 0)     \
    X(mix_fields, u64, u32, (int8_t)(a.u32 >> 8) * (b.u32 >> 16) + (a.u32 >> 24))                  \
    X(equal_32, u64, u32, a.u32 == b.u32)                                                          \
    X(equal_64, u64, u32, a.u64 == b.u64)                                                          \
    X(unequal_64, u64, u32, a.u64 != b.u64)                                                        \
    X(less_32, u64, u32, a.i32 < b.i32)                                                            \
    X(less_64, u64, u32, a.i64 < b.i64)                                                            \
    X(below_32, u64, u32, a.u32 < b.u32)                                                           \
    X(below_64, u64, u32, a.u64 < b.u64)                                                           \
    X(unequal_32, u64, u32, a.u32 != b.u32)                                                        \
    X(at_least_32, u64, u32, a.i32 >= b.i32)                                                       \
    X(at_least_64, u64, u32, a.i64 >= b.i64)                                                       \
    X(not_below_32, u64, u32, a.u32 >= b.u32)                                                      \
    X(not_below_64, u64, u32, a.u64 >= b.u64)                                                      \
    X(add_three, u64, u32, a.u32 + b.u32 + high_half(a))                                           \
    X(or_three, u64, u32, a.u32 | b.u32 | high_half(a))                                            \
    X(shift_and_add, u64, u32, (a.u32 << b.u32 % 32) + high_half(a))                               \
    X(shift_and_or, u64, u32, a.u32 << b.u32 % 32 | high_half(a))                                  \
    X(add_and_shift, u64, u32, (a.u32 + b.u32) << high_half(a) % 32)                               \
    X(xor_and_add, u64, u32, (a.u32 ^ b.u32) + high_half(a))                                       \
    X(and_and_or, u64, u32, (a.u32 & b.u32) | high_half(a))                                        \
    X(unsigned_field, u64, u32, a.u32 >> 5 & 0x7ff)                                                \
    X(signed_field, u64, i32, (int32_t)(a.u32 << 7) >> 19)                                         \
    X(product_24, u64, u32, (low_24(a) * low_24(b)))                                               \
    X(multiply_24, u64, u32, (low_24(a) * low_24(b)) + high_half(a))                               \
    X(diverge, u64, u64, collatz_steps(a.u64))                                                     \
    X(call, u64, u64, called(a.u64, b.u64))                                                        \
    X(scratch_bytes, u64, u64, shuffle_bytes(a, b))                                                \
    X(scratch_words, u64, u64, shuffle_words(a, b))                                                \
    X(scratch_pairs, u64, u64, shuffle_pairs(a, b))

/* `suffix` is that of the C library's functions. */
#define FLOAT_FUNCTIONS(X, type, suffix)                                                           \
    X(add_##type, type, type, a.type + b.type)                                                     \
    X(subtract_##type, type, type, -__builtin_fabs##suffix(a.type) - b.type)                       \
    X(multiply_##type, type, type, (a.type * b.type))                                              \
    X(fuse_##type, type, type, __builtin_fma##suffix(a.type, b.type, -a.type))                     \
    X(divide_##type, type, type, a.type / b.type)                                                  \
    X(root_##type, type, type, __builtin_sqrt##suffix(a.type))                                     \
    X(floor_##type, type, type, __builtin_floor##suffix(a.type))                                   \
    X(ceil_##type, type, type, __builtin_ceil##suffix(a.type))                                     \
    X(rint_##type, type, type, __builtin_rint##suffix(a.type))                                     \
    X(equal_##type, type, u32, a.type == b.type)                                                   \
    X(less_##type, type, u32, a.type < b.type)                                                     \
    X(at_most_##type, type, u32, a.type <= b.type)                                                 \
    X(unequal_##type, type, u32, a.type != b.type)                                                 \
    X(not_less_##type, type, u32, !(a.type < b.type))                                              \
    X(not_at_most_##type, type, u32, !(a.type <= b.type))                                          \
    X(ordered_##type, type, u32, !__builtin_isunordered(a.type, b.type))                           \
    X(minimum_##type, type, type, minimum_of_##type(a.type, b.type))                               \
    X(maximum_##type, type, type, maximum_of_##type(a.type, b.type))                               \
    X(int_from_##type, type, i32, IS_INT(a.type) ? (int32_t)a.type : 0)                            \
    X(long_from_##type, type, i64, IS_INT(a.type / 4e9) ? (int64_t)a.type : 0)                     \
    X(type##_from_int, u64, type, a.i32)                                                           \
    X(type##_from_long, u64, type, a.i64)

#define FUNCTIONS(X)                                                                               \
    INTEGER_FUNCTIONS(X)                                                                           \
    FLOAT_FUNCTIONS(X, f32, f)                                                                     \
    FLOAT_FUNCTIONS(X, f64, )                                                                      \
    X(widen, f32, f64, a.f32)                                                                      \
    X(narrow, f64, f32, a.f64)

#define DEFINE_FUNCTION(name, input, output, value)                                                \
    static inline uint64_t name(pattern a, __attribute__((unused)) pattern b) {                    \
        pattern result = {0};                                                                      \
        result.output = (value);                                                                   \
        return result.u64;                                                                         \
    }
FUNCTIONS(DEFINE_FUNCTION)
