/* The sequences that speak to the host: deopt records, and the poll for a cancellation. They work
 * in the scratch registers, so they cost the allocator next to nothing. */
#include "compiler/amdgcn/expand.h"
#include "compiler/amdgcn/launch.h"

enum {
    POLL_CLOCK_STEP = 1 << 20 /* the clock overflows every 4096 iterations */
};

_Static_assert(offsetof(gpu_status, record_count) == 0 && offsetof(gpu_flags, cancel) == 0,
               "the launch has their addresses");

/* Copies a field of the launch to the scratch registers of the scalar bank, and returns those. */
static gcn_operand fetch(expander *self, unsigned bank, size_t offset) {
    load_launch_field(self, scratch_of(bank), offset);
    return scratch_of(bank);
}

static void store_field(expander *self, gcn_operand slot, size_t offset, gcn_operand value) {
    program_add(self->program,
                (gcn_instruction){value.count == 2 ? GLOBAL_STORE_DWORDX2 : GLOBAL_STORE_DWORD,
                                  .sources = {slot, value}, (int32_t)offset});
}

static void claim_slots(expander *self, gcn_operand slot, gcn_operand mask) {
    gcn_operand pair = scratch_of(BANK_VECTOR_PAIR);
    gcn_operand number = half_of(slot, false);
    restore_exec(self);
    copy_to(self, number, literal(1));
    copy_to(self, pair, fetch(self, BANK_SCALAR_PAIR, offsetof(gpu_launch, flags)));
    set_exec(self, mask);
    store_field(self, pair, offsetof(gpu_flags, has_records), number);
    restore_exec(self);
    copy_to(self, pair, fetch(self, BANK_SCALAR_PAIR, offsetof(gpu_launch, status)));
    set_exec(self, mask);
    EMIT(self->program, GLOBAL_ATOMIC_ADD, number, pair, number);
    restore_exec(self);
    copy_to(self, scratch_of(BANK_VECTOR),
            fetch(self, BANK_SCALAR, offsetof(gpu_launch, slot_bytes)));
    gcn_operand records = fetch(self, BANK_SCALAR_PAIR, offsetof(gpu_launch, records));
    EMIT(self->program, V_MAD_U64_U32, slot, number, scratch_of(BANK_VECTOR), records);
}

void expand_record_start(expander *self, const machine_instruction *record) {
    gcn_program *program = self->program;
    gcn_operand slot = gcn_operand_of(self, record->result);
    gcn_operand mask = gcn_operand_of(self, record->uses[USE_MASK]);
    gcn_operand pair = scratch_of(BANK_VECTOR_PAIR);
    gcn_operand low = half_of(pair, false);
    gcn_operand high = half_of(pair, true);
    claim_slots(self, slot, mask);
    set_exec(self, mask);

    gcn_operand first_y = fetch(self, BANK_SCALAR, offsetof(gpu_launch, first_y));
    copy_to(self, pair, literal(1));
    store_field(self, slot, offsetof(gpu_slot, record.lanes), pair);
    EMIT(program, S_ADD_U32, first_y, first_y, registers(SGPR_GROUP_Y, 1));
    copy_to(self, low, first_y);
    store_field(self, slot, offsetof(gpu_slot, y), low);

    gcn_operand first_x = fetch(self, BANK_SCALAR, offsetof(gpu_launch, first_x));
    copy_to(self, low, literal(record->immediate));
    EMIT(program, V_LSHL_ADD_U32, high, registers(SGPR_GROUP_X, 1),
         literal(__builtin_ctz(AMDGCN_WAVE_LANES)), registers(REGISTER_V0 + VGPR_LANE, 1));
    EMIT(program, V_ADD_U32, high, first_x, high);
    _Static_assert(offsetof(deopt_record, first_x) == offsetof(deopt_record, site) + 4,
                   "one store writes both");
    store_field(self, slot, offsetof(gpu_slot, record.site), pair);
}

void expand_record_value(expander *self, const machine_instruction *record) {
    set_exec(self, gcn_operand_of(self, record->uses[USE_MASK]));
    gcn_operand value = from_anywhere(self, record->uses[1]);
    if (value.first < REGISTER_V0) {
        gcn_operand scalar = value;
        value = scratch_of(scalar.count == 2 ? BANK_VECTOR_PAIR : BANK_VECTOR);
        copy_to(self, value, scalar);
    }
    store_field(self, gcn_operand_of(self, record->uses[0]), (size_t)record->offset, value);
}

/* Reading host memory takes microseconds, so a clock lets all but a few iterations pass. */
void expand_poll(expander *self, int32_t resume) {
    gcn_operand clock = registers(SGPR_POLL_CLOCK, 1);
    restore_exec(self);
    EMIT(self->program, S_ADD_U32, clock, clock, literal(POLL_CLOCK_STEP));
    EMIT_TO(self->program, S_CBRANCH_SCC0, resume);
    copy_to(self, scratch_of(BANK_VECTOR_PAIR),
            fetch(self, BANK_SCALAR_PAIR, offsetof(gpu_launch, flags)));
    EMIT(self->program, GLOBAL_LOAD_FROM_HOST, scratch_of(BANK_VECTOR),
         scratch_of(BANK_VECTOR_PAIR));
    EMIT(self->program, V_READFIRSTLANE_B32, scratch_of(BANK_SCALAR), scratch_of(BANK_VECTOR));
    EMIT(self->program, S_CMP_EQ_U32, NO_OPERAND, scratch_of(BANK_SCALAR), literal(0));
    EMIT_TO(self->program, S_CBRANCH_SCC0, self->end_of_wave);
}
