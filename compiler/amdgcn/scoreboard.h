/* When each register was last the subject of some event, along any path to the current point of a
 * program that is read from first to last.
 *
 * A branch forward leaves its board at its label, where the most recent event of each register
 * wins. A branch backward leaves nothing, so whoever uses the board must let its events expire
 * first. */
#pragma once

#include "compiler/amdgcn/program.h"

enum {
    NEVER = UINT8_MAX
};

typedef struct register_age {
    uint16_t number;
    uint8_t age;
} register_age;

typedef VECTOR(register_age) register_ages;

typedef struct scoreboard {
    arena *memory;
    uint32_t now;
    uint32_t stamps[REGISTER_LIMIT]; /* zero for none */
    uint16_t marked[REGISTER_LIMIT]; /* the few registers that have one */
    unsigned marked_count;
    VECTOR(register_ages) at_label;
} scoreboard;

scoreboard *scoreboard_make(arena *memory);

static inline void scoreboard_stamp(scoreboard *self, unsigned number, uint32_t time) {
    if (!self->stamps[number]) {
        self->marked[self->marked_count++] = (uint16_t)number;
    }
    self->stamps[number] = time > self->stamps[number] ? time : self->stamps[number];
}

static inline void scoreboard_mark(scoreboard *self, gcn_operand operand) {
    for (unsigned i = 0; i < operand.count; i++) {
        scoreboard_stamp(self, operand.first + i, self->now);
    }
}

/* Forgets the events of these registers that are at least this old. */
void scoreboard_expire(scoreboard *self, unsigned first, unsigned limit, unsigned age);

/* How far `now` has advanced since the latest event of these registers: below NEVER if there is
 * one. */
unsigned scoreboard_age(const scoreboard *self, unsigned first, unsigned limit);

static inline unsigned age_of_stamp(const scoreboard *self, uint32_t stamp) {
    if (stamp == 0) {
        return NEVER;
    }
    return self->now - stamp < NEVER ? self->now - stamp : NEVER - 1;
}

static inline unsigned operand_age(const scoreboard *self, gcn_operand operand) {
    uint32_t latest = 0;
    for (unsigned number = operand.first; number < operand.first + operand.count; number++) {
        latest = self->stamps[number] > latest ? self->stamps[number] : latest;
    }
    return age_of_stamp(self, latest);
}

void scoreboard_cross(scoreboard *self, const gcn_instruction *instruction);

/* Follows a label or a branch, and ignores any other instruction. */
static inline void scoreboard_follow(scoreboard *self, const gcn_instruction *instruction) {
    if (instruction->opcode == GCN_LABEL || instruction->opcode == S_ENDPGM ||
        is_branch(instruction)) {
        scoreboard_cross(self, instruction);
    }
}
