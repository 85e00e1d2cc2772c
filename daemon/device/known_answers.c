#include "daemon/device/known_answers.h"

#include <math.h>

/* The body finds a and b in v0 and v1, and leaves its answer in v99. */
#define KERNEL(body)                                                                               \
    "arguments ref:J, ref:J, ref:J\n"                                                              \
    "b0:\n"                                                                                        \
    "v0 = i64 load J argument0, item_x, true\n"                                                    \
    "v1 = i64 load J argument1, item_x, true\n" body "store J argument2, item_x, true, v99\n"      \
    "return\n"

/* In these two, the body goes from v10 and v11 to v20. */
#define FLOAT_KERNEL(body)                                                                         \
    KERNEL("v2 = i32 convert v0\n"                                                                 \
           "v3 = i32 convert v1\n"                                                                 \
           "v10 = f32 bitcast v2\n"                                                                \
           "v11 = f32 bitcast v3\n" body "v21 = i32 bitcast v20\n"                                 \
           "v99 = i64 convert v21\n")
#define DOUBLE_KERNEL(body)                                                                        \
    KERNEL("v10 = f64 bitcast v0\n"                                                                \
           "v11 = f64 bitcast v1\n" body "v99 = i64 bitcast v20\n")

/* Of any size, denormal included, but positive and finite, so that no answer is a NaN. */
#define ANY_FLOAT UINT64_C(0x7EFFFFFF)
#define ANY_DOUBLE UINT64_C(0x7FDFFFFFFFFFFFFF)
#define DENORMAL_FLOAT UINT64_C(0x007FFFFF)
#define DENORMAL_DOUBLE UINT64_C(0x000FFFFFFFFFFFFF)

typedef union float_bits {
    float value;
    uint32_t bits;
} float_bits;

typedef union double_bits {
    double value;
    uint64_t bits;
} double_bits;

static float as_float(uint64_t bits) {
    return (float_bits){.bits = (uint32_t)bits}.value;
}

static double as_double(uint64_t bits) {
    return (double_bits){.bits = bits}.value;
}

static uint64_t of_float(float value) {
    return (float_bits){.value = value}.bits;
}

static uint64_t of_double(double value) {
    return (double_bits){.value = value}.bits;
}

static const char float_denormals_source[] = FLOAT_KERNEL("v12 = f32 mul v10, f32:0.75\n"
                                                          "v20 = f32 add v12, v11\n");

static uint64_t float_denormals(uint64_t a, uint64_t b) {
    return of_float(as_float(a) * 0.75F + as_float(b));
}

static const char double_denormals_source[] = DOUBLE_KERNEL("v12 = f64 mul v10, f64:0.75\n"
                                                            "v20 = f64 add v12, v11\n");

static uint64_t double_denormals(uint64_t a, uint64_t b) {
    return of_double(as_double(a) * 0.75 + as_double(b));
}

static const char float_division_source[] = FLOAT_KERNEL("v20 = f32 div v10, v11\n");

static uint64_t float_division(uint64_t a, uint64_t b) {
    return of_float(as_float(a) / as_float(b));
}

static const char double_division_source[] = DOUBLE_KERNEL("v20 = f64 div v10, v11\n");

static uint64_t double_division(uint64_t a, uint64_t b) {
    return of_double(as_double(a) / as_double(b));
}

/* Newton's method cannot round these reciprocals unless the hardware's first estimate helps. */
static const char float_reciprocal_source[] = FLOAT_KERNEL("v4 = i32 or v3, 8388607\n"
                                                           "v12 = f32 bitcast v4\n"
                                                           "v20 = f32 div f32:1, v12\n");

static uint64_t float_reciprocal(uint64_t a, uint64_t b) {
    (void)a;
    return of_float(1 / as_float(b | DENORMAL_FLOAT));
}

static const char double_reciprocal_source[] =
    DOUBLE_KERNEL("v4 = i64 or v1, i64:4503599627370495\n"
                  "v12 = f64 bitcast v4\n"
                  "v20 = f64 div f64:1, v12\n");

static uint64_t double_reciprocal(uint64_t a, uint64_t b) {
    (void)a;
    return of_double(1 / as_double(b | DENORMAL_DOUBLE));
}

