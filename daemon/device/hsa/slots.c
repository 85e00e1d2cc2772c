#include "daemon/device/hsa/slots.h"

#include "compiler/amdgcn/launch.h"
#include "protocol/memory.h"

#include <stdlib.h>

typedef struct slot_order {
    uint32_t item; /* counted from the slice's first */
    uint32_t slot;
} slot_order;

uint32_t slot_bytes_of(const compiled_kernel *kernel) {
    return offsetof(amdgcn_slot, record) + kernel->max_record_bytes;
}

bool fail_with_corrupt_records(rpc_error *error) {
    return rpc_fail(error, RPC_INTERNAL,
                    "the GPU wrote corrupt deopt records; 'gpuctl selftest' checks the device");
}

static const amdgcn_slot *slot_at(const uint8_t *slots, const compiled_kernel *kernel,
                                  uint32_t index) {
    return (const amdgcn_slot *)(slots + (size_t)index * slot_bytes_of(kernel));
}

static int compare_items(const void *left, const void *right) {
    uint32_t left_item = ((const slot_order *)left)->item;
    uint32_t right_item = ((const slot_order *)right)->item;
    return (left_item > right_item) - (left_item < right_item);
}

/* False unless each slot has a site of the kernel's, and a work item of the slice to itself. */
static bool sort(slot_order *order, const uint8_t *slots, uint32_t count, slice dispatched,
                 const compiled_kernel *kernel) {
    for (uint32_t index = 0; index < count; index++) {
        const amdgcn_slot *slot = slot_at(slots, kernel, index);
        uint32_t column = (uint32_t)slot->record.first_x - dispatched.x;
        uint32_t row = (uint32_t)slot->y - dispatched.y;
        if (column >= dispatched.width || row >= dispatched.height ||
            slot->record.site >= kernel->site_count) {
            return false;
        }
        order[index] = (slot_order){row * dispatched.width + column, index};
    }
    qsort(order, count, sizeof *order, compare_items);
    for (uint32_t index = 1; index < count; index++) {
        if (order[index - 1].item == order[index].item) {
            return false;
        }
    }
    return true;
}

static void read_values(uint64_t *values, const deopt_site *site, const deopt_record *record,
                        const placement *objects) {
    for (uint32_t value = 0; value < site->value_count; value++) {
        values[value] = deopt_record_value(site, record, value, 0);
    }
    for (uint32_t depth = 0; depth < site->frame_count; depth++) {
        const deopt_frame *frame = &site->frames[depth];
        for (uint32_t index = 0; index < frame->local_count + frame->stack_count; index++) {
            const deopt_slot *word = &frame->slots[index];
            if (word->source == DEOPT_SOURCE_RECORD && word->type == 'L') {
                uint64_t on_device = deopt_record_value(site, record, (uint32_t)word->payload, 0);
                values[word->payload] = placement_host_reference(objects, (uint32_t)on_device);
            }
        }
    }
}

bool slots_add_records(const uint8_t *slots, uint32_t count, slice dispatched,
                       const placement *objects, rpc_error *error) {
    const device_run *run = objects->run;
    const compiled_kernel *kernel = run->program->kernel;
    slot_order *order = allocate(count, sizeof *order);
    if (!sort(order, slots, count, dispatched, kernel)) {
        free(order);
        return fail_with_corrupt_records(error);
    }
    uint64_t first_item = (uint64_t)dispatched.y * run->width + dispatched.x;
    record_batch batch = {0};
    for (const slot_order *each = order; each < order + count; each++) {
        const deopt_record *record = &slot_at(slots, kernel, each->slot)->record;
        uint64_t *values = record_batch_push(&batch, kernel, record->site, first_item + each->item);
        read_values(values, &kernel->sites[record->site], record, objects);
    }
    free(order);
    return record_list_add(run->records, &batch, error);
}
