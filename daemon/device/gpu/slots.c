#include "daemon/device/gpu/slots.h"

#include "protocol/memory.h"

#include <stdlib.h>

uint32_t slot_bytes_of(const compiled_kernel *kernel) {
    return offsetof(gpu_slot, record) + kernel->max_record_bytes;
}

bool fail_with_corrupt_records(rpc_error *error) {
    return rpc_fail(
        error, RPC_INTERNAL,
        "the GPU wrote corrupt deopt records or objects; 'gpuctl selftest' checks the device");
}

/* False unless the slot has a site that writes records, a work item of the slice, and its stack. */
static bool read_slot(departure *item, const gpu_slot *slot, slice dispatched,
                      const placement *objects) {
    const compiled_kernel *kernel = objects->run->program->kernel;
    uint32_t x = (uint32_t)slot->record.first_x;
    uint32_t y = (uint32_t)slot->y;
    if (x - dispatched.x >= dispatched.width || y - dispatched.y >= dispatched.height ||
        slot->record.site >= kernel->site_count) {
        return false;
    }
    const deopt_site *site = &kernel->sites[slot->record.site];
    item->work_item = (uint64_t)y * objects->run->width + x;
    item->record = &slot->record;
    return (site->columns || site->value_count == 0) &&
           item_stack_find(&item->stack, objects->stacks, site, &slot->record, 0, y);
}

static int compare_items(const void *left, const void *right) {
    uint64_t left_item = ((const departure *)left)->work_item;
    uint64_t right_item = ((const departure *)right)->work_item;
    return (left_item > right_item) - (left_item < right_item);
}

/* False unless each slot is sound, and has a work item to itself. */
static bool sort(departure *items, const filled_slots *slots, const placement *objects) {
    size_t slot_bytes = slot_bytes_of(objects->run->program->kernel);
    for (uint32_t index = 0; index < slots->count; index++) {
        const gpu_slot *slot = (const gpu_slot *)(slots->bytes + index * slot_bytes);
        if (!read_slot(&items[index], slot, slots->dispatched, objects)) {
            return false;
        }
    }
    qsort(items, slots->count, sizeof *items, compare_items);
    for (uint32_t index = 1; index < slots->count; index++) {
        if (items[index - 1].work_item == items[index].work_item) {
            return false;
        }
    }
    return true;
}

static int compare_spans(const void *left, const void *right) {
    const uint8_t *left_start = ((const gpu_span *)left)->device;
    const uint8_t *right_start = ((const gpu_span *)right)->device;
    return (left_start > right_start) - (left_start < right_start);
}

/* All in one go, which lets near ones cross together. The caller frees what holds them. */
static uint8_t *fetch_stacks(departure *items, const filled_slots *slots,
                             const placement *objects) {
    uint64_t units = 0;
    for (const departure *item = items; item < items + slots->count; item++) {
        units += item->stack.parts[STACK_OBJECTS].units + item->stack.parts[STACK_FRAMES].units;
    }
    uint8_t *stacks = allocate(units + 1, HEAP_ALIGNMENT);
    span_list spans = {allocate(units ? slots->count : 0, STACK_PART_COUNT * sizeof(gpu_span)), 0};
    uint8_t *next = stacks;
    for (departure *item = items; item < items + slots->count; item++) {
        for (size_t index = 0; index < STACK_PART_COUNT; index++) {
            stack_part *part = &item->stack.parts[index];
            part->bytes = next;
            if (part->units > 0) {
                spans.items[spans.count++] =
                    (gpu_span){objects->device_heap + bytes_of_units(part->reference), next,
                               bytes_of_units(part->units)};
                next += bytes_of_units(part->units);
            }
        }
    }
    if (spans.count > 0) {
        qsort(spans.items, spans.count, sizeof *spans.items, compare_spans);
        slots->read(slots->context, spans.items, spans.count);
    }
    free(spans.items);
    return stacks;
}

bool slots_add_records(const filled_slots *slots, const placement *objects, rpc_error *error) {
    const device_run *run = objects->run;
    departure *items = allocate(slots->count, sizeof *items);
    bool is_sound = sort(items, slots, objects);
    uint8_t *stacks = is_sound ? fetch_stacks(items, slots, objects) : NULL;
    record_batch batch = {0};
    for (uint32_t index = 0; index < slots->count && is_sound; index++) {
        is_sound =
            record_batch_push(&batch, run->program->kernel, &items[index], &objects->to_host);
    }
    free(stacks);
    free(items);
    if (is_sound) {
        return record_list_add(run->records, &batch, error);
    }
    free(batch.bytes);
    /* A cancellation cuts the copying of the stacks short. */
    return !atomic_load(&run->cancelled) && fail_with_corrupt_records(error);
}
