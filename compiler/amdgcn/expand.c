/* SCC stays live from a comparison to its consumer, and so does vcc, with only the
 * allocator's moves between, so no move may change them. */
#include "compiler/amdgcn/expand.h"

#include "compiler/amdgcn/launch.h"
#include "compiler/ir/operations.h"

register_map map_registers(const machine_function *function) {
    const bank_usage *usage = function->usage;
    register_map map = {0};
    map.first[BANK_SCALAR_PAIR] = function->banks[BANK_SCALAR].reserved;
    map.first[BANK_SCALAR] = map.first[BANK_SCALAR_PAIR] + 2 * usage[BANK_SCALAR_PAIR].registers;
    map.scalar_registers = map.first[BANK_SCALAR] + usage[BANK_SCALAR].registers;
    map.first[BANK_VECTOR_PAIR] = reserved_vgprs(function) + 1;
    map.first[BANK_VECTOR] = reserved_vgprs(function) + 2 * usage[BANK_VECTOR_PAIR].registers;
    map.first_lane_register =
        map.first[BANK_VECTOR] + (usage[BANK_VECTOR].registers ? usage[BANK_VECTOR].registers : 1);
    map.first_slot[BANK_SCALAR] = 2 * usage[BANK_SCALAR_PAIR].slots;
    map.first_slot[BANK_VECTOR] = 2 * usage[BANK_VECTOR_PAIR].slots;
    uint32_t lanes = map.first_slot[BANK_SCALAR] + usage[BANK_SCALAR].slots;
    map.vector_registers =
        map.first_lane_register + (lanes + AMDGCN_WAVE_LANES - 1) / AMDGCN_WAVE_LANES;
    map.scratch_bytes = 4 * (map.first_slot[BANK_VECTOR] + usage[BANK_VECTOR].slots);
    return map;
}

gcn_operand scratch_of(unsigned bank) {
    return registers(is_vector_bank(bank) ? REGISTER_V0 + VGPR_SCRATCH : SGPR_SCRATCH,
                     width_of(bank));
}

static gcn_operand operand_of_constant(const gcn_constant *constant) {
    return constant->kind == GCN_PINNED
               ? registers((unsigned)constant->value, width_of(constant->bank))
               : literal(constant->value);
}

gcn_operand gcn_operand_of(const expander *self, value_id value) {
    const machine_value *about = value_of(self->function, value);
    if (about->storage == IN_CONSTANT) {
        return value ? operand_of_constant(about->constant) : NO_OPERAND;
    }
    if (about->location == self->function->banks[about->bank].allocatable) {
        return scratch_of(about->bank);
    }
    unsigned number = self->map.first[about->bank] + about->location * width_of(about->bank);
    number = about->bank == BANK_VECTOR && about->location == 0 ? VGPR_LANE + 1 : number;
    return registers(is_vector_bank(about->bank) ? REGISTER_V0 + number : number,
                     width_of(about->bank));
}

void set_exec(expander *self, gcn_operand mask) {
    if (mask.count != self->exec.count || mask.first != self->exec.first) {
        EMIT(self->program, S_MOV_B64, registers(REGISTER_EXEC, 2),
             mask.count ? mask : literal(-1));
        self->exec = mask;
    }
}

void restore_exec(expander *self) {
    set_exec(self, NO_OPERAND);
}

void copy_to(expander *self, gcn_operand to, gcn_operand from) {
    bool is_scalar = to.first < REGISTER_V0;
    if (from.count && from.first == to.first) {
        return;
    }
    if (is_scalar && to.count == 2 && (from.count || inline_code(from.bits, true))) {
        EMIT(self->program, S_MOV_B64, to, from);
        return;
    }
    for (unsigned half = 0; half < to.count; half++) {
        EMIT(self->program, is_scalar ? S_MOV_B32 : V_MOV_B32, half_of(to, half),
             half_of(from, half));
    }
}

void load_launch_field(expander *self, gcn_operand to, size_t offset) {
    program_add(self->program, (gcn_instruction){S_LOAD_DWORD + __builtin_ctz(to.count),
                                                 to,
                                                 {registers(SGPR_LAUNCH, 2)},
                                                 .offset = (int32_t)offset});
}

static void load_constant(expander *self, gcn_operand to, const gcn_constant *constant) {
    if (constant->kind == GCN_IN_LAUNCH) {
        load_launch_field(self, to, (size_t)constant->value);
    } else {
        copy_to(self, to, operand_of_constant(constant));
    }
}

static void access_lanes(expander *self, gcn_operand place, uint32_t word, bool stores) {
    for (unsigned half = 0; half < place.count; half++, word++) {
        gcn_operand home =
            registers(REGISTER_V0 + self->map.first_lane_register + word / AMDGCN_WAVE_LANES, 1);
        gcn_operand lane = literal(word % AMDGCN_WAVE_LANES);
        if (stores) {
            EMIT(self->program, V_WRITELANE_B32, home, half_of(place, half), lane);
        } else {
            EMIT(self->program, V_READLANE_B32, half_of(place, half), home, lane);
        }
    }
}

