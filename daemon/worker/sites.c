#include "daemon/worker/sites.h"

static void write_position(rpc_writer *writer, const source_position *position) {
    rpc_write_array(writer, 5);
    rpc_write_string(writer, position->class_name);
    rpc_write_string(writer, position->method_name);
    rpc_write_string(writer, position->descriptor);
    rpc_write_unsigned(writer, position->bytecode_index);
    rpc_write_unsigned(writer, position->line);
}

static void put_trace(rpc_writer *writer, const source_position *innermost) {
    size_t depth = 0;
    for (const source_position *position = innermost; position; position = position->caller) {
        depth++;
    }
    rpc_put_array(writer, "trace", depth);
    for (const source_position *position = innermost; position; position = position->caller) {
        write_position(writer, position);
    }
}

static void write_slot(rpc_writer *writer, const deopt_slot *slot) {
    if (slot->source == DEOPT_SOURCE_DEAD) {
        rpc_write_nil(writer);
        return;
    }
    rpc_write_array(writer, 3);
    rpc_write_string(writer, (const char[]){slot->type, '\0'});
    rpc_write_string(writer, deopt_source_name(slot->source));
    /* Signed, so that bits with the top one set still fit a client's 64-bit integer. */
    rpc_write_signed(writer, (int64_t)slot->payload);
}

static void put_slot(rpc_writer *writer, const char *key, const deopt_slot *slot) {
    rpc_write_string(writer, key);
    write_slot(writer, slot);
}

static void put_slots(rpc_writer *writer, const char *key, const deopt_slot *slots, uint32_t first,
                      uint32_t count) {
    rpc_put_array(writer, key, count);
    for (uint32_t index = first; index < first + count; index++) {
        write_slot(writer, &slots[index]);
    }
}

static void write_frame(rpc_writer *writer, const deopt_frame *frame) {
    rpc_write_map(writer, 4);
    rpc_write_string(writer, "position");
    write_position(writer, frame->position);
    put_slots(writer, "locals", frame->slots, 0, frame->local_count);
    put_slots(writer, "stack", frame->slots, frame->local_count, frame->stack_count);
    put_slots(writer, "monitors", frame->slots, frame->local_count + frame->stack_count,
              frame->monitor_count);
}

static void write_object(rpc_writer *writer, const deopt_object *object) {
    rpc_write_map(writer, object->fields ? 4 : 3);
    put_slot(writer, "identity", &object->slots[OBJECT_IDENTITY]);
    put_slot(writer, "class", &object->slots[OBJECT_CLASS]);
    put_slots(writer, "values", object->slots, OBJECT_VALUES, object->value_count);
    if (object->fields) {
        rpc_put_numbers(writer, "fields", object->fields, object->value_count);
    }
}

void write_site(rpc_writer *writer, const deopt_site *site) {
    rpc_write_map(writer,
                  5 + (site->object_count > 0) + (site->result_type != 0) + site->has_stack);
    rpc_put_string(writer, "reason", deopt_reason_name(site->reason));
    rpc_put_string(writer, "detail", site->detail);
    put_trace(writer, site->position);
    rpc_put_unsigned(writer, "values", site->value_count);
    rpc_put_array(writer, "frames", site->frame_count);
    for (uint32_t index = 0; index < site->frame_count; index++) {
        write_frame(writer, &site->frames[index]);
    }
    if (site->object_count > 0) {
        rpc_put_array(writer, "objects", site->object_count);
    }
    for (uint32_t index = 0; index < site->object_count; index++) {
        write_object(writer, &site->objects[index]);
    }
    if (site->result_type) {
        rpc_put_array(writer, "result", 2);
        rpc_write_string(writer, (const char[]){site->result_type, '\0'});
        write_slot(writer, &site->result);
    }
    if (site->has_stack) {
        rpc_put_boolean(writer, "has_stack", true);
    }
}

void put_sites(rpc_writer *writer, const compiled_kernel *kernel, const uint64_t *counts) {
    size_t count = 0;
    for (uint32_t site = 0; site < kernel->site_count; site++) {
        count += counts[site] > 0;
    }
    rpc_put_map(writer, "sites", count);
    for (uint32_t site = 0; site < kernel->site_count; site++) {
        if (counts[site] > 0) {
            rpc_write_unsigned(writer, site);
            write_site(writer, &kernel->sites[site]);
        }
    }
}
