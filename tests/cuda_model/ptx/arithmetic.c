#include "tests/cuda_model/ptx/handlers.h"
#include "tests/cuda_model/ptx/operations.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

/* Single precision keeps no NaN's payload or sign. */
static uint64_t float_bits(float value) {
    return isnan(value) ? 0x7fffffff : (word){.f32 = value}.u32;
}

static uint64_t double_bits(double value) {
    return (word){.f64 = value}.u64;
}

static uint64_t integer_bits(uint64_t value) {
    return value;
}

#define BITS_OF(value)                                                                             \
    _Generic((value), float : float_bits, double : double_bits, default : integer_bits)(value)

/* Minus zero is below zero. */
static bool is_below(double left, double right) {
    return left < right || (left == right && signbit(left));
}

static int32_t clamp_to_s32(double value) {
    return value >= INT32_MAX ? INT32_MAX : value <= INT32_MIN ? INT32_MIN : (int32_t)value;
}

static int64_t clamp_to_s64(double value) {
    return value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

/* The rough reciprocal has only these bits of its source and its result, and no denormals. */
static double upper_half(double value) {
    double normal = fpclassify(value) == FP_SUBNORMAL ? copysign(0.0, value) : value;
    return isnan(value) ? (word){0x7fffffffULL << 32}.f64
                        : (word){double_bits(normal) >> 32 << 32}.f64;
}

#define X(name, types, result)                                                                     \
    static const instruction *name(const instruction *at, word *registers, thread *self) {         \
        __attribute__((unused)) const word a = registers[at->a], b = registers[at->b],             \
                                           c = registers[at->c];                                   \
        registers[at->d].u64 = BITS_OF(result);                                                    \
        CONTINUE_AT(at + 1);                                                                       \
    }
OPERATIONS(X) // NOLINT(readability-isolate-declaration,bugprone-signed-char-misuse,cert-str34-c)
#undef X

const instruction *run_pack(const instruction *at, word *registers, thread *self) {
    registers[at->d].u64 = registers[at->a].u32 | registers[at->b].u64 << 32;
    CONTINUE_AT(at + 1);
}

const instruction *run_high_half(const instruction *at, word *registers, thread *self) {
    registers[at->d].u64 = registers[at->a].u64 >> 32;
    CONTINUE_AT(at + 1);
}

static operation operations[] = {
#define X(name, types, result) {#name, types, name},
    OPERATIONS(X)
#undef X
};

enum {
    OPERATION_COUNT = sizeof operations / sizeof *operations
};

static int compare_mnemonics(const void *left, const void *right) {
    return strcmp(((const operation *)left)->mnemonic, ((const operation *)right)->mnemonic);
}

static void sort_operations(void) {
    qsort(operations, OPERATION_COUNT, sizeof *operations, compare_mnemonics);
}

const operation *find_operation(const char *mnemonic) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sort_operations);
    char name[32] = "";
    for (size_t i = 0; mnemonic[i]; i++) {
        if (mnemonic[i] == '_' || i + 1 == sizeof name) {
            return NULL;
        }
        name[i] = mnemonic[i] == '.' ? '_' : mnemonic[i];
    }
    return bsearch(&(operation){.mnemonic = name}, operations, OPERATION_COUNT, sizeof *operations,
                   compare_mnemonics);
}
