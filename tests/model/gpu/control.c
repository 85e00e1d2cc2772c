/* The scalar instructions that steer a wave: branches, waits and changes of the exec mask. */
#include "tests/model/gpu/wave.h"

static void end_program(wave *self, const instruction *current) {
    (void)current;
    self->has_ended = true;
}

static void idle(wave *self, const instruction *current) {
    self->history.clock += current->sources[0].bits & 0xf;
}

static void await_counts(wave *self, const instruction *current) {
    wave_history *history = &self->history;
    if (history->accesses_issued - history->accesses_awaited > current->vector_wait) {
        history->accesses_awaited = history->accesses_issued - current->vector_wait;
    }
    if (current->scalar_wait == 0) {
        history->loading_scalars = 0;
    }
}

static void get_address(wave *self, const instruction *current) {
    write_scalar(self, &current->results[0], self->next_address);
}

static void set_address(wave *self, const instruction *current) {
    self->next_address = read_scalar(self, &current->sources[0]);
}

static void swap_address(wave *self, const instruction *current) {
    uint64_t target = read_scalar(self, &current->sources[0]);
    get_address(self, current);
    self->next_address = target;
}

#define BRANCHES(X)                                                                                \
    X(s_branch, 0, true)                                                                           \
    X(s_cbranch_scc0, READS_SCC, !self->scalars[SCC])                                              \
    X(s_cbranch_scc1, READS_SCC, self->scalars[SCC])                                               \
    X(s_cbranch_vccz, READS_VCC, !scalar_pair(self, VCC))                                          \
    X(s_cbranch_vccnz, READS_VCC, scalar_pair(self, VCC))                                          \
    X(s_cbranch_execz, 0, !active_lanes(self))                                                     \
    X(s_cbranch_execnz, 0, active_lanes(self))

#define DEFINE_BRANCH(name, traits, condition)                                                     \
    static void name(wave *self, const instruction *current) {                                     \
        if (condition) {                                                                           \
            self->next_address += (int16_t)current->sources[0].bits * (int64_t)sizeof(uint32_t);   \
        }                                                                                          \
    }
BRANCHES(DEFINE_BRANCH)

/* The source is a mask if only its bits for the active lanes matter. */
#define EXEC_SAVES(X)                                                                              \
    X(s_and_saveexec_b64, mask, (source & exec))                                                   \
    X(s_or_saveexec_b64, u64, (source | exec))                                                     \
    X(s_xor_saveexec_b64, u64, (source ^ exec))                                                    \
    X(s_andn2_saveexec_b64, u64, (source & ~exec))

#define DEFINE_EXEC_SAVE(name, type, expression)                                                   \
    static void name(wave *self, const instruction *current) {                                     \
        uint64_t source = read_scalar(self, &current->sources[0]);                                 \
        uint64_t exec = active_lanes(self);                                                        \
        write_scalar(self, &current->results[0], exec);                                            \
        set_scalar_pair(self, EXEC, expression);                                                   \
        self->scalars[SCC] = active_lanes(self) != 0;                                              \
    }
EXEC_SAVES(DEFINE_EXEC_SAVE)

#define BRANCH_ROW(name, more, condition)                                                          \
    {#name, name, UNIT_SCALAR, .sources = {TYPE_i16}, .traits = more},
#define EXEC_SAVE_ROW(name, type, expression)                                                      \
    {#name, name, UNIT_SCALAR, {TYPE_u64}, {TYPE_##type}, .traits = WRITES_EXEC | WRITES_SCC},

static const operation rows[] = {
    {"s_endpgm", end_program, .unit = UNIT_SCALAR},
    {"s_waitcnt", await_counts, .unit = UNIT_SCALAR},
    {"s_nop", idle, UNIT_SCALAR, .sources = {TYPE_u16}},
    {"s_getpc_b64", get_address, UNIT_SCALAR, .results = {TYPE_u64}},
    {"s_setpc_b64", set_address, UNIT_SCALAR, .sources = {TYPE_u64}},
    {"s_swappc_b64", swap_address, UNIT_SCALAR, {TYPE_u64}, .sources = {TYPE_u64}},
    BRANCHES(BRANCH_ROW) EXEC_SAVES(EXEC_SAVE_ROW)};

const operation_table control_operations = OPERATION_TABLE(rows);
