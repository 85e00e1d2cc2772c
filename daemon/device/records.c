#include "daemon/device/records.h"

#include "config/settings.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static uint64_t *stack_sizes(wire_record *record, const deopt_site *site) {
    return record->values + site->value_count - STACK_PART_COUNT;
}

static size_t stack_size(wire_record *record, const deopt_site *site) {
    if (!site->has_stack) {
        return 0;
    }
    return stack_sizes(record, site)[STACK_OBJECTS] + stack_sizes(record, site)[STACK_FRAMES];
}

static size_t wire_size(const deopt_site *site, size_t stack_bytes) {
    return sizeof(wire_record) + site->value_count * sizeof(uint64_t) + stack_bytes;
}

static wire_record *record_at(const record_batch *batch, size_t offset) {
    return (wire_record *)(batch->bytes + offset);
}

/* Adds `count` items from `work_item` on, lengthening the last record if that can stand for them.
 * Returns the record that holds them, whose values and stack the caller fills in. */
static wire_record *push(record_batch *self, const compiled_kernel *kernel, uint32_t site,
                         uint64_t work_item, uint32_t count, size_t stack_bytes) {
    self->item_count += count;
    if (self->size > 0 && kernel->sites[site].value_count == 0) {
        wire_record *last = record_at(self, self->last);
        if (last->site == site && last->work_item + last->count == work_item &&
            count <= INT32_MAX - last->count) {
            last->count += count;
            return last;
        }
    }
    self->last = self->size;
    self->size += wire_size(&kernel->sites[site], stack_bytes);
    if (self->size > self->capacity) {
        self->capacity = 2 * self->size;
        self->bytes = reallocate(self->bytes, self->capacity);
    }
    wire_record *record = record_at(self, self->last);
    *record = (wire_record){.work_item = work_item, .count = count, .site = site};
    return record;
}

/* Returns false unless the stack is whole objects. */
static bool relocate_record(wire_record *record, const compiled_kernel *kernel,
                            const relocation *moves) {
    const deopt_site *site = &kernel->sites[record->site];
    uint32_t count = site->value_count - (site->has_stack ? STACK_PART_COUNT : 0);
    for (uint32_t value = 0; value < count; value++) {
        if (site->columns[value].is_reference) {
            record->values[value] = relocate(moves, (uint32_t)record->values[value]);
        }
    }
    uint8_t *stack = (uint8_t *)(record->values + site->value_count);
    object_walk walk = {
        .layout = &kernel->layout, .bytes = stack, .size = stack_size(record, site)};
    return relocate_window(moves, &walk, stack, 0, walk.size);
}

static bool attach_stack(wire_record *record, const compiled_kernel *kernel,
                         const item_stack *stack) {
    const deopt_site *site = &kernel->sites[record->site];
    uint8_t *copy = (uint8_t *)(record->values + site->value_count);
    reference_move moves[STACK_PART_COUNT];
    uint32_t units = 0;
    for (size_t index = 0; index < STACK_PART_COUNT; index++) {
        const stack_part *part = &stack->parts[index];
        stack_sizes(record, site)[index] = bytes_of_units(part->units);
        memcpy(copy + bytes_of_units(units), part->bytes, bytes_of_units(part->units));
        moves[index] = (reference_move){part->reference, REFERENCE_IN_STACK + units, part->units};
        units += part->units;
    }
    return relocate_record(record, kernel, &(relocation){moves, STACK_PART_COUNT});
}

bool record_batch_push(record_batch *self, const compiled_kernel *kernel, const departure *item,
                       const relocation *to_client) {
    const deopt_site *site = &kernel->sites[item->record->site];
    const stack_part *parts = item->stack.parts;
    size_t stack_bytes = bytes_of_units(parts[STACK_OBJECTS].units + parts[STACK_FRAMES].units);
    wire_record *record = push(self, kernel, item->record->site, item->work_item, 1, stack_bytes);
    for (uint32_t value = 0; value < site->value_count; value++) {
        record->values[value] = deopt_record_value(site, item->record, value, item->lane);
    }
    return (!site->has_stack || attach_stack(record, kernel, &item->stack)) &&
           (!to_client || relocate_record(record, kernel, to_client));
}

