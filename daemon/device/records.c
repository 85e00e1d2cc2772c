#include "daemon/device/records.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static size_t wire_size(const deopt_site *site) {
    return sizeof(wire_record) + site->value_count * sizeof(uint64_t);
}

static wire_record *record_at(const record_batch *batch, size_t offset) {
    return (wire_record *)(batch->bytes + offset);
}

/* Adds `count` items from `work_item` on, lengthening the last record if that can stand for them.
 * Returns the record that holds them, whose values the caller fills in. */
static wire_record *push(record_batch *self, const compiled_kernel *kernel, uint32_t site,
                         uint64_t work_item, uint32_t count) {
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
    self->size += wire_size(&kernel->sites[site]);
    if (self->size > self->capacity) {
        self->capacity = 2 * self->size;
        self->bytes = reallocate(self->bytes, self->capacity);
    }
    wire_record *record = record_at(self, self->last);
    *record = (wire_record){.work_item = work_item, .count = count, .site = site};
    return record;
}

uint64_t *record_batch_push(record_batch *self, const compiled_kernel *kernel, uint32_t site,
                            uint64_t work_item) {
    return push(self, kernel, site, work_item, 1)->values;
}

static const deopt_record *raw_after(const deopt_record *record, const compiled_kernel *kernel) {
    assert(record->site < kernel->site_count);
    size_t size = kernel->sites[record->site].record_bytes;
    return (const deopt_record *)((const uint8_t *)record + size);
}

void record_batch_append(record_batch *self, const compiled_kernel *kernel, const uint8_t *raw,
                         size_t size, uint64_t row_start) {
    const deopt_record *first = (const deopt_record *)raw;
    const deopt_record *end = (const deopt_record *)(raw + size);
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
        return;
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
    for (int64_t x = lowest; x <= highest; x++) {
        const deopt_record *record = record_of[x - lowest];
        if (record) {
            const deopt_site *site = &kernel->sites[record->site];
            wire_record *wire = push(self, kernel, record->site, row_start + (uint64_t)x, 1);
            for (uint32_t value = 0; value < site->value_count; value++) {
                wire->values[value] =
                    deopt_record_value(site, record, value, (uint32_t)(x - record->first_x));
            }
        }
    }
    free(record_of);
}

void record_list_init(record_list *self, const compiled_kernel *kernel, record_budget *budget) {
    *self = (record_list){.kernel = kernel, .budget = budget, .lock = PTHREAD_MUTEX_INITIALIZER};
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
                        "the deopt records need more than the limit of %" PRIu64 " MiB",
                        self->budget->limit / MIB);
    }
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

static void visit_records(const record_list *self,
                          void (*visit)(wire_record *record, const deopt_site *site, void *context),
                          void *context) {
    for (size_t index = self->read_batch; index < self->batch_count; index++) {
        const record_batch *batch = &self->batches[index];
        for (size_t offset = 0; offset < batch->size;) {
            wire_record *record = record_at(batch, offset);
            const deopt_site *site = &self->kernel->sites[record->site];
            visit(record, site, context);
            offset += wire_size(site);
        }
    }
}

static void note_site(wire_record *record, const deopt_site *site, void *occurs) {
    (void)site;
    ((bool *)occurs)[record->site] = true;
}

void record_list_find_sites(const record_list *self, bool *occurs) {
    visit_records(self, note_site, occurs);
}

typedef struct reference_move {
    uint32_t from;
    uint32_t to;
    uint32_t count;
} reference_move;

/* A value that several slots name is moved once, because that takes it out of the range. */
static void move_references(wire_record *record, const deopt_site *site, void *context) {
    const reference_move *move = context;
    for (uint32_t depth = 0; depth < site->frame_count; depth++) {
        const deopt_frame *frame = &site->frames[depth];
        for (uint32_t word = 0; word < frame->local_count + frame->stack_count; word++) {
            const deopt_slot *slot = &frame->slots[word];
            if (slot->source == DEOPT_SOURCE_RECORD && slot->type == 'L') {
                uint64_t *value = &record->values[slot->payload];
                uint32_t distance = (uint32_t)*value - move->from;
                *value = distance < move->count ? move->to + distance : *value;
            }
        }
    }
}

void record_list_move_references(record_list *self, uint32_t from, uint32_t to, uint32_t count) {
    visit_records(self, move_references, &(reference_move){from, to, count});
}

bool record_list_has_more(const record_list *self) {
    return self->read_batch < self->batch_count;
}

record_batch record_list_read(record_list *self, size_t page_bytes) {
    record_batch page = {0};
    while (record_list_has_more(self) && page.size < page_bytes) {
        record_batch *batch = &self->batches[self->read_batch];
        const wire_record *record = record_at(batch, self->read_offset);
        const deopt_site *site = &self->kernel->sites[record->site];
        /* Pushing again joins the stretches that the ends of batches had cut. */
        wire_record *copy =
            push(&page, self->kernel, record->site, record->work_item, record->count);
        memcpy(copy->values, record->values, site->value_count * sizeof(uint64_t));

        self->read_offset += wire_size(site);
        if (self->read_offset == batch->size) {
            discard(self, batch);
            self->read_batch++;
            self->read_offset = 0;
        }
    }
    return page;
}
