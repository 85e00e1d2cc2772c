/* Finds the locals that are live before each instruction, as a backward data-flow problem.
 *
 * The SSA builder asks at every merge and every frame state, so each instruction keeps a bit set
 * of its own. Any instruction in a try range counts as one that may throw, just as it does for
 * type inference; that is why a live local always has a usable type. */
#include "compiler/classfile/verification.h"

#include <assert.h>
#include <string.h>

enum {
    CHUNK_BITS = 32
};

typedef struct local_liveness {
    uint32_t *sets;  /* one after another, by position */
    uint32_t chunks; /* in each set */
} local_liveness;

typedef struct solver {
    verification *shared;
    local_liveness *result;
    uint32_t *live;   /* at the point that the backward walk has reached */
    uint32_t *caught; /* what the current block's handlers need */
    bool changed;
} solver;

static uint32_t *set_at(const local_liveness *liveness, uint32_t position) {
    return liveness->sets + (size_t)position * liveness->chunks;
}

static void unite(const solver *self, uint32_t *set, const uint32_t *other) {
    for (uint32_t i = 0; i < self->result->chunks; i++) {
        set[i] |= other[i];
    }
}

/* Makes `set` all that is live on entry to any of `blocks`. */
static void gather(const solver *self, uint32_t *set, const id_vector *blocks) {
    memset(set, 0, self->result->chunks * sizeof *set);
    for (uint32_t i = 0; i < blocks->count; i++) {
        const bytecode_block *block = &self->shared->result->blocks.items[blocks->items[i]];
        unite(self, set, set_at(self->result, block->first));
    }
}

/* Storing a long need not kill its second word: verified code cannot read that before a write. */
static void step_back(solver *self, const bytecode *instruction) {
    bytecode_format format = bytecode_info(instruction->opcode)->format;
    uint32_t *chunk = &self->live[instruction->local / CHUNK_BITS];
    uint32_t bit = 1U << instruction->local % CHUNK_BITS;
    if (format == FORMAT_STORE) {
        *chunk &= ~bit;
    } else if (format == FORMAT_LOAD || format == FORMAT_INCREMENT) {
        *chunk |= bit;
    }
    unite(self, self->live, self->caught);
}

static bool update_block(solver *self, uint32_t id) {
    const verified_method *code = self->shared->result;
    const bytecode_block *block = &code->blocks.items[id];
    const id_vector *handlers = &self->shared->handlers[id];
    uint64_t sets = (uint64_t)block->count + block->successors.count + handlers->count;
    if (!spend_steps(self->shared, sets * self->result->chunks)) {
        return false;
    }
    gather(self, self->live, &block->successors);
    gather(self, self->caught, handlers);
    size_t set_bytes = self->result->chunks * sizeof *self->live;
    for (uint32_t position = block->first + block->count; position-- > block->first;) {
        step_back(self, &code->instructions.items[position]);
        uint32_t *set = set_at(self->result, position);
        /* Other blocks see only the first instruction's set. */
        self->changed |= position == block->first && memcmp(set, self->live, set_bytes) != 0;
        memcpy(set, self->live, set_bytes);
    }
    return true;
}

bool find_live_locals(verification *self) {
    verified_method *code = self->result;
    uint32_t chunks = code->method->max_locals / CHUNK_BITS + 1;
    size_t all_chunks = (size_t)chunks * code->instructions.count;
    self->index = 0;
    if (!spend_steps(self, all_chunks * sizeof(uint32_t) / 2)) {
        return false;
    }
    local_liveness *result = arena_new(self->memory, local_liveness);
    *result = (local_liveness){arena_array(self->memory, uint32_t, all_chunks), chunks};
    code->liveness = result;

    solver search = {.shared = self,
                     .result = result,
                     .live = arena_array(self->memory, uint32_t, chunks),
                     .caught = arena_array(self->memory, uint32_t, chunks)};
    do {
        search.changed = false;
        for (uint32_t id = code->blocks.count; id-- > 0;) {
            if (!update_block(&search, id)) {
                return false;
            }
        }
    } while (search.changed);
    return true;
}

bool local_is_live(const verified_method *method, uint32_t position, uint32_t local) {
    assert(position < method->instructions.count && local < method->method->max_locals);
    return set_at(method->liveness, position)[local / CHUNK_BITS] >> local % CHUNK_BITS & 1;
}
