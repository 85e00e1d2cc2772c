/* A wave: its registers, and beside them what the rules must remember about each. A memory
 * instruction takes effect at once; the rules then deny its result to the wave until it has
 * waited. */
#pragma once

#include "tests/model/driver/allocations.h"
#include "tests/model/gpu/dispatch.h"
#include "tests/model/gpu/instruction.h"
#include "tests/model/settings.h"

#include <setjmp.h>

#define ALL_LANES UINT64_MAX

enum {
    RECENT_ALLOCATIONS = 16,

    /* The bits of a denormal mode. */
    KEEP_DENORMAL_SOURCES = 1,
    KEEP_DENORMAL_RESULTS = 2,
};

/* What the waves of one dispatch share. */
typedef struct dispatch {
    const dispatch_request *request;
    const processor *processor;
    uint32_t number; /* never zero */
    bool is_runtime_kernel;
    allocation *code;
    uint64_t entry;

    uint32_t scalar_limit;
    uint32_t vector_limit;
    uint32_t scratch_bytes; /* for each lane */
    uint32_t float_denormals;
    uint32_t double_denormals;

    allocation *recent[RECENT_ALLOCATIONS]; /* retained */
    uint32_t evictions;

    /* The scratch of the running wave. As on a card, the lanes' dwords are interleaved. */
    lanes *scratch;
    uint64_t *scratch_initialised; /* for each byte, the lanes that have a value there */

    dispatch_result result;
    jmp_buf abandon;
    uint64_t executed[MAX_OPERATIONS];
} dispatch;

/* Times are values of the wave's clock, which counts wait states. */
typedef struct vector_history {
    uint64_t initialised; /* lanes */
    uint64_t loaded_by;   /* the number of a vector memory instruction */
    uint64_t computed_at;
    uint64_t approximated_at;
    uint64_t stored_at; /* as part of more than 64 bits */
} vector_history;

typedef struct wave_history {
    scalar_set uninitialised_scalars; /* those with any bit in the next array */
    uint32_t uninitialised_bits[SCALARS];

    scalar_set loading_scalars;
    uint64_t accesses_issued;
    uint64_t accesses_awaited;

    uint64_t clock;
    uint64_t scalar_computed_at[SCALARS]; /* by a vector instruction */
    uint64_t any_scalar_computed_at;

    /* The last dword of host memory that came through a cache. */
    uint64_t cached_address;
    uint32_t cached_value;

    vector_history vectors[VECTORS];
} wave_history;

struct wave {
    lanes vectors[VECTORS];
    uint32_t scalars[SCALARS];
    uint64_t next_address;
    uint64_t scratch_address; /* what flat scratch must hold */
    bool has_ended;

    dispatch *dispatch;
    uint64_t address; /* of the current instruction */
    const instruction *current;
    wave_history history;
};

/* Runs until s_endpgm. A broken rule or a stopping queue leaves through `abandon`. */
void run_wave(wave *self);

/* Reports a broken rule at the current instruction, and abandons the dispatch. */
_Noreturn void violate(wave *self, const char *rule, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

static inline uint64_t scalar_pair(const wave *self, unsigned first) {
    return self->scalars[first] | (uint64_t)self->scalars[first + 1] << 32;
}

static inline void set_scalar_pair(wave *self, unsigned first, uint64_t value) {
    self->scalars[first] = (uint32_t)value;
    self->scalars[first + 1] = value >> 32;
}

static inline uint64_t active_lanes(const wave *self) {
    return scalar_pair(self, EXEC);
}

/* Of any operand but a vector register. One that is off is zero. */
static inline uint64_t read_scalar(const wave *self, const operand *source) {
    if (source->kind != OPERAND_SCALAR) {
        return source->bits;
    }
    return source->count == 1 ? self->scalars[source->first] : scalar_pair(self, source->first);
}

static inline void write_scalar(wave *self, const operand *result, uint64_t value) {
    if (result->count == 2) {
        set_scalar_pair(self, result->first, value);
    } else if (result->count == 1) {
        self->scalars[result->first] = (uint32_t)value;
    }
}

/* Removes the lowest lane from a mask that is not empty, and returns it. */
static inline unsigned take_lane(uint64_t *mask) {
    unsigned lowest = __builtin_ctzll(*mask);
    *mask &= *mask - 1;
    return lowest;
}

/* Copies the lanes in a mask, and spares the others. */
void merge_lanes(lanes *restrict to, const lanes *restrict from, uint64_t mask);
