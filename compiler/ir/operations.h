/* The IR's types and operations.
 *
 * Arithmetic is total: it never traps, so it may be moved anywhere and may run in lanes that hold
 * junk. Where Java would throw, a guard comes first and the operation's own result is arbitrary. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Name, text, size in bytes, and the letter that the JVM computes it as. */
#define IR_TYPES(X)                                                                                \
    X(VOID, "void", 0, 0)                                                                          \
    X(BOOL, "bool", 4, 0)                                                                          \
    X(I32, "i32", 4, 'I')                                                                          \
    X(I64, "i64", 8, 'J')                                                                          \
    X(F32, "f32", 4, 'F')                                                                          \
    X(F64, "f64", 8, 'D')                                                                          \
    X(REF, "ref", 4, 'L')

typedef enum ir_type {
#define X(name, text, bytes, letter) TYPE_##name,
    IR_TYPES(X)
#undef X
    TYPE_COUNT
} ir_type;

typedef enum operation_flag {
    IS_LEAF = 1 << 0, /* belongs to no block, and is available in all */
    IS_PURE = 1 << 1, /* depends on its inputs alone */
    IS_COMMUTATIVE = 1 << 2,
    IS_COSTLY = 1 << 3,  /* not worth computing in case it is needed */
    HAS_EFFECT = 1 << 4, /* stays even if unused */
    HAS_STATE = 1 << 5,  /* has a site, and the words of its frames as further inputs */
    HAS_ARRAY = 1 << 6,  /* reaches an element or a field, whose kind is `immediate` */
    IS_TERMINATOR = 1 << 7,
    WRITES = 1 << 8,      /* the element */
    IS_NUMBERED = 1 << 9, /* `immediate` tells which */
} operation_flag;

/* Name, text, signature and flags. A signature is the result, a colon, then the inputs:
 *   v void   b bool   i i32   r ref   e the array's element
 *   T any type   N a number   Z an integer   L an integer or bool   F floating point
 * A capital stands for the same type throughout. `n` is any number, and `*` repeats. */
