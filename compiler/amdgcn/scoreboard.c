#include "compiler/amdgcn/scoreboard.h"

scoreboard *scoreboard_make(arena *memory) {
    scoreboard *self = arena_new(memory, scoreboard);
    self->memory = memory;
    self->now = NEVER; /* so that any age can be taken from it */
    return self;
}

void scoreboard_expire(scoreboard *self, unsigned first, unsigned limit, unsigned age) {
    for (unsigned i = self->marked_count; i-- > 0;) {
        unsigned number = self->marked[i];
        if (number >= first && number < limit && self->stamps[number] <= self->now - age) {
            self->stamps[number] = 0;
            self->marked[i] = self->marked[--self->marked_count];
        }
    }
}

unsigned scoreboard_age(const scoreboard *self, unsigned first, unsigned limit) {
    uint32_t latest = 0;
    for (unsigned i = 0; i < self->marked_count; i++) {
        unsigned number = self->marked[i];
        if (number >= first && number < limit && self->stamps[number] > latest) {
            latest = self->stamps[number];
        }
    }
    return age_of_stamp(self, latest);
}

static void leave_at(const scoreboard *self, register_ages *ages) {
    for (unsigned i = 0; i < self->marked_count; i++) {
        uint16_t number = self->marked[i];
        vector_push(self->memory, ages,
                    (register_age){number, (uint8_t)age_of_stamp(self, self->stamps[number])});
    }
}

void scoreboard_cross(scoreboard *self, const gcn_instruction *instruction) {
    while (self->at_label.count <= (uint32_t)instruction->offset) {
        vector_push(self->memory, &self->at_label, (register_ages){0});
    }
    register_ages *ages = &self->at_label.items[instruction->offset];
    if (instruction->opcode == GCN_LABEL) {
        for_each (left, ages) {
            scoreboard_stamp(self, left->number, self->now - left->age);
        }
    } else if (is_branch(instruction)) {
        leave_at(self, ages);
    }
    if (instruction->opcode == S_BRANCH || instruction->opcode == S_ENDPGM) {
        scoreboard_expire(self, 0, REGISTER_LIMIT, 0);
    }
}
