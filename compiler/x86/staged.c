#include "compiler/x86/staged.h"

enum {
    LANE_IN_RDX = -1
};

static x86_operand staged(int32_t area, bool wide, int32_t lane) {
    return lane == LANE_IN_RDX ? indexed(RSP, RDX, wide ? 3 : 2, area)
                               : at_offset(RSP, area + lane * (wide ? 8 : 4));
}

static void sized(assembler *out, const machine_instruction *access, x86_opcode opcode,
                  x86_operand first, x86_operand second) {
    assemble(out, (x86_instruction){opcode, {first, second}, .wide = access->bytes == 8});
}

static x86_operand staged_value(const machine_instruction *access, int32_t lane) {
    return staged(STAGED_VALUES, access->bytes == 8, lane);
}

/* Takes rcx. */
static x86_operand element_of(assembler *out, const machine_instruction *access,
                              x86_operand address, int32_t lane) {
    bool has_offsets = access->immediate == 8;
    WIDE(out, has_offsets ? X86_MOV : X86_MOVSXD, in_register(RCX),
         staged(STAGED_INDEXES, has_offsets, lane));
    address.index = RCX;
    return address;
}

static void store_lane(assembler *out, const machine_instruction *scatter, x86_operand address,
                       int32_t lane) {
    static const x86_opcode stores[] = {X86_STORE_BYTE, X86_STORE_WORD, X86_STORE, X86_STORE};
    x86_operand element = element_of(out, scatter, address, lane);
    sized(out, scatter, X86_MOV, in_register(RDX), staged_value(scatter, lane));
    sized(out, scatter, stores[__builtin_ctz(scatter->bytes)], element, in_register(RDX));
}

/* cmpxchg needs all three registers, so the lanes' bits make way. */
static void update_lane(assembler *out, const machine_instruction *atomic, x86_operand address) {
    const x86_operand lane_bits = at_offset(RSP, STAGED_LANE_BITS);
    const x86_operand old = in_register(RAX);
    const x86_operand value = staged_value(atomic, LANE_IN_RDX);
    NARROW(out, X86_STORE, lane_bits, in_register(RAX));
    x86_operand element = element_of(out, atomic, address, LANE_IN_RDX);
    if (atomic->opcode == X86_ATOMIC_COMPARE) {
        sized(out, atomic, X86_MOV, old, staged(STAGED_EXPECTED, atomic->bytes == 8, LANE_IN_RDX));
        sized(out, atomic, X86_MOV, in_register(RDX), value);
        sized(out, atomic, X86_LOCK_CMPXCHG, element, in_register(RDX));
        NARROW(out, X86_TZCNT, in_register(RDX), lane_bits);
    } else {
        sized(out, atomic, X86_MOV, old, value);
        sized(out, atomic, atomic->opcode == X86_ATOMIC_ADD ? X86_LOCK_XADD : X86_XCHG, element,
              old);
    }
    sized(out, atomic, X86_STORE, value, old);
    NARROW(out, X86_MOV, in_register(RAX), lane_bits);
}

void expand_for_active_lanes(assembler *out, const machine_instruction *access,
                             x86_operand address) {
    uint32_t again = make_label(out);
    bind_label(out, again);
    NARROW(out, X86_TZCNT, in_register(RDX), in_register(RAX));
    if (access->opcode == X86_SCATTER) {
        store_lane(out, access, address, LANE_IN_RDX);
    } else {
        update_lane(out, access, address);
    }
    NARROW(out, X86_BLSR, in_register(RAX), in_register(RAX));
    assemble_jump(out, IF_NOT_EQUAL, again);
}

void expand_scatter_all(assembler *out, const machine_instruction *scatter, x86_operand address) {
    for (int32_t lane = 0; lane < scatter->condition; lane++) {
        store_lane(out, scatter, address, lane);
    }
}

void expand_add_total(assembler *out, const machine_instruction *add, x86_operand address) {
    const x86_operand sum = in_register(RAX);
    for (int32_t lane = 0; lane < add->condition; lane++) {
        sized(out, add, lane ? X86_ADD : X86_MOV, sum, staged_value(add, lane));
    }
    sized(out, add, X86_LOCK_XADD, address, sum);
    for (int32_t lane = 0; lane < add->condition; lane++) {
        sized(out, add, X86_MOV, in_register(RDX), staged_value(add, lane));
        sized(out, add, X86_STORE, staged_value(add, lane), sum);
        sized(out, add, X86_ADD, sum, in_register(RDX));
    }
}

/* A broadcast is a plain load, and a blend can use any port. */
void expand_read_lanes(assembler *out, const machine_instruction *read, x86_operand address,
                       x86_operand result, x86_operand spare) {
    bool wide = read->bytes == 8;
    for (int32_t i = 0; i < VECTOR_BYTES / read->bytes; i++) {
        x86_operand element = address;
        if (read->opcode == X86_READ_STRIDED) {
            element.value += (read->condition + i) * read->immediate;
        } else {
            element = element_of(out, read, address, read->condition + i);
        }
        NARROW(out, wide ? X86_VPBROADCASTQ : X86_VPBROADCASTD, i ? spare : result, element);
        if (i > 0) {
            NARROW(out, X86_VPBLENDD, result, result, spare, immediate(wide ? 3 << 2 * i : 1 << i));
        }
    }
}

static x86_operand row_of(assembler *out, x86_operand address, int32_t lane) {
    NARROW(out, X86_MOV, in_register(RCX), staged(STAGED_INDEXES, false, lane));
    WIDE(out, X86_LEA, in_register(RCX), indexed(RCX, RCX, 0, 0));
    return indexed(address.base, RCX, HEAP_ALIGNMENT_SHIFT - 1, address.value);
}

void expand_read_rows(assembler *out, const machine_instruction *read, x86_operand address,
                      x86_operand result) {
    NARROW(out, X86_VLOAD_HALF, result, row_of(out, address, read->immediate));
    NARROW(out, X86_VINSERTI128, result, result,
           row_of(out, address, read->immediate + read->condition), immediate(1));
}
