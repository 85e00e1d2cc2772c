/* Finds the types at the start of each block, as a forward data-flow problem (JVMS 4.10.2.2).
 *
 * Blocks are swept in the code's order until no frame changes, which for javac's output takes a
 * few sweeps. Types only ever widen, so an operand that is wrong once stays wrong, and the first
 * error ends the search. */
#include "compiler/classfile/type_frame.h"

#include <string.h>

typedef struct block_entry {
    type_frame frame;
    bool reached;
    bool pending; /* the frame has changed since the block was last checked */
} block_entry;

typedef struct inference {
    verification *shared;
    const verified_method *code;
    uint32_t local_count;
    block_entry *entries;
    uint32_t pending_count;
    type_frame current;
} inference;

static type_frame allocate_frame(inference *self, uint32_t stack_words) {
    word_type *words =
        arena_array(self->shared->memory, word_type, self->local_count + stack_words);
    return (type_frame){.locals = words, .stack = words + self->local_count};
}

static void copy_frame(const inference *self, type_frame *to, const type_frame *from) {
    memcpy(to->locals, from->locals, self->local_count * sizeof *to->locals);
    memcpy(to->stack, from->stack, from->depth * sizeof *to->stack);
    to->depth = from->depth;
}

/* Returns whether any of `words` changed. */
static bool widen(inference *self, word_type *words, const word_type *incoming, uint32_t count) {
    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        word_type joined = type_join(words[i], incoming[i]);
        if (type_is_reference(joined)) {
            joined.classes = set_union(&self->shared->sets, words[i].classes, incoming[i].classes);
        }
        changed |= !types_equal(joined, words[i]) || joined.classes != words[i].classes;
        words[i] = joined;
    }
    return changed;
}

/* Locals that disagree merely become unusable, but stacks must agree. */
static bool check_stacks_agree(inference *self, uint32_t block, const type_frame *incoming) {
    const type_frame *known = &self->entries[block].frame;
    uint32_t index = self->code->instructions.items[self->code->blocks.items[block].first].index;
    if (known->depth != incoming->depth) {
        return reject(self->shared, "paths meet at bytecode %u with stack depths %u and %u", index,
                      known->depth, incoming->depth);
    }
    for (uint32_t i = 0; i < known->depth; i++) {
        if (type_join(known->stack[i], incoming->stack[i]).element == ELEMENT_UNUSABLE) {
            return reject(self->shared, "paths meet at bytecode %u with %s and %s on the stack",
                          index, name_of_type(known->stack[i]).text,
                          name_of_type(incoming->stack[i]).text);
        }
    }
    return true;
}

static bool flow_into(inference *self, uint32_t block, const type_frame *incoming) {
    block_entry *entry = &self->entries[block];
    if (!spend_steps(self->shared, 1 + self->local_count + incoming->depth)) {
        return false;
    }
    bool changed = !entry->reached;
    if (!entry->reached) {
        entry->reached = true;
        entry->frame = allocate_frame(self, incoming->depth);
        copy_frame(self, &entry->frame, incoming);
    } else if (check_stacks_agree(self, block, incoming)) {
        changed |= widen(self, entry->frame.locals, incoming->locals, self->local_count);
        changed |= widen(self, entry->frame.stack, incoming->stack, incoming->depth);
    } else {
        return false;
    }
    if (changed && !entry->pending) {
        entry->pending = true;
        self->pending_count++;
    }
    return true;
}

static bool flow_into_all(inference *self, const id_vector *blocks, const type_frame *incoming) {
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (!flow_into(self, blocks->items[i], incoming)) {
            return false;
        }
    }
    return true;
}

/* A handler starts with the locals from before the instruction that threw, and the exception. */
static bool flow_into_handlers(inference *self, uint32_t block) {
    const id_vector *handlers = &self->shared->handlers[block];
    if (handlers->count > 0 && self->code->method->max_stack == 0) {
        return reject(self->shared, "a caught exception exceeds max_stack, 0");
    }
    word_type exception = {.element = 'L'}; /* of no class, since handlers run on the JVM */
    type_frame caught = {.locals = self->current.locals, .stack = &exception, .depth = 1};
    return flow_into_all(self, handlers, &caught);
}

static bool check_block(inference *self, uint32_t id) {
    const bytecode_block *block = &self->code->blocks.items[id];
    self->entries[id].pending = false;
    self->pending_count--;
    copy_frame(self, &self->current, &self->entries[id].frame);

    bool locals_are_new = true;
    for (uint32_t position = block->first; position < block->first + block->count; position++) {
        bytecode *instruction = &self->code->instructions.items[position];
        self->shared->index = instruction->index;
        if (!spend_steps(self->shared, 1) || (locals_are_new && !flow_into_handlers(self, id)) ||
            !apply_instruction(self->shared, &self->current, instruction)) {
            return false;
        }
        locals_are_new = bytecode_info(instruction->opcode)->format == FORMAT_STORE ||
                         instruction->opcode == BC_INVOKESPECIAL;
    }
    return flow_into_all(self, &block->successors, &self->current);
}

bool infer_types(verification *self) {
    const verified_method *code = self->result;
    inference search = {.shared = self,
                        .code = code,
                        .local_count = code->method->max_locals,
                        .entries = arena_array(self->memory, block_entry, code->blocks.count)};
    search.current = allocate_frame(&search, code->method->max_stack);
    self->index = 0;
    if (!enter_method(self, &search.current) || !flow_into(&search, 0, &search.current)) {
        return false;
    }
    for (uint32_t id = 0; search.pending_count > 0; id = (id + 1) % code->blocks.count) {
        if (!spend_steps(self, 1) || (search.entries[id].pending && !check_block(&search, id))) {
            return false;
        }
    }
    return spend_steps(self, 0); /* in case the sets have just run out */
}
