/* Bit patterns, and the integer functions that the scalar and the vector unit share. */
#pragma once

#include <stdint.h>
#include <string.h>

#define SIGN_BIT 0x80000000U

static inline uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

static inline uint32_t unsigned_field(uint32_t value, uint32_t shift, uint32_t width) {
    return width >= 32 ? value >> shift : value >> shift & ((1U << width) - 1);
}

static inline int32_t signed_field(int32_t value, uint32_t shift, uint32_t width) {
    uint32_t spare = width >= 32 ? 0 : 32 - width;
    return width == 0 ? 0 : (int32_t)((uint32_t)(value >> shift) << spare) >> spare;
}

static inline uint32_t reverse_bits(uint32_t value) {
    value = (value >> 1 & 0x55555555) | (value & 0x55555555) << 1;
    value = (value >> 2 & 0x33333333) | (value & 0x33333333) << 2;
    value = (value >> 4 & 0x0f0f0f0f) | (value & 0x0f0f0f0f) << 4;
    return __builtin_bswap32(value);
}

/* These three give -1 when there is no such bit. */

static inline int32_t leading_zeros(uint32_t value) {
    return value ? __builtin_clz(value) : -1;
}

static inline int32_t leading_signs(int32_t value) {
    return leading_zeros(value < 0 ? ~value : value);
}

static inline int32_t trailing_zeros(uint64_t value) {
    return value ? __builtin_ctzll(value) : -1;
}

/* The C types behind value_type's suffixes. */
typedef uint32_t type_none;
typedef uint16_t type_u16;
typedef int16_t type_i16;
typedef uint32_t type_u32;
typedef int32_t type_i32;
typedef float type_f32;
typedef uint64_t type_u64;
typedef int64_t type_i64;
typedef double type_f64;