static const deopt_record *raw_after(const deopt_record *record, const compiled_kernel *kernel) {
    assert(record->site < kernel->site_count);
    size_t size = kernel->sites[record->site].record_bytes;
    return (const deopt_record *)((const uint8_t *)record + size);
}

static bool push_lane(record_batch *self, const compiled_kernel *kernel, const raw_records *raw,
                      const deopt_record *record, int64_t x) {
    departure item = {.work_item = raw->row_start + (uint64_t)x,
                      .record = record,
                      .lane = (uint32_t)(x - record->first_x)};
    const deopt_site *site = &kernel->sites[record->site];
    if (!item_stack_find(&item.stack, raw->stacks, site, record, item.lane, raw->y)) {
        return false;
    }
    for (size_t index = 0; site->has_stack && index < STACK_PART_COUNT; index++) {
        stack_part *part = &item.stack.parts[index];
        part->bytes = raw->heap + bytes_of_units(part->reference);
    }
    return record_batch_push(self, kernel, &item, NULL);
}

bool record_batch_append(record_batch *self, const compiled_kernel *kernel,
                         const raw_records *raw) {
    const deopt_record *first = (const deopt_record *)raw->bytes;
    const deopt_record *end = (const deopt_record *)(raw->bytes + raw->size);
    int64_t lowest = INT64_MAX;
    int64_t highest = -1;
    for (const deopt_record *record = first; record < end; record = raw_after(record, kernel)) {
        if (record->lanes) {
            int64_t low = (int64_t)record->first_x + __builtin_ctzll(record->lanes);
            int64_t high = (int64_t)record->first_x + 63 - __builtin_clzll(record->lanes);
            lowest = low < lowest ? low : lowest;
            highest = high > highest ? high : highest;
        }
    }
    if (highest < lowest) {
        return true;
    }

    /* A work item deoptimizes at most once, so a table from item to record sorts them. */
    const deopt_record **record_of = allocate((size_t)(highest - lowest + 1), sizeof(void *));
    for (const deopt_record *record = first; record < end; record = raw_after(record, kernel)) {
        for (uint64_t lanes = record->lanes; lanes; lanes &= lanes - 1) {
            int64_t x = (int64_t)record->first_x + __builtin_ctzll(lanes);
            assert(!record_of[x - lowest]);
            record_of[x - lowest] = record;
        }
    }
    bool is_sound = true;
    for (int64_t x = lowest; x <= highest && is_sound; x++) {
        const deopt_record *record = record_of[x - lowest];
        is_sound = !record || push_lane(self, kernel, raw, record, x);
    }
    free(record_of);
    return is_sound;
}

void record_list_init(record_list *self, const compiled_kernel *kernel, record_budget *budget) {
    *self = (record_list){.kernel = kernel, .budget = budget, .lock = PTHREAD_MUTEX_INITIALIZER};
    /* The other half of the limit is for the items that are under way by then. */
    self->full_bytes = MIN(budget->share ? budget->share : DEFAULT_RECORD_BYTES, budget->limit / 2);
}

bool record_list_is_full(const record_list *self, const record_batch *pending) {
    uint64_t added = atomic_load_explicit(&self->added_bytes, memory_order_relaxed);
    return added + pending->size > self->full_bytes &&
           self->kernel->sites[self->kernel->site_count - 1].reason == DEOPT_RECORDS_FULL;
}

void record_batch_skip(record_batch *self, const compiled_kernel *kernel, uint64_t first_item,
                       uint64_t end_item) {
    for (uint64_t item = first_item; item < end_item; item += INT32_MAX) {
        push(self, kernel, kernel->site_count - 1, item, MIN(end_item - item, INT32_MAX), 0);
    }
}

static uint64_t cost_of(const record_batch *batch) {
    return sizeof *batch + batch->size;
}

static void discard(record_list *self, record_batch *batch) {
    atomic_fetch_sub(&self->budget->used, cost_of(batch));
    free(batch->bytes);
}

