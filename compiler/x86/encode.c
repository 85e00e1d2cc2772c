/* A function's layout: the prologue, the hot blocks in order, the epilogue, the cold blocks, and
 * the constants. Blocks that came to hold nothing are jumped over. */
#include "compiler/x86/expand.h"
#include "compiler/x86/launch.h"
#include "compiler/x86/x86.h"

enum {
    FUNCTION_ALIGNMENT = 64,
    LOOP_ALIGNMENT = 32
};

static const uint8_t callee_saved[] = {RBX, RBP, R12, R13, R14, R15};

/* A block's label is its index, and the epilogue's comes next. */
typedef struct layout {
    expander code;
    uint32_t *destination; /* by block: where a jump to it may as well go */
    id_vector order;
    uint32_t epilogue;
} layout;

static const id_vector *successors_of(const machine_block *block) {
    return &block->edges[GRAPH_LINEAR].successors;
}

static void plan(layout *self) {
    const machine_function *function = self->code.function;
    const machine_block *blocks = function->blocks.items;
    self->destination = arena_array(function->memory, uint32_t, function->blocks.count);
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        bool is_empty = index > 0 && blocks[index].instructions.count == 0 &&
                        !blocks[index].loop_end && successors_of(&blocks[index])->count == 1;
        uint32_t next = is_empty ? successors_of(&blocks[index])->items[0] : index;
        self->destination[index] = next > index ? self->destination[next] : next;
    }
    for (int cold = 0; cold <= 1; cold++) {
        for (uint32_t index = 0; index < function->blocks.count; index++) {
            if (blocks[index].cold == cold && self->destination[index] == index) {
                vector_push(function->memory, &self->order, index);
            }
        }
        if (!cold) {
            vector_push(function->memory, &self->order, self->epilogue);
        }
    }
}

static void enter_function(assembler *out, uint32_t frame) {
    for (size_t i = 0; i < COUNT_OF(callee_saved); i++) {
        NARROW(out, X86_PUSH, in_register(callee_saved[i]));
    }
    WIDE(out, X86_MOV, in_register(RBP), in_register(RDI));
    WIDE(out, X86_MOV, in_register(RAX), in_register(RSP));
    WIDE(out, X86_SUB_IMMEDIATE, in_register(RSP), immediate((int32_t)frame));
    WIDE(out, X86_AND_IMMEDIATE, in_register(RSP), immediate(-VECTOR_BYTES));
    WIDE(out, X86_STORE, at_offset(RSP, FRAME_SAVED_STACK), in_register(RAX));
}

static void leave_function(assembler *out) {
    WIDE(out, X86_MOV, in_register(RSP), at_offset(RSP, FRAME_SAVED_STACK));
    for (size_t i = COUNT_OF(callee_saved); i-- > 0;) {
        NARROW(out, X86_POP, in_register(callee_saved[i]));
    }
    assemble(out, (x86_instruction){.opcode = X86_VZEROUPPER});
    assemble(out, (x86_instruction){.opcode = X86_RET});
}

/* Falls through if it can. If it cannot, the likelier way takes only one jump. */
static void go_either_way(assembler *out, x86_condition condition, uint32_t likely,
                          uint32_t unlikely, uint32_t following) {
    if (likely == following) {
        assemble_jump(out, condition ^ 1, unlikely);
        return;
    }
    assemble_jump(out, condition, likely);
    if (unlikely != following) {
        assemble_jump(out, ALWAYS, unlikely);
    }
}

static void encode_block(layout *self, const machine_block *block, uint32_t following) {
    assembler *out = &self->code.out;
    const id_vector *successors = successors_of(block);
    uint32_t first = successors->count ? self->destination[successors->items[0]] : 0;
    for_each_value (instruction, &block->instructions) {
        if (instruction->opcode == X86_BRANCH) {
            go_either_way(out, instruction->condition, first,
                          self->destination[successors->items[1]], following);
            return;
        }
        if (instruction->opcode != X86_LEAVE) {
            expand_instruction(&self->code, instruction);
        } else if (successors->count == 1 && instruction == vector_last(&block->instructions)) {
            go_either_way(out, instruction->condition ^ 1, first, self->epilogue, following);
            return;
        } else {
            assemble_jump(out, instruction->condition, self->epilogue);
        }
    }
    if (successors->count == 0) {
        assemble(out, (x86_instruction){.opcode = X86_UD2});
    } else if (first != following) {
        assemble_jump(out, ALWAYS, first);
    }
}

static void encode_blocks(layout *self) {
    assembler *out = &self->code.out;
    for_each_value (index, &self->order) {
        const machine_block *block =
            index == self->epilogue ? NULL : &self->code.function->blocks.items[index];
        if (block && block->loop_end && block->in_tight_loop) {
            assemble_alignment(out, LOOP_ALIGNMENT);
        }
        bind_label(out, index);
        if (!block) {
            leave_function(out);
            continue;
        }
        bool is_last = index_index + 1 == self->order.count;
        encode_block(self, block, is_last ? UINT32_MAX : self->order.items[index_index + 1]);
    }
}

static void encode_constants(expander *code) {
    assemble_alignment(&code->out, VECTOR_BYTES);
    for_each_value (value, &code->pool) {
        const x86_constant *constant = value_of(code->function, value)->constant;
        bind_label(&code->out, code->pool_labels[value] - 1);
        assemble_data(&code->out, constant->words, COUNT_OF(constant->words));
    }
}

bool x86_encode(const machine_function *function, const char *name, code_buffer *code,
                uint32_t *entry, compile_error *error) {
    if (frame_bytes(function) > X86_MAX_FRAME_BYTES - 2 * FUNCTION_ALIGNMENT) {
        return compile_fail(error, COMPILE_TOO_LARGE, "the kernel spills more than %d bytes",
                            X86_MAX_FRAME_BYTES);
    }
    layout self = {
        .code = {{code, .name = name},
                 function,
                 .pool_labels = arena_array(function->memory, uint32_t, function->values.count)},
        .epilogue = function->blocks.count,
    };
    assembler *out = &self.code.out;
    while (make_label(out) < self.epilogue) {
    }
    if (code->listing) {
        text_append(code->listing, "    .intel_syntax noprefix\n");
    }
    assemble_alignment(out, FUNCTION_ALIGNMENT);
    if (code->listing) {
        text_append(code->listing, "%s:\n", name);
    }
    *entry = code->bytes.count;
    plan(&self);
    enter_function(out, frame_bytes(function));
    encode_blocks(&self);
    encode_constants(&self.code);
    resolve_labels(out);
    return true;
}
