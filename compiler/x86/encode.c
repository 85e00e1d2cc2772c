/* Whole functions: the prologue, the blocks with the epilogue among them, and the constants. */
#include "compiler/machine/layout.h"
#include "compiler/x86/expand.h"
#include "compiler/x86/launch.h"
#include "compiler/x86/x86.h"

enum {
    FUNCTION_ALIGNMENT = 64,
    LOOP_ALIGNMENT = 32
};

static const uint8_t callee_saved[] = {RBX, RBP, R12, R13, R14, R15};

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

static void encode_block(expander *self, const block_layout *layout, uint32_t position) {
    const machine_block *block = block_of(self->function, layout->order.items[position]);
    assembler *out = &self->out;
    block_exit exit = exit_of(layout, position, X86_LEAVE);
    for (uint32_t i = 0; i < exit.body_length; i++) {
        const machine_instruction *instruction = block->instructions.items[i];
        if (instruction->opcode == X86_LEAVE) {
            assemble_jump(out, instruction->condition, layout->way_out);
        } else {
            expand_instruction(self, instruction);
        }
    }
    if (exit.is_conditional) {
        assemble_jump(out, exit.condition, exit.if_condition);
    }
    if (block->successors.count == 0) {
        assemble(out, (x86_instruction){.opcode = X86_UD2});
    } else if (exit.otherwise != FALLS_THROUGH) {
        assemble_jump(out, ALWAYS, exit.otherwise);
    }
}

static void encode_blocks(expander *self, const block_layout *layout) {
    bool was_in_loop = false;
    for (uint32_t position = 0; position < layout->order.count; position++) {
        uint32_t index = layout->order.items[position];
        const machine_block *block =
            index == layout->way_out ? NULL : block_of(self->function, index);
        bool in_loop = block && block->in_tight_loop && !block->cold;
        if (in_loop && !was_in_loop) {
            assemble_alignment(&self->out, LOOP_ALIGNMENT);
        }
        was_in_loop = in_loop;
        bind_label(&self->out, index);
        if (block) {
            encode_block(self, layout, position);
        } else {
            leave_function(&self->out);
        }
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

/* Returns the offset of its entry. A block's label is its index. */
static uint32_t encode_function(const machine_function *function, const char *name,
                                code_buffer *code) {
    expander self = {{code, .name = name},
                     function,
                     .pool_labels =
                         arena_array(function->memory, uint32_t, function->values.count)};
    block_layout layout = lay_out_blocks(function);
    rotate_loops(&layout, X86_LEAVE);
    while (make_label(&self.out) < layout.way_out) {
    }
    assemble_alignment(&self.out, FUNCTION_ALIGNMENT);
    if (code->listing) {
        text_append(code->listing, "%s:\n", name);
    }
    uint32_t entry = code->bytes.count;
    enter_function(&self.out, frame_bytes(function));
    encode_blocks(&self, &layout);
    encode_constants(&self);
    resolve_labels(&self.out);
    return entry;
}

static unsigned count_versions(machine_function *const *versions) {
    return versions[VERSION_SCALAR] ? MAX_VERSIONS : VERSION_COUNT;
}

static uint32_t registers_used(const machine_target *self, machine_function *const *versions,
                               unsigned bank) {
    uint32_t most = 0;
    for (unsigned version = 0; version < count_versions(versions); version++) {
        uint32_t used = versions[version]->usage[bank].registers;
        most = used > most ? used : most;
    }
    return self->banks[bank].reserved + most;
}

bool x86_encode(const machine_target *self, machine_function *const *versions, code_buffer *code,
                compiled_kernel *kernel, compile_error *error) {
    for (unsigned version = 0; version < count_versions(versions); version++) {
        if (frame_bytes(versions[version]) > X86_MAX_FRAME_BYTES - 2 * FUNCTION_ALIGNMENT) {
            return compile_fail(error, COMPILE_TOO_LARGE, "the kernel spills more than %d bytes",
                                X86_MAX_FRAME_BYTES);
        }
    }
    if (code->listing) {
        text_append(code->listing, "    .intel_syntax noprefix\n");
    }
    kernel->optimistic.entry = encode_function(versions[VERSION_OPTIMISTIC], "optimistic", code);
    kernel->exact.entry = encode_function(versions[VERSION_EXACT], "exact", code);
    if (versions[VERSION_SCALAR]) {
        kernel->scalar.entry = encode_function(versions[VERSION_SCALAR], "scalar", code);
    }
    kernel->vector_registers = registers_used(self, versions, BANK_VECTOR);
    kernel->scalar_registers = registers_used(self, versions, BANK_SCALAR);
    return true;
}