static const char float_root_source[] = FLOAT_KERNEL("v20 = f32 sqrt v10\n");

static uint64_t float_root(uint64_t a, uint64_t b) {
    (void)b;
    return of_float(sqrtf(as_float(a)));
}

static const char double_root_source[] = DOUBLE_KERNEL("v20 = f64 sqrt v10\n");

static uint64_t double_root(uint64_t a, uint64_t b) {
    (void)b;
    return of_double(sqrt(as_double(a)));
}

/* Both widths, by divisors of every size. */
static const char integer_division_source[] = KERNEL("v2 = i64 and v0, i64:63\n"
                                                     "v3 = i64 shr v1, v2\n"
                                                     "v4 = i64 or v3, i64:1\n"
                                                     "v5 = i64 div v0, v4\n"
                                                     "v6 = i32 convert v0\n"
                                                     "v7 = i32 convert v4\n"
                                                     "v8 = i32 div v6, v7\n"
                                                     "v9 = i64 convert v8\n"
                                                     "v99 = i64 add v5, v9\n");

static uint64_t integer_division(uint64_t a, uint64_t b) {
    int64_t divisor = (int64_t)b >> (a & 63) | 1;
    return (uint64_t)((int64_t)a / divisor) + (uint64_t)((int32_t)a / (int32_t)divisor);
}

/* Lanes leave the loop at different times, and part ways within it. */
static const char divergence_source[] = KERNEL("jump b1\n"
                                               "b1 <- b0, b3, b4:\n"
                                               "v2 = i64 phi v0, v7, v10\n"
                                               "v99 = i64 phi v1, v8, v11\n"
                                               "v4 = bool lt i64:1, v2\n"
                                               "branch v4, b2, b5\n"
                                               "b2 <- b1:\n"
                                               "v5 = i64 and v2, i64:1\n"
                                               "v6 = bool eq v5, i64:0\n"
                                               "branch v6, b3, b4\n"
                                               "b3 <- b2:\n"
                                               "v7 = i64 shr v2, i64:1\n"
                                               "v8 = i64 add v99, v7\n"
                                               "jump b1\n"
                                               "b4 <- b2:\n"
                                               "v10 = i64 sub v2, i64:1\n"
                                               "v11 = i64 mul v99, v2\n"
                                               "jump b1\n"
                                               "b5 <- b1:\n");

static uint64_t divergence(uint64_t a, uint64_t b) {
    while (a > 1) {
        if (a % 2 == 0) {
            a /= 2;
            b += a;
        } else {
            b *= a;
            a--;
        }
    }
    return b;
}

/* Each term is needed to make the next, and then again after the last, so all are live at once. */
#define SPILLED_TERMS(X)                                                                           \
    X(0, 1, 2) X(1, 2, 3) X(2, 3, 4) X(3, 4, 5) X(4, 5, 6) X(5, 6, 7) X(6, 7, 8) X(7, 8, 9)
#define MAKE_TERM(older, old, new)                                                                 \
    "v1" #new " = i64 mul v" #older ", v" #old "\n"                                                \
              "v" #new " = i64 add v1" #new ", v" #old "\n"
static const char spills_source[] = KERNEL(SPILLED_TERMS(MAKE_TERM) "v28 = i64 xor v9, v8\n"
                                                                    "v27 = i64 sub v28, v7\n"
                                                                    "v26 = i64 xor v27, v6\n"
                                                                    "v25 = i64 sub v26, v5\n"
                                                                    "v24 = i64 xor v25, v4\n"
                                                                    "v23 = i64 sub v24, v3\n"
                                                                    "v22 = i64 xor v23, v2\n"
                                                                    "v21 = i64 sub v22, v1\n"
                                                                    "v99 = i64 xor v21, v0\n");

static uint64_t spills(uint64_t a, uint64_t b) {
    uint64_t terms[10] = {a, b};
    for (int index = 2; index < 10; index++) {
        terms[index] = terms[index - 2] * terms[index - 1] + terms[index - 1];
    }
    uint64_t result = terms[9];
    for (int index = 8; index >= 0; index--) {
        result = index % 2 == 0 ? result ^ terms[index] : result - terms[index];
    }
    return result;
}