#define IR_OPERATIONS(X)                                                                           \
    X(CONSTANT, "constant", "T:", IS_LEAF)                                                         \
    X(UNDEFINED, "undefined", "T:", IS_LEAF) /* of type void: a dead word in a frame */            \
    X(ARGUMENT, "argument", "T:", IS_LEAF | IS_NUMBERED)                                           \
    X(ITEM_X, "item_x", "i:", IS_LEAF)                                                             \
    X(ITEM_Y, "item_y", "i:", IS_LEAF)                                                             \
    X(GROUP_X, "group_x", "i:", IS_LEAF) /* the x of the group's first work item */                \
    X(PHI, "phi", "T:T*", 0)                                                                       \
    X(ADD, "add", "N:NN", IS_PURE | IS_COMMUTATIVE)                                                \
    X(SUB, "sub", "N:NN", IS_PURE)                                                                 \
    X(MUL, "mul", "N:NN", IS_PURE | IS_COMMUTATIVE)                                                \
    X(MUL_HIGH, "mul_high", "i:ii", IS_PURE | IS_COMMUTATIVE)                                      \
    X(DIV, "div", "N:NN", IS_PURE | IS_COSTLY)                                                     \
    X(REM, "rem", "F:FF", IS_PURE | IS_COSTLY)                                                     \
    X(MIN, "min", "N:NN", IS_PURE | IS_COMMUTATIVE)                                                \
    X(MAX, "max", "N:NN", IS_PURE | IS_COMMUTATIVE)                                                \
    X(AND, "and", "L:LL", IS_PURE | IS_COMMUTATIVE)                                                \
    X(OR, "or", "L:LL", IS_PURE | IS_COMMUTATIVE)                                                  \
    X(XOR, "xor", "L:LL", IS_PURE | IS_COMMUTATIVE)                                                \
    X(NOT, "not", "b:b", IS_PURE)                                                                  \
    X(SHL, "shl", "Z:ZZ", IS_PURE) /* arbitrary if the count is not below the width */             \
    X(SHR, "shr", "Z:ZZ", IS_PURE)                                                                 \
    X(USHR, "ushr", "Z:ZZ", IS_PURE)                                                               \
    X(BIT_COUNT, "bit_count", "Z:Z", IS_PURE)                                                      \
    X(NEG, "neg", "F:F", IS_PURE)                                                                  \
    X(ABS, "abs", "F:F", IS_PURE)                                                                  \
    X(SQRT, "sqrt", "F:F", IS_PURE | IS_COSTLY)                                                    \
    X(NEAR_SQRT, "near_sqrt", "F:F", IS_PURE) /* within an ulp, unless tiny or infinite */         \
    X(FLOOR, "floor", "F:F", IS_PURE)                                                              \
    X(CEIL, "ceil", "F:F", IS_PURE)                                                                \
    X(RINT, "rint", "F:F", IS_PURE)                                                                \
    X(FMA, "fma", "F:FFF", IS_PURE)                                                                \
    X(CONVERT, "convert", "N:n", IS_PURE)   /* as Java's casts do */                               \
    X(TRUNCATE, "truncate", "i:F", IS_PURE) /* arbitrary if out of range */                        \
    X(BITCAST, "bitcast", "N:n", IS_PURE)                                                          \
    X(EQ, "eq", "b:TT", IS_PURE | IS_COMMUTATIVE) /* comparisons with NaN are false */             \
    X(LT, "lt", "b:NN", IS_PURE)                                                                   \
    X(LE, "le", "b:FF", IS_PURE)                                                                   \
    X(ULT, "ult", "b:ZZ", IS_PURE)                                                                 \
    X(SELECT, "select", "T:bTT", IS_PURE)                                                          \
    X(LENGTH, "length", "i:r", IS_PURE) /* zero for null */                                        \
    X(CLASS_OF, "class_of", "i:r", IS_PURE)                                                        \
    X(LOAD, "load", "e:rib", HAS_ARRAY) /* array, index, mask */                                   \
    X(STORE, "store", "v:ribe", HAS_ARRAY | HAS_EFFECT | WRITES)                                   \
    /* Each active lane acts in turn and gets the old element; the others get zero. They take      \
     * ints, longs and references, and order no other access. The last expects its second value.   \
     */                                                                                            \
    X(ATOMIC_ADD, "atomic_add", "e:ribe", HAS_ARRAY | HAS_EFFECT | WRITES)                         \
    X(ATOMIC_SWAP, "atomic_swap", "e:ribe", HAS_ARRAY | HAS_EFFECT | WRITES)                       \
    X(ATOMIC_COMPARE, "atomic_compare", "e:ribee", HAS_ARRAY | HAS_EFFECT | WRITES)                \
    X(FENCE, "fence", "v:", HAS_EFFECT | IS_NUMBERED) /* a fence_kind, across the whole device */  \
    X(ADDRESS, "address", "i:r", IS_PURE)             /* a reference's bits */                     \
    X(REFERENCE, "reference", "r:i",                                                               \
      0) /* fixed, so that no header is read before it is written */                               \
    X(GUARD, "guard", "v:b", HAS_EFFECT | HAS_STATE) /* deoptimizes if false */                    \
    X(ASSUME, "assume", "v:b", HAS_EFFECT)           /* declines the whole group if false */       \
    X(POLL, "poll", "v:i", HAS_EFFECT) /* counts work; after enough, ends if cancelled */          \
    X(JUMP, "jump", "v:", IS_TERMINATOR)                                                           \
    X(BRANCH, "branch", "v:b", IS_TERMINATOR) /* to the first successor if true */                 \
    X(SWITCH, "switch", "v:i", IS_TERMINATOR) /* the default is the first successor */             \
    X(RETURN, "return", "v:", IS_TERMINATOR)                                                       \
    X(UNREACHABLE, "unreachable", "v:", IS_TERMINATOR) /* follows a guard that always fails */     \
    /* These last only until objects and calls are lowered. */                                     \
    X(UNINITIALISED, "uninitialised",                                                              \
      "r:", IS_LEAF | IS_NUMBERED)                     /* in a frame: see DEOPT_SOURCES */         \
    X(VIRTUAL, "virtual", "r:", IS_LEAF | IS_NUMBERED) /* in a frame: one of the site's objects */ \
    X(ALLOCATE, "allocate", "r:i",                                                                 \
      HAS_STATE) /* of the subject, zeroed; takes an array's length */                             \
    X(CHECKPOINT, "checkpoint", "v:b", HAS_EFFECT | HAS_STATE) /* an allocation may move here */   \
    X(GET, "get", "T:", IS_NUMBERED)                           /* a variable */                    \
    X(SET, "set", "v:T", HAS_EFFECT | IS_NUMBERED)                                                 \
    X(STACK_ROOM, "stack_room", "b:", 0)           /* for one more frame */                        \
    X(CALL, "call", "v:i", HAS_EFFECT | HAS_STATE) /* a subroutine; variables carry the values */  \
    X(ENTER, "enter",                                                                              \
      "v:", IS_TERMINATOR) /* to the kernel; subroutines are the other successors */               \
    X(LEAVE, "leave", "v:", IS_TERMINATOR) /* a subroutine */                                      \
    /* The rest appear only after linearisation. */                                                \
    X(LANE, "lane", "i:", IS_LEAF)                                                                 \
    X(RANGE_START, "range_start", "i:", IS_LEAF)                                                   \
    X(RANGE_END, "range_end", "i:", IS_LEAF)                                                       \
    X(ANY, "any", "b:b", IS_PURE)                                                                  \
    X(FIRST_LANE, "first_lane", "i:i", IS_PURE)                                                    \
    X(CANCELLED, "cancelled", "b:", 0)                                                             \
    X(PROGRESS, "progress", "v:i", HAS_EFFECT)         /* all work items below this x have run */  \
    X(RECORD, "record", "v:b", HAS_EFFECT | HAS_STATE) /* writes these lanes' deopt record */

