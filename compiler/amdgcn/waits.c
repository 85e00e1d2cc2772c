/* Wait counts. A load's register may be neither read nor written until an s_waitcnt has covered it.
 *
 * Vector memory instructions finish in order, so it is enough to wait until only the younger ones
 * remain. Scalar loads finish in any order, so a wait for one is a wait for all. No load stays in
 * flight into a loop, or along a branch backward, as from a cold block. */
#include "compiler/amdgcn/scoreboard.h"

enum {
    MAX_VECTOR_COUNT = 62
};

/* `loads` keeps time in vector memory instructions. */
static void wait_for(gcn_program *program, scoreboard *loads, unsigned vector_age,
                     unsigned scalar_age) {
    gcn_instruction wait = {S_WAITCNT, .vector_count = NO_WAIT, .scalar_count = NO_WAIT};
    if (vector_age != NEVER) {
        wait.vector_count =
            (uint8_t)(vector_age < MAX_VECTOR_COUNT ? vector_age : MAX_VECTOR_COUNT);
        scoreboard_expire(loads, REGISTER_V0, REGISTER_LIMIT, wait.vector_count);
    }
    if (scalar_age != NEVER) {
        wait.scalar_count = 0;
        scoreboard_expire(loads, 0, REGISTER_V0, 0);
    }
    if (vector_age != NEVER || scalar_age != NEVER) {
        add_with_padding(program, &wait);
    }
}

static void wait_for_all(gcn_program *program, scoreboard *loads) {
    wait_for(program, loads, scoreboard_age(loads, REGISTER_V0, REGISTER_LIMIT),
             scoreboard_age(loads, 0, REGISTER_V0));
}

static void wait_for_operands(gcn_program *program, scoreboard *loads,
                              const gcn_instruction *instruction) {
    unsigned youngest[2] = {NEVER, NEVER}; /* scalar, vector */
    for (size_t i = 0; i <= COUNT_OF(instruction->sources); i++) {
        gcn_operand operand = i == 0 ? instruction->result : instruction->sources[i - 1];
        unsigned *age = &youngest[operand.first >= REGISTER_V0];
        *age = operand_age(loads, operand) < *age ? operand_age(loads, operand) : *age;
    }
    wait_for(program, loads, youngest[1], youngest[0]);
}

void add_with_waits(gcn_program *program, const gcn_instruction *instruction) {
    scoreboard *loads = program->loads;
    const gcn_form *form =
        instruction->opcode == GCN_LABEL ? NULL : &gcn_forms[instruction->opcode];
    if (instruction->opcode == S_WAITCNT) { /* a fence's, for everything */
        scoreboard_expire(loads, 0, REGISTER_LIMIT, 0);
    }
    if (loads->marked_count > 0) {
        if (branches_backward(program, instruction) ||
            ((!form || is_branch(instruction)) &&
             program->labels.items[instruction->offset].is_loop_head)) {
            wait_for_all(program, loads);
        }
        wait_for_operands(program, loads, instruction);
    }
    add_with_padding(program, instruction);
    if (form && (form->format >= GCN_FORMAT_GLOBAL || form->format == GCN_FORMAT_SMEM)) {
        loads->now += form->format != GCN_FORMAT_SMEM;
        scoreboard_mark(loads, instruction->result);
    }
    scoreboard_follow(loads, instruction);
}
