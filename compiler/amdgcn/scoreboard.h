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

typedef struct scoreboard {
    arena *memory;
    uint32_t now;
    uint32_t stamps[REGISTER_LIMIT]; /* zero for none */
    uint8_t **at_label;              /* ages, by register */
    bool *passed;                    /* by label */
} scoreboard;

scoreboard *scoreboard_make(const gcn_program *program);

void scoreboard_mark(scoreboard *self, gcn_operand operand);
/* Forgets the events of these registers that are at least this old. */
void scoreboard_expire(scoreboard *self, unsigned first, unsigned limit, unsigned age);

/* How far `now` has advanced since the latest event of these registers: below NEVER if there is
 * one. */
unsigned scoreboard_age(const scoreboard *self, unsigned first, unsigned limit);

static inline unsigned operand_age(const scoreboard *self, gcn_operand operand) {
    return scoreboard_age(self, operand.first, operand.first + operand.count);
}

bool branches_backward(const scoreboard *self, const gcn_instruction *instruction);

/* Follows a label or a branch, and ignores any other instruction. */
void scoreboard_follow(scoreboard *self, const gcn_instruction *instruction);