static const char early_exit_source[] =
    KERNEL("v2 = i64 add v0, v1\n"
           "store J argument2, item_x, true, v2\n"
           "v3 = i64 and v0, i64:6\n"
           "v4 = bool lt i64:0, v3\n"
           "guard v4, throw \"\" at \"SelfTest\" \"deopt\" \"()V\" 0 0 [ v2, _ | ]\n"
           "v99 = i64 mul v0, v1\n");

static bool fails_guard(uint64_t a) {
    return (a & 6) == 0;
}

static uint64_t early_exit(uint64_t a, uint64_t b) {
    return fails_guard(a) ? a + b : a * b;
}

/* The body adds to element v3 of the third array. */
#define SUMMING_KERNEL(body)                                                                       \
    "arguments ref:J, ref:J, ref:J\n"                                                              \
    "b0:\n"                                                                                        \
    "v0 = i64 load J argument0, item_x, true\n"                                                    \
    "v1 = i64 load J argument1, item_x, true\n"                                                    \
    "v2 = i32 length argument2\n"                                                                  \
    "v3 = i32 sub v2, 1\n" body "return\n"

/* Where all lanes have the same term, one may add it for them all. */
static const char atomic_sums_source[] =
    SUMMING_KERNEL("v4 = i64 xor v0, v1\n"
                   "v5 = i64 atomic_add J argument2, v3, true, v4\n"
                   "v6 = i64 atomic_add J argument2, v3, true, i64:3000000000\n");

static uint64_t atomic_sums(uint64_t a, uint64_t b) {
    return (a ^ b) + 3000000000;
}

static const char atomic_retries_source[] =
    SUMMING_KERNEL("v4 = i64 mul v0, v1\n"
                   "jump b1\n"
                   "b1 <- b0, b2:\n"
                   "v5 = i64 load J volatile argument2, v3, true\n"
                   "v6 = i64 add v5, v4\n"
                   "v7 = i64 atomic_compare J argument2, v3, true, v6, v5\n"
                   "v8 = bool eq v7, v5\n"
                   "branch v8, b3, b2\n"
                   "b2 <- b1:\n"
                   "jump b1\n"
                   "b3 <- b1:\n");

static uint64_t atomic_retries(uint64_t a, uint64_t b) {
    return a * b;
}

/* Each item takes all that is there, and puts it back with its own term. */
static const char atomic_swaps_source[] =
    SUMMING_KERNEL("v4 = i64 atomic_swap J argument2, v3, true, i64:0\n"
                   "v5 = i64 add v4, v0\n"
                   "v6 = i64 sub v5, v1\n"
                   "v7 = i64 atomic_add J argument2, v3, true, v6\n");

static uint64_t atomic_swaps(uint64_t a, uint64_t b) {
    return a - b;
}

#define ROW(title, function, mask)                                                                 \
    .name = title, .ir_source = function##_source, .input_mask = mask, .answer = function

const known_answer known_answers[] = {
    {ROW("float denormals", float_denormals, DENORMAL_FLOAT)},
    {ROW("double denormals", double_denormals, DENORMAL_DOUBLE)},
    {ROW("float division", float_division, ANY_FLOAT)},
    {ROW("double division", double_division, ANY_DOUBLE)},
    {ROW("float reciprocals of all ones", float_reciprocal, ANY_FLOAT)},
    {ROW("double reciprocals of all ones", double_reciprocal, ANY_DOUBLE)},
    {ROW("float square root", float_root, ANY_FLOAT)},
    {ROW("double square root", double_root, ANY_DOUBLE)},
    {ROW("integer division", integer_division, UINT64_MAX)},
    {ROW("divergence", divergence, UINT16_MAX)},
    {ROW("spills", spills, UINT64_MAX), .max_registers = 1},
    {ROW("deopt", early_exit, UINT64_MAX), .deoptimizes = fails_guard},
    {ROW("atomic addition", atomic_sums, UINT64_MAX), .is_summed = true},
    {ROW("atomic comparison", atomic_retries, UINT64_MAX), .is_summed = true},
    {ROW("atomic swap", atomic_swaps, UINT64_MAX), .is_summed = true},
    {0},
};