typedef enum ir_operation {
#define X(name, text, signature, flags) IR_##name,
    IR_OPERATIONS(X)
#undef X
    IR_OPERATION_COUNT
} ir_operation;

/* The inputs of a load or a store. Until linearisation the mask is always true. */
enum {
    ELEMENT_ARRAY,
    ELEMENT_INDEX,
    ELEMENT_MASK,
    ELEMENT_VALUE,
    ELEMENT_EXPECTED
};

typedef enum fence_kind {
    FENCE_ACQUIRE = 1, /* earlier loads come before all later accesses */
    FENCE_RELEASE,     /* earlier accesses come before later stores */
    FENCE_FULL
} fence_kind;

typedef enum access_flag {
    ACCESS_IS_VOLATILE = 1 << 0, /* passes by any cache that other work items do not share */
    ACCESS_IS_PRIVATE = 1 << 1,  /* no other work item can see it yet, so it is no side effect */
    ACCESS_IS_NEW = 1 << 2,      /* to an object that the kernel has made */
    ALLOCATION_IS_SHARED =
        1 << 3, /* other work items or the JVM may reach it, so it cannot be on the stack */
    ALLOCATION_IS_PLACED = 1 << 4, /* it has been moved to where the object escapes */
} access_flag;

/* Their names in the IR's text, from the lowest bit up. */
#define ACCESS_FLAG_NAMES "volatile", "private", "new", "shared", "placed"

typedef struct type_info {
    const char *name;
    uint8_t bytes;
    char letter;
} type_info;

typedef struct operation_info {
    const char *name;
    const char *signature;
    unsigned flags;
} operation_info;

extern const type_info ir_types[TYPE_COUNT];
extern const operation_info ir_operations[IR_OPERATION_COUNT];

/* The type that holds a Java value whose descriptor starts with `letter`. */
ir_type ir_type_of_letter(char letter);

static inline bool type_is_float(ir_type type) {
    return type == TYPE_F32 || type == TYPE_F64;
}

static inline bool type_is_integer(ir_type type) {
    return type == TYPE_I32 || type == TYPE_I64;
}

static inline bool type_is_wide(ir_type type) {
    return ir_types[type].bytes == 8;
}

static inline unsigned type_bits(ir_type type) {
    return ir_types[type].bytes * 8U;
}