void record_list_release(record_list *self) {
    for (size_t index = self->read_batch; index < self->batch_count; index++) {
        discard(self, &self->batches[index]);
    }
    free(self->batches);
    pthread_mutex_destroy(&self->lock);
}

bool record_list_add(record_list *self, record_batch *batch, rpc_error *error) {
    if (batch->size == 0) {
        return true;
    }
    record_batch taken = *batch;
    *batch = (record_batch){0};
    uint64_t used = atomic_fetch_add(&self->budget->used, cost_of(&taken)) + cost_of(&taken);
    if (used > self->budget->limit) {
        discard(self, &taken);
        return rpc_fail(error, RPC_LIMIT_EXCEEDED,
                        "the deopt records need more than the limit of %s",
                        setting_cite(SETTING_memory_per_client, self->budget->limit).text);
    }
    atomic_fetch_add(&self->added_bytes, taken.size);
    taken.bytes = reallocate(taken.bytes, taken.size);
    taken.capacity = taken.size;

    pthread_mutex_lock(&self->lock);
    if (self->batch_count == self->batch_capacity) {
        self->batch_capacity = 2 * self->batch_capacity + 16;
        self->batches = reallocate(self->batches, self->batch_capacity * sizeof taken);
    }
    self->batches[self->batch_count++] = taken;
    self->item_count += taken.item_count;
    pthread_mutex_unlock(&self->lock);
    return true;
}

static int compare_batches(const void *left, const void *right) {
    uint64_t left_item = record_at(left, 0)->work_item;
    uint64_t right_item = record_at(right, 0)->work_item;
    return (left_item > right_item) - (left_item < right_item);
}

void record_list_sort(record_list *self) {
    if (self->batch_count > 1) {
        qsort(self->batches, self->batch_count, sizeof *self->batches, compare_batches);
    }
}

typedef void record_visitor(wire_record *record, const compiled_kernel *kernel, void *context);

static void visit_records(const record_list *self, record_visitor *visit, void *context) {
    for (size_t index = self->read_batch; index < self->batch_count; index++) {
        const record_batch *batch = &self->batches[index];
        for (size_t offset = 0; offset < batch->size;) {
            wire_record *record = record_at(batch, offset);
            const deopt_site *site = &self->kernel->sites[record->site];
            visit(record, self->kernel, context);
            offset += wire_size(site, stack_size(record, site));
        }
    }
}

static void note_site(wire_record *record, const compiled_kernel *kernel, void *counts) {
    (void)kernel;
    ((uint64_t *)counts)[record->site] += record->count;
}

void record_list_count_sites(const record_list *self, uint64_t *counts) {
    visit_records(self, note_site, counts);
}

/* Its stack was checked when it was pushed. */
static void relocate_sound_record(wire_record *record, const compiled_kernel *kernel, void *moves) {
    relocate_record(record, kernel, moves);
}

void record_list_relocate(record_list *self, const relocation *moves) {
    visit_records(self, relocate_sound_record, (void *)moves);
}

bool record_list_has_more(const record_list *self) {
    return self->read_batch < self->batch_count;
}

record_batch record_list_read(record_list *self, size_t page_bytes) {
    record_batch page = {0};
    while (record_list_has_more(self) && page.size < page_bytes) {
        record_batch *batch = &self->batches[self->read_batch];
        wire_record *record = record_at(batch, self->read_offset);
        const deopt_site *site = &self->kernel->sites[record->site];
        size_t stack_bytes = stack_size(record, site);
        /* Pushing again joins the stretches that the ends of batches had cut. */
        wire_record *copy =
            push(&page, self->kernel, record->site, record->work_item, record->count, stack_bytes);
        memcpy(copy->values, record->values, wire_size(site, stack_bytes) - sizeof *record);

        self->read_offset += wire_size(site, stack_bytes);
        if (self->read_offset == batch->size) {
            discard(self, batch);
            self->read_batch++;
            self->read_offset = 0;
        }
    }
    return page;
}