static void access_slot(expander *self, gcn_operand place, const machine_value *slot, bool stores) {
    static const gcn_opcode opcodes[2][2] = {{SCRATCH_LOAD_DWORD, SCRATCH_LOAD_DWORDX2},
                                             {SCRATCH_STORE_DWORD, SCRATCH_STORE_DWORDX2}};
    uint32_t word = self->map.first_slot[slot->bank] + slot->location * place.count;
    if (!is_vector_bank(slot->bank)) {
        access_lanes(self, place, word, stores);
        return;
    }
    gcn_instruction access = {opcodes[stores][place.count - 1],
                              stores ? NO_OPERAND : place,
                              {registers(SGPR_ZERO, 1), stores ? place : NO_OPERAND},
                              .offset = (int32_t)word * 4};
    if (access.offset > MAX_MEMORY_OFFSET) {
        /* A scalar may be waiting in the scratch pair for a cycle of moves to end, but not while
         * vectors move. */
        access.sources[0] = scratch_of(BANK_SCALAR);
        EMIT(self->program, S_MOV_B32, access.sources[0], literal(access.offset));
        access.offset = 0;
    }
    program_add(self->program, access);
}

static void load(expander *self, gcn_operand to, value_id value) {
    const machine_value *about = value_of(self->function, value);
    if (about->storage == IN_REGISTER) {
        copy_to(self, to, gcn_operand_of(self, value));
    } else if (about->storage == IN_SLOT) {
        access_slot(self, to, about, false);
    } else {
        load_constant(self, to, about->constant);
    }
}

gcn_operand from_anywhere(expander *self, value_id value) {
    const machine_value *about = value_of(self->function, value);
    bool is_in_place = about->storage == IN_REGISTER || about->bank == BANK_COUNT;
    gcn_operand place = is_in_place ? gcn_operand_of(self, value) : scratch_of(about->bank);
    load(self, place, value);
    return place;
}

static void expand_move(expander *self, const machine_instruction *move) {
    const machine_value *to = value_of(self->function, move->result);
    if (to->storage == IN_REGISTER) {
        load(self, gcn_operand_of(self, move->result), move->uses[0]);
    } else {
        access_slot(self, from_anywhere(self, move->uses[0]), to, true);
    }
}

static gcn_operand source_of(const expander *self, const machine_instruction *instruction,
                             unsigned position, bool wide, bool high) {
    gcn_operand source = gcn_operand_of(self, instruction->uses[position]);
    source.negated = instruction->immediate >> position & IS_NEGATED;
    source.absolute = instruction->immediate >> position & IS_ABSOLUTE;
    return wide ? source
                : half_of(source, high || (instruction->immediate >> position & TAKES_HIGH_HALF));
}

static gcn_instruction translate(const expander *self, const machine_instruction *instruction,
                                 gcn_opcode opcode, bool high) {
    const gcn_form *form = &gcn_forms[opcode];
    gcn_instruction real = {opcode, gcn_operand_of(self, instruction->result),
                            .offset = instruction->offset};
    real.result = form->operands[0] == 'v' ? half_of(real.result, high) : real.result;
    if (form->operands[0] == 'S' && !instruction->result) {
        real.result = registers(REGISTER_VCC, 2);
    }
    for (unsigned i = 0; i < form->source_count; i++) {
        real.sources[i] = source_of(self, instruction, i, is_wide_source(form, i), high);
    }
    return real;
}

/* The new value and then the expected one, in consecutive registers. */
static gcn_operand comparison_data(expander *self, const machine_instruction *atomic) {
    unsigned width = width_of(value_of(self->function, atomic->result)->bank);
    restore_exec(self);
    for (unsigned i = 0; i < 2; i++) {
        load(self, registers(REGISTER_V0 + VGPR_SCRATCH + i * width, width), atomic->uses[1 + i]);
    }
    return registers(REGISTER_V0 + VGPR_SCRATCH, 2 * width);
}

/* A masked load zeroes the other lanes, so that a reference in one of them is null. */
static void expand_memory(expander *self, const machine_instruction *instruction) {
    gcn_instruction access = {instruction->opcode,
                              gcn_operand_of(self, instruction->result),
                              {gcn_operand_of(self, instruction->uses[0])},
                              instruction->offset,
                              .is_device_wide = instruction->condition};
    access.sources[1] = instruction->uses[2] ? comparison_data(self, instruction)
                                             : gcn_operand_of(self, instruction->uses[1]);
    if (instruction->uses[USE_MASK] && instruction->result) {
        restore_exec(self);
        copy_to(self, gcn_operand_of(self, instruction->result), literal(0));
    }
    set_exec(self, gcn_operand_of(self, instruction->uses[USE_MASK]));
    program_add(self->program, access);
}

