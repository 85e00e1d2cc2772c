/* Cuts decoded instructions into basic blocks, numbered in the code's order, and links them.
 *
 * Blocks also end wherever a handler's range starts or ends, so that all the instructions of one
 * block have the same handlers. */
#include "compiler/classfile/verification.h"

/* What is known of one bytecode index. */
typedef struct code_point {
    bool starts_instruction;
    bool starts_block;
    uint32_t block; /* the one that starts here */
    /* Where that block stood in the successors of the latest switch that led to it. */
    uint32_t switch_successor;
} code_point;

typedef struct block_finder {
    verification *shared;
    code_point *points; /* one more than the code has bytes, since a range may end there */
    uint32_t next_jump;
} block_finder;

static bool start_block(block_finder *self, uint32_t index, const char *what) {
    self->points[index].starts_block = true;
    return self->points[index].starts_instruction ||
           reject(self->shared, "%s %u is inside an instruction", what, index);
}

static bool mark_block_starts(block_finder *self) {
    verification *shared = self->shared;
    verified_method *result = shared->result;
    bytecode_flow flow = FLOW_JUMP;
    for_each (instruction, &result->instructions) {
        self->points[instruction->index].starts_instruction = true;
        self->points[instruction->index].starts_block = flow != FLOW_NEXT;
        flow = bytecode_info(instruction->opcode)->flow;
        shared->index = instruction->index;
    }
    if (flow == FLOW_NEXT || flow == FLOW_BRANCH) {
        return reject(shared, "control falls off the end of the code");
    }
    self->points[result->method->code_length].starts_instruction = true;

    for_each (jump, &shared->jumps) {
        shared->index = result->instructions.items[jump->from].index;
        if (!start_block(self, jump->target, "the target")) {
            return false;
        }
    }
    shared->index = 0;
    for (uint32_t i = 0; i < result->method->handler_count; i++) {
        exception_handler entry = result->method->handlers[i];
        if (!start_block(self, entry.start, "a try range's start at") ||
            !start_block(self, entry.end, "a try range's end at") ||
            !start_block(self, entry.handler, "the exception handler at")) {
            return false;
        }
    }
    return true;
}

static void cut_blocks(block_finder *self) {
    verified_method *result = self->shared->result;
    for (uint32_t position = 0; position < result->instructions.count; position++) {
        code_point *point = &self->points[result->instructions.items[position].index];
        if (point->starts_block) {
            point->block = result->blocks.count;
            vector_push(self->shared->memory, &result->blocks, {.first = position});
        }
        vector_last(&result->blocks).count++;
    }
    self->points[result->method->code_length].block = result->blocks.count;
}

/* The next jump of the instruction at `position`, or NULL when it has no more. */
static const bytecode_jump *take_jump(block_finder *self, uint32_t position) {
    const verification *shared = self->shared;
    if (self->next_jump == shared->jumps.count ||
        shared->jumps.items[self->next_jump].from != position) {
        return NULL;
    }
    return &shared->jumps.items[self->next_jump++];
}

/* The default comes first, so it and the cases that share its target get successor zero. */
static void link_case(block_finder *self, bytecode_block *block, const bytecode_jump *jump) {
    arena *memory = self->shared->memory;
    code_point *target = &self->points[jump->target];
    if (target->switch_successor >= block->successors.count ||
        block->successors.items[target->switch_successor] != target->block) {
        target->switch_successor = block->successors.count;
        vector_push(memory, &block->successors, target->block);
    }
    if (target->switch_successor != 0) {
        vector_push(memory, &block->cases, {jump->key, target->switch_successor});
    }
}

static void link_successors(block_finder *self, uint32_t id) {
    arena *memory = self->shared->memory;
    const verified_method *result = self->shared->result;
    bytecode_block *block = &result->blocks.items[id];
    uint32_t last = block->first + block->count - 1;
    bytecode_flow flow = bytecode_info(result->instructions.items[last].opcode)->flow;
    for (const bytecode_jump *jump = take_jump(self, last); jump; jump = take_jump(self, last)) {
        if (flow == FLOW_SWITCH) {
            link_case(self, block, jump);
        } else {
            vector_push(memory, &block->successors, self->points[jump->target].block);
        }
    }
    if (flow == FLOW_NEXT || flow == FLOW_BRANCH) {
        vector_push(memory, &block->successors, id + 1);
    }
}

static bool link_handlers(block_finder *self) {
    /* A vector that doubles has allocated at most four ids for each that it holds. */
    enum {
        STEPS_PER_LINK = 4 * sizeof(uint32_t) / 2
    };
    verification *shared = self->shared;
    const class_method *method = shared->result->method;
    shared->handlers = arena_array(shared->memory, id_vector, shared->result->blocks.count);
    for (uint32_t i = 0; i < method->handler_count; i++) {
        exception_handler entry = method->handlers[i];
        uint32_t first = self->points[entry.start].block;
        uint32_t end = self->points[entry.end].block;
        if (!spend_steps(shared, (uint64_t)(end - first) * STEPS_PER_LINK)) {
            return false;
        }
        for (uint32_t id = first; id < end; id++) {
            vector_push(shared->memory, &shared->handlers[id], self->points[entry.handler].block);
        }
    }
    return true;
}

bool find_blocks(verification *self) {
    uint32_t point_count = self->result->method->code_length + 1;
    block_finder finder = {.shared = self,
                           .points = arena_array(self->memory, code_point, point_count)};
    if (!mark_block_starts(&finder)) {
        return false;
    }
    cut_blocks(&finder);
    for (uint32_t id = 0; id < self->result->blocks.count; id++) {
        link_successors(&finder, id);
    }
    return link_handlers(&finder);
}
