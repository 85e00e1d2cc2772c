/* The whole kernel: a prologue, the two versions, the finishing passes and the code object. */
#include "compiler/amdgcn/code_object.h"
#include "compiler/amdgcn/expand.h"
#include "compiler/amdgcn/launch.h"
#include "compiler/machine/layout.h"

enum {
    MAX_VECTOR_REGISTERS = 256,
    MAX_SCRATCH_BYTES = 64 * 1024
};

static bool polls(const machine_function *function) {
    for_each (block, &function->blocks) {
        for (uint32_t i = 0; block->loop_depth > 0 && i < block->instructions.count; i++) {
            if (block->instructions.items[i]->opcode == GCN_POLL) {
                return true;
            }
        }
    }
    return false;
}

/* From the state that code_object.h describes, sets up the reserved registers. */
static void emit_prologue(gcn_program *program, machine_function *const *versions,
                          bool has_scratch) {
    if (has_scratch && !program->processor->sets_up_flat_scratch) {
        EMIT(program, S_ADD_U32, registers(REGISTER_FLAT_SCRATCH, 1), registers(2, 1),
             registers(6, 1));
        EMIT(program, S_ADDC_U32, registers(REGISTER_FLAT_SCRATCH + 1, 1), registers(3, 1),
             literal(0));
        EMIT(program, S_MOV_B64, registers(SGPR_GROUP_X, 2), registers(4, 2));
    }
    if (has_scratch) {
        EMIT(program, S_MOV_B32, registers(SGPR_ZERO, 1), literal(0));
    }
    if (polls(versions[VERSION_OPTIMISTIC]) || polls(versions[VERSION_EXACT])) {
        EMIT(program, S_MOV_B32, registers(SGPR_POLL_CLOCK, 1), literal(0));
    }
}

typedef struct version_encoder {
    expander code;
    block_layout layout;
    int32_t first_label; /* the blocks' labels follow in order */
    int32_t declined;    /* where a wave goes that leaves this version */
} version_encoder;

static int32_t label_of(const version_encoder *self, uint32_t block) {
    return block == self->layout.way_out ? self->declined : self->first_label + (int32_t)block;
}

static void branch(version_encoder *self, gcn_opcode opcode, uint32_t block) {
    restore_exec(&self->code);
    EMIT_TO(self->code.program, opcode, label_of(self, block));
}

static gcn_opcode branch_on(gcn_condition condition) {
    return S_CBRANCH_SCC0 + condition;
}

/* A poll waits until after the moves of its block, where its branch can be the loop's own. */
static void encode_block(version_encoder *self, uint32_t position) {
    const machine_block *block = block_of(self->code.function, self->layout.order.items[position]);
    block_exit exit = exit_of(&self->layout, position, GCN_LEAVE);
    bool ends_in_poll = false;
    for (uint32_t i = 0; i < exit.body_length; i++) {
        const machine_instruction *instruction = block->instructions.items[i];
        if (instruction->opcode == GCN_LEAVE) {
            branch(self, branch_on(instruction->condition), self->layout.way_out);
        } else if (instruction->opcode == GCN_POLL && !exit.is_conditional &&
                   exit.otherwise != FALLS_THROUGH) {
            ends_in_poll = true;
        } else {
            expand_gcn_instruction(&self->code, instruction);
        }
    }
    if (ends_in_poll) {
        expand_poll(&self->code, label_of(self, exit.otherwise));
    }
    if (block->successors.count == 0) {
        self->code.exec = NO_OPERAND;
        EMIT_TO(self->code.program, S_ENDPGM, 0);
    }
    restore_exec(&self->code);
    if (exit.is_conditional) {
        branch(self, branch_on(exit.condition), exit.if_condition);
    }
    if (exit.otherwise != FALLS_THROUGH) {
        branch(self, S_BRANCH, exit.otherwise);
    }
}

