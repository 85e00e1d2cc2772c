#include "compiler/amdgcn/scoreboard.h"

scoreboard *scoreboard_make(const gcn_program *program) {
    scoreboard *self = arena_new(program->memory, scoreboard);
    self->memory = program->memory;
    self->now = NEVER; /* so that any age can be taken from it */
    self->at_label = arena_array(program->memory, uint8_t *, program->is_loop_head.count);
    self->passed = arena_array(program->memory, bool, program->is_loop_head.count);
    return self;
}

static unsigned age_of(const scoreboard *self, uint32_t stamp) {
    if (stamp == 0) {
        return NEVER;
    }
    return self->now - stamp < NEVER ? self->now - stamp : NEVER - 1;
}

void scoreboard_mark(scoreboard *self, gcn_operand operand) {
    for (unsigned i = 0; i < operand.count; i++) {
        self->stamps[operand.first + i] = self->now;
    }
}

void scoreboard_expire(scoreboard *self, unsigned first, unsigned limit, unsigned age) {
    for (unsigned number = first; number < limit; number++) {
        self->stamps[number] = self->stamps[number] <= self->now - age ? 0 : self->stamps[number];
    }
}

unsigned scoreboard_age(const scoreboard *self, unsigned first, unsigned limit) {
    uint32_t latest = 0;
    for (unsigned number = first; number < limit; number++) {
        latest = self->stamps[number] > latest ? self->stamps[number] : latest;
    }
    return age_of(self, latest);
}

static void leave_at(scoreboard *self, uint8_t **ages) {
    if (!*ages) {
        *ages = memset(arena_array(self->memory, uint8_t, REGISTER_LIMIT), NEVER, REGISTER_LIMIT);
    }
    for (unsigned number = 0; number < REGISTER_LIMIT; number++) {
        if (self->stamps[number] && age_of(self, self->stamps[number]) < (*ages)[number]) {
            (*ages)[number] = (uint8_t)age_of(self, self->stamps[number]);
        }
    }
}

static void take_up(scoreboard *self, const uint8_t *ages) {
    for (unsigned number = 0; ages && number < REGISTER_LIMIT; number++) {
        if (ages[number] != NEVER && self->now - ages[number] > self->stamps[number]) {
            self->stamps[number] = self->now - ages[number];
        }
    }
}

bool branches_backward(const scoreboard *self, const gcn_instruction *instruction) {
    return instruction->opcode != GCN_LABEL && (gcn_forms[instruction->opcode].flags & BRANCHES) &&
           self->passed[instruction->offset];
}

void scoreboard_follow(scoreboard *self, const gcn_instruction *instruction) {
    if (instruction->opcode == GCN_LABEL) {
        take_up(self, self->at_label[instruction->offset]);
        self->passed[instruction->offset] = true;
        return;
    }
    if (gcn_forms[instruction->opcode].flags & BRANCHES) {
        leave_at(self, &self->at_label[instruction->offset]);
    }
    if (instruction->opcode == S_BRANCH || instruction->opcode == S_ENDPGM) {
        memset(self->stamps, 0, sizeof self->stamps);
    }
}