/* The sequences for agent scope in the memory model of LLVM's AMDGPUUsage. Where there are scope
 * bits, each part of the device has its own level-two cache, which holds stores back. */
static void expand_fence(expander *self, fence_kind kind) {
    bool has_scope_bits = self->program->processor->has_scope_bits;
    if (kind != FENCE_ACQUIRE && has_scope_bits) {
        program_add(self->program, (gcn_instruction){BUFFER_WBL2, .is_device_wide = true});
    }
    program_add(self->program, (gcn_instruction){S_WAITCNT, .vector_count = 0, .scalar_count = 0});
    if (kind != FENCE_RELEASE) {
        program_add(self->program,
                    (gcn_instruction){has_scope_bits ? BUFFER_INV : BUFFER_WBINVL1_VOL,
                                      .is_device_wide = true});
    }
}

static void expand_with_carry(expander *self, const machine_instruction *instruction,
                              gcn_opcode low, gcn_opcode high) {
    gcn_instruction upper = translate(self, instruction, high, true);
    upper.sources[2] = registers(REGISTER_VCC, 2);
    program_add(self->program, translate(self, instruction, low, false));
    program_add(self->program, upper);
}

static void expand_scalar_address(expander *self, const machine_instruction *address) {
    gcn_operand result = gcn_operand_of(self, address->result);
    gcn_operand base = gcn_operand_of(self, address->uses[0]);
    gcn_operand index = gcn_operand_of(self, address->uses[1]);
    gcn_operand low = half_of(scratch_of(BANK_SCALAR_PAIR), false);
    gcn_operand high = half_of(scratch_of(BANK_SCALAR_PAIR), true);
    EMIT(self->program, address->condition ? S_MUL_HI_I32 : S_MUL_HI_U32, high, index,
         literal(1 << address->scale));
    EMIT(self->program, S_LSHL_B32, low, index, literal(address->scale));
    EMIT(self->program, S_ADD_U32, half_of(result, false), half_of(base, false), low);
    EMIT(self->program, S_ADDC_U32, half_of(result, true), half_of(base, true), high);
}

/* As one half of an operation on a long and a constant often is. */
static bool changes_nothing(const gcn_instruction *real) {
    bool ignores_zero =
        real->opcode == V_OR_B32 || real->opcode == V_XOR_B32 || real->opcode == V_ADD_U32;
    return (ignores_zero || real->opcode == V_AND_B32) && real->sources[1].count == 0 &&
           real->sources[1].bits == (ignores_zero ? 0 : -1) &&
           real->sources[0].first == real->result.first;
}

static void expand_on_all_lanes(expander *self, const machine_instruction *instruction) {
    switch (instruction->opcode) {
    case OPCODE_MOVE:
    case GCN_COPY:
        expand_move(self, instruction);
        break;
    case GCN_PIN:
        load(self, registers((unsigned)instruction->immediate, instruction->bytes / 4U),
             instruction->uses[0]);
        break;
    case GCN_FENCE:
        expand_fence(self, (fence_kind)instruction->immediate);
        break;
    case GCN_POLL: {
        int32_t resume = program_label(self->program);
        expand_poll(self, resume);
        EMIT_TO(self->program, GCN_LABEL, resume);
        break;
    }
    case GCN_PAIR:
        for (unsigned half = 0; half < 2; half++) {
            copy_to(self, half_of(gcn_operand_of(self, instruction->result), half),
                    source_of(self, instruction, half, false, false));
        }
        break;
    case GCN_ADD_PAIRS:
        expand_with_carry(self, instruction, V_ADD_CO_U32, V_ADDC_CO_U32);
        break;
    case GCN_SUBTRACT_PAIRS:
        expand_with_carry(self, instruction, V_SUB_CO_U32, V_SUBB_CO_U32);
        break;
    case GCN_SCALAR_ADDRESS:
        expand_scalar_address(self, instruction);
        break;
    default:
        for (int high = 0; high <= (instruction->bytes == 8); high++) {
            gcn_instruction real = translate(self, instruction, instruction->opcode, high);
            if (!changes_nothing(&real)) {
                add_with_waits(self->program, &real);
            }
        }
    }
}

void expand_gcn_instruction(expander *self, const machine_instruction *instruction) {
    if (instruction->opcode == GCN_START_RECORD) {
        expand_record_start(self, instruction);
    } else if (instruction->opcode == GCN_RECORD_VALUE) {
        expand_record_value(self, instruction);
    } else if (instruction->opcode < GCN_INSTRUCTION_COUNT &&
               gcn_forms[instruction->opcode].format == GCN_FORMAT_GLOBAL) {
        expand_memory(self, instruction);
    } else {
        restore_exec(self);
        expand_on_all_lanes(self, instruction);
    }
}