static void encode_version(gcn_program *program, const machine_function *function, int32_t declined,
                           int32_t end_of_wave) {
    version_encoder self = {
        {program, function, map_registers(function), .end_of_wave = end_of_wave},
        lay_out_blocks(function),
        (int32_t)program->labels.count,
        declined};
    rotate_loops(&self.layout, GCN_POLL);
    for_each (block, &function->blocks) {
        int32_t label = program_label(program);
        program->labels.items[label].is_loop_head = block->loop_end != 0;
    }
    for (uint32_t position = 0; position < self.layout.order.count; position++) {
        uint32_t index = self.layout.order.items[position];
        if (index != self.layout.way_out) {
            EMIT_TO(program, GCN_LABEL, label_of(&self, index));
            encode_block(&self, position);
        } else if (program->falls_through) {
            branch(&self, S_BRANCH, index);
        }
    }
}

static uint32_t greater(uint32_t left, uint32_t right) {
    return left > right ? left : right;
}

static kernel_image measure(const machine_target *self, machine_function *const *versions,
                            const compiled_kernel *kernel) {
    uint32_t arguments = kernel->argument_count + HIDDEN_ARGUMENT_COUNT;
    kernel_image image = {self->details, .launch_bytes = (uint32_t)AMDGCN_LAUNCH_BYTES(arguments)};
    for (unsigned version = 0; version < VERSION_COUNT; version++) {
        const bank_usage *usage = versions[version]->usage;
        register_map map = map_registers(versions[version]);
        image.vector_registers = greater(image.vector_registers, map.vector_registers);
        image.scalar_registers = greater(image.scalar_registers, map.scalar_registers);
        image.scratch_bytes = greater(image.scratch_bytes, map.scratch_bytes);
        image.vector_spills += usage[BANK_VECTOR].spills + usage[BANK_VECTOR_PAIR].spills;
        image.scalar_spills += usage[BANK_SCALAR].spills + usage[BANK_SCALAR_PAIR].spills;
    }
    return image;
}

static gcn_program *write_program(machine_function *const *versions, const kernel_image *image,
                                  code_buffer *code, const gcn_program *draft) {
    gcn_program *program = program_make(image->processor, code, draft);
    int32_t exact = program_label(program);
    int32_t end_of_wave = program_label(program);
    emit_prologue(program, versions, image->scratch_bytes > 0);
    encode_version(program, versions[VERSION_OPTIMISTIC], exact, end_of_wave);
    EMIT_TO(program, GCN_LABEL, exact);
    encode_version(program, versions[VERSION_EXACT], end_of_wave, end_of_wave);
    EMIT_TO(program, GCN_LABEL, end_of_wave);
    EMIT_TO(program, S_ENDPGM, 0);
    return program;
}

bool amdgcn_encode(const machine_target *self, machine_function *const *versions, code_buffer *code,
                   compiled_kernel *kernel, compile_error *error) {
    kernel_image image = measure(self, versions, kernel);
    if (image.vector_registers > MAX_VECTOR_REGISTERS || image.scratch_bytes > MAX_SCRATCH_BYTES) {
        return compile_fail(error, COMPILE_TOO_LARGE,
                            "the kernel spills more than a wave has room for");
    }
    gcn_program *program = write_program(versions, &image, code, NULL);
    while (!resolve_branches(program)) {
        program = write_program(versions, &image, code, program);
    }

    size_t bytes = 0;
    image.instructions = code->bytes.items;
    image.instruction_bytes = code->bytes.count;
    code->bytes.items = write_code_object(code->memory, &image, &bytes);
    code->bytes.count = (uint32_t)bytes;
    code->bytes.capacity = (uint32_t)bytes;
    kernel->vector_registers = image.vector_registers;
    kernel->scalar_registers = image.scalar_registers;
    kernel->scratch_bytes = image.scratch_bytes;
    kernel->occupancy = amdgcn_occupancy(image.processor, image.vector_registers);
    return true;
}
