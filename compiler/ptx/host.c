/* The sequences that speak to the host: deopt records, and the look for a cancellation.
 *
 * A GPU reads the host's memory for one warp at a time, and an H200 takes a microsecond over each.
 * So that is left to one thread at a time, which passes the answer on through `cancel_relay`. */
#include "compiler/ptx/printer.h"

/* The first two are the values of the host's flag. */
enum relay_state {
    RELAY_FREE,
    RELAY_CANCELLED,
    RELAY_TAKEN
};

static const char *place_in(ptx_printer *self, const char *address, size_t offset) {
    return arena_format(self->memory, "[%s+%zu]", address, offset);
}

static void branch_unless(ptx_printer *self, const char *value, int wanted, const char *label) {
    const char *differs = compute(self, TYPE_BOOL, "setp.ne.s32", "%s, %d", value, wanted);
    print_line(self, "@%s bra %s", differs, label);
}

/* A warp's plain loads are served as one, but its atomics are not. No thread waits for another. */
void print_cancel_check(ptx_printer *self) {
    const char *known = new_label(self, "known");
    const char *relay =
        place_in(self, LAUNCH_FIELD(self, TYPE_I64, status), offsetof(gpu_status, cancel_relay));
    const char *state = compute(self, TYPE_I32, "ld.relaxed.gpu.global.b32", "%s", relay);
    branch_unless(self, state, RELAY_FREE, known);
    print_line(self, "atom.relaxed.gpu.global.cas.b32 %s, %s, %d, %d", state, relay, RELAY_FREE,
               RELAY_TAKEN);
    branch_unless(self, state, RELAY_FREE, known);
    const char *flag =
        place_in(self, LAUNCH_FIELD(self, TYPE_I64, flags), offsetof(gpu_flags, cancel));
    print_line(self, "ld.relaxed.sys.global.b32 %s, %s", state, flag);
    print_line(self, "st.relaxed.gpu.global.b32 %s, %s", relay, state);
    print_label(self, known);
    const char *ends = compute(self, TYPE_BOOL, "setp.eq.s32", "%s, %d", state, RELAY_CANCELLED);
    print_line(self, "@%s ret", ends);
}

static void write_field(ptx_printer *self, const char *slot, size_t offset, ir_type type,
                        const char *value) {
    print_line(self, "st.global.%s [%s+%zu], %s", ptx_types[type].plain, slot, offset, value);
}

static const char *claim_slot(ptx_printer *self) {
    const char *count =
        place_in(self, LAUNCH_FIELD(self, TYPE_I64, status), offsetof(gpu_status, record_count));
    const char *number = compute(self, TYPE_I32, "atom.relaxed.gpu.global.add.u32", "%s, 1", count);
    const char *flag =
        place_in(self, LAUNCH_FIELD(self, TYPE_I64, flags), offsetof(gpu_flags, has_records));
    const char *told = new_label(self, "told");
    branch_unless(self, number, 0, told);
    print_line(self, "st.global.b32 %s, 1", flag);
    print_label(self, told);
    const char *bytes = LAUNCH_FIELD(self, TYPE_I32, slot_bytes);
    const char *records = LAUNCH_FIELD(self, TYPE_I64, records);
    return compute(self, TYPE_I64, "mad.wide.u32", "%s, %s, %s", number, bytes, records);
}

void print_deoptimization(ptx_printer *self, const ir_node *guard) {
    const char *number = arena_format(self->memory, "%u", self->sites->sites.count);
    node_vector values = add_site(self->sites, guard, 1);
    const deopt_column *columns = vector_last(&self->sites->sites).columns;
    const char *slot = claim_slot(self);
    write_field(self, slot, offsetof(gpu_slot, y), TYPE_I32, print_row(self));
    write_field(self, slot, offsetof(gpu_slot, record.lanes), TYPE_I64, "1");
    write_field(self, slot, offsetof(gpu_slot, record.site), TYPE_I32, number);
    write_field(self, slot, offsetof(gpu_slot, record.first_x), TYPE_I32, self->x);
    for (uint32_t i = 0; i < values.count; i++) {
        write_field(self, slot, offsetof(gpu_slot, record) + columns[i].offset,
                    values.items[i]->type, operand_of(self, values.items[i]));
    }
    if (held_monitor_of(guard)) {
        const char *object = object_address(self, held_monitor_of(guard));
        print_line(self, "st.relaxed.gpu.global.b32 [%s+%zu], %d", object,
                   offsetof(heap_header, monitor), MONITOR_ABANDONED);
    }
    print_line(self, "%s", "ret");
}
