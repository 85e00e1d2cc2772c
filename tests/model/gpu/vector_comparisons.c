/* The vector unit's comparisons, each of which gives a mask. */
#include "tests/model/gpu/vector.h"

#include <math.h>

/* The position of a value's class in v_cmp_class's second source. The negative classes run from
 * infinity to zero, and the positive ones back again. */
static unsigned class_position(int category, bool is_negative, bool is_quiet) {
    if (category == FP_NAN) {
        return is_quiet;
    }
    unsigned from_zero = 0;
    if (category != FP_ZERO) {
        from_zero = category == FP_SUBNORMAL ? 1 : 2 + (category == FP_INFINITE);
    }
    return is_negative ? 5 - from_zero : 6 + from_zero;
}

static unsigned class_of_f32(float value) {
    return class_position(fpclassify(value), signbit(value), bits_of_float(value) >> 22 & 1);
}

static unsigned class_of_f64(double value) {
    return class_position(fpclassify(value), signbit(value), bits_of_double(value) >> 51 & 1);
}

#define COMPARE(X, condition, type, test)                                                          \
    BINARY(X, v_cmp_##condition##_##type, mask, type, type, test)

#define ORDERINGS(X, type)                                                                         \
    COMPARE(X, eq, type, a == b)                                                                   \
    COMPARE(X, lt, type, a < b)                                                                    \
    COMPARE(X, le, type, a <= b)                                                                   \
    COMPARE(X, gt, type, a > b)                                                                    \
    COMPARE(X, ge, type, a >= b)

#define OF_INTEGERS(X, type)                                                                       \
    ORDERINGS(X, type)                                                                             \
    COMPARE(X, ne, type, a != b)

#define OF_FLOATS(X, type)                                                                         \
    ORDERINGS(X, type)                                                                             \
    COMPARE(X, lg, type, islessgreater(a, b))                                                      \
    COMPARE(X, o, type, !isunordered(a, b))                                                        \
    COMPARE(X, u, type, isunordered(a, b))                                                         \
    COMPARE(X, neq, type, !(a == b))                                                               \
    COMPARE(X, nlt, type, !(a < b))                                                                \
    COMPARE(X, nle, type, !(a <= b))                                                               \
    COMPARE(X, ngt, type, !(a > b))                                                                \
    COMPARE(X, nge, type, !(a >= b))                                                               \
    COMPARE(X, nlg, type, !islessgreater(a, b))                                                    \
    X(v_cmp_class_##type, mask, none, type, u32, none, none, KEEPS_DENORMALS,                      \
      b >> class_of_##type(a) & 1, 0)

#define COMPARISONS(X)                                                                             \
    OF_INTEGERS(X, u16)                                                                            \
    OF_INTEGERS(X, i16)                                                                            \
    OF_INTEGERS(X, u32)                                                                            \
    OF_INTEGERS(X, i32)                                                                            \
    OF_INTEGERS(X, u64)                                                                            \
    OF_INTEGERS(X, i64)                                                                            \
    OF_FLOATS(X, f32)                                                                              \
    OF_FLOATS(X, f64)

COMPARISONS(DEFINE_LANES)

static const operation rows[] = {COMPARISONS(LANES_ROW)};

const operation_table vector_comparisons = OPERATION_TABLE(rows);
