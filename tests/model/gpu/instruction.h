/* What each mnemonic means, and an instruction as it is kept once decoded. */
#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LANES = 64,
    MAX_OPERAND_REGISTERS = 4, /* of a vector operand */
    MAX_OPERATIONS = 1024,
};

/* Special scalar registers have their numbers in the hardware, but SCC, which has none. */
enum {
    GENERAL_SCALARS = 102,
    FLAT_SCRATCH = 102,
    VCC = 106,
    M0 = 124,
    SCC = 125,
    EXEC = 126,
    SCALARS = 128,
    VECTORS = 256,
};

typedef unsigned __int128 scalar_set;

static inline scalar_set scalar_range(unsigned first, unsigned count) {
    return (((scalar_set)1 << count) - 1) << first;
}

/* Removes the lowest member of a set that is not empty, and returns it. */
static inline unsigned take_scalar(scalar_set *set) {
    uint64_t low = (uint64_t)*set;
    unsigned lowest = low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(*set >> 64));
    *set &= *set - 1;
    return lowest;
}

/* The tables paste these from the suffixes that mnemonics use. A mask has one bit for each lane. */
typedef enum value_type {
    TYPE_none,
    TYPE_u16,
    TYPE_i16,
    TYPE_u32,
    TYPE_i32,
    TYPE_f32,
    TYPE_u64,
    TYPE_i64,
    TYPE_f64,
    TYPE_f32x2,
    TYPE_mask,
} value_type;

static inline bool is_wide(value_type type) {
    return type >= TYPE_u64;
}

typedef enum execution_unit {
    UNIT_SCALAR,
    UNIT_VECTOR,
    UNIT_SCALAR_MEMORY,
    UNIT_VECTOR_MEMORY,
} execution_unit;

typedef enum trait {
    /* Operands that the listing does not show. */
    READS_SCC = 1 << 0,
    WRITES_SCC = 1 << 1,
    READS_VCC = 1 << 2,
    WRITES_EXEC = 1 << 3,
    READS_RESULT = 1 << 4,

    /* These may carry an uninitialised value along; see initialisation.c. */
    IS_BITWISE = 1 << 5,
    IS_COPY = 1 << 6,
    IS_SELECTION = 1 << 7,
    ADDS_PAIR = 1 << 8,

    READS_ONE_LANE = 1 << 9,
    WRITES_ONE_LANE = 1 << 10,
    IS_TRANSCENDENTAL = 1 << 11,
    KEEPS_DENORMALS = 1 << 12, /* whatever the mode */
    FLUSHES_DENORMALS = 1 << 13,

    IS_STORE = 1 << 14,
    IS_ATOMIC = 1 << 15,
    IS_SIGNED = 1 << 16,
    IN_SCRATCH = 1 << 17,
} trait;

typedef struct lanes {
    alignas(64) uint32_t of[LANES];
} lanes;

typedef struct lane_source {
    const uint32_t *low;
    const uint32_t *high;
} lane_source;

typedef struct lane_results {
    lanes low;
    lanes high;
    lanes carry;
} lane_results;

typedef struct wave wave;
typedef struct instruction instruction;

typedef struct operation {
    const char *mnemonic; /* without the encoding's suffix */
    void (*execute)(wave *, const instruction *);
    execution_unit unit;
    value_type results[2];
    value_type sources[4];
    uint32_t traits;
    union {
        uint64_t (*on_scalars)(uint64_t a, uint64_t b, uint32_t *scc);
        void (*on_lanes)(const lane_source *sources, lane_results *restrict results);
        uint32_t bytes; /* that a memory instruction moves for each lane */
    };
} operation;

typedef struct operation_table {
    const operation *rows;
    size_t count;
} operation_table;

#define OPERATION_TABLE(rows)                                                                      \
    { rows, sizeof(rows) / sizeof *(rows) }

extern const operation_table control_operations;
extern const operation_table scalar_operations;
extern const operation_table vector_operations;
extern const operation_table vector_comparisons;
extern const operation_table lane_operations;
extern const operation_table memory_operations;

typedef enum operand_kind {
    OPERAND_OFF,
    OPERAND_CONSTANT,
    OPERAND_SCALAR,
    OPERAND_VECTOR,
} operand_kind;

typedef struct operand {
    uint64_t bits; /* of a constant, widened as its type asks */
    operand_kind kind;
    uint8_t first;
    uint8_t count;
    bool is_modified; /* by any of what follows */
    bool is_negated;
    bool is_absolute;

    /* SDWA takes a field of a source, or puts the result in one. No width means the whole. */
    uint8_t field_shift;
    uint8_t field_width;
    bool is_sign_extended;

    /* For each half of a packed source. */
    bool takes_other_half[2];
    bool is_half_negated[2];
} operand;

typedef struct register_list {
    uint8_t count;
    uint8_t numbers[3 * MAX_OPERAND_REGISTERS];
} register_list;

struct instruction {
    const operation *operation;
    uint16_t operation_number; /* below MAX_OPERATIONS */
    uint8_t bytes;

    /* Everything that it touches, so that the rules need not look at operands. */
    uint16_t scalar_end; /* one more than the highest general register */
    uint16_t vector_end;
    scalar_set scalar_reads; /* without exec, unless that is an operand */
    scalar_set scalar_writes;
    register_list vector_reads;
    register_list vector_writes;

    operand results[2];
    operand sources[4];
    int32_t offset;
    bool is_system_coherent; /* goes past the caches that a host's write does not reach */
    uint8_t vector_wait;     /* the counts that s_waitcnt waits for */
    uint8_t scalar_wait;

    char text[];
};
