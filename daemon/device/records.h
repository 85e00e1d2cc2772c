/* Turns the deopt records that generated code writes, one for a group of lanes, into the
 * protocol's: one for a work item or a stretch of them, in rising order.
 *
 * Each thread of a run fills a batch from a range of work items that is its alone, and hands the
 * batch to the run's list. A batch is sorted by direct placement and only whole batches are ever
 * compared, so the cost is linear in the number of work items. The list owns the batches that it
 * has been given, and frees each as it is read. */
#pragma once

#include "daemon/device/objects.h"
#include "daemon/device/stacks.h"
#include "protocol/error.h"

#include <pthread.h>
#include <stdatomic.h>

/* If its site has_stack, the stack's two parts follow, and the last two values are their sizes. */
typedef struct wire_record {
    uint64_t work_item;
    uint32_t count;
    uint32_t site;
    uint64_t values[];
} wire_record;

/* A zeroed batch is empty. */
typedef struct record_batch {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    size_t last; /* where the last record starts */
    uint64_t item_count;
} record_batch;

/* The memory that all the lists of one client may hold between them. */
typedef struct record_budget {
    uint64_t limit;
    uint64_t share; /* at which one list is full, or zero for DEFAULT_RECORD_BYTES */
    atomic_uint_fast64_t used;
} record_budget;

typedef struct record_list {
    const compiled_kernel *kernel; /* must outlive the list */
    record_budget *budget;
    uint64_t item_count;
    uint64_t full_bytes;
    atomic_uint_fast64_t added_bytes;

    pthread_mutex_t lock; /* for adding */
    record_batch *batches;
    size_t batch_count;
    size_t batch_capacity;

    size_t read_batch;
    size_t read_offset;
} record_list;

/* A work item that has left the device, as generated code recorded it. */
typedef struct departure {
    uint64_t work_item;
    const deopt_record *record;
    uint32_t lane;
    item_stack stack;
} departure;

/* What one row's work items wrote, in memory that the host shares with them. */
typedef struct raw_records {
    const uint8_t *bytes; /* deopt_records, in any order */
    size_t size;
    uint32_t y;
    uint64_t row_start; /* the row's first work item */
    const uint8_t *heap;
    stack_plan stacks;
} raw_records;

/* The work items must come after those already in the batch. Both return false if a stack makes no
 * sense, and the batch is then fit only to be freed. `to_client` may be NULL. */
bool record_batch_append(record_batch *self, const compiled_kernel *kernel, const raw_records *raw);
bool record_batch_push(record_batch *self, const compiled_kernel *kernel, const departure *item,
                       const relocation *to_client);

void record_list_init(record_list *self, const compiled_kernel *kernel, record_budget *budget);
void record_list_release(record_list *self);

/* Leaves the batch empty. Fails if the budget is spent. Any thread may call it. */
bool record_list_add(record_list *self, record_batch *batch, rpc_error *error);

/* Whether a device should start no more work items, given the list and a batch that is yet to join
 * it. It gives the rest to record_batch_skip, which takes next to no room. So any number of items
 * may deoptimize, however large their records. Any thread may call it. */
bool record_list_is_full(const record_list *self, const record_batch *pending);
void record_batch_skip(record_batch *self, const compiled_kernel *kernel, uint64_t first_item,
                       uint64_t end_item);

/* The rest is for when the last batch is in. Sorting comes before reading. */
void record_list_sort(record_list *self);

/* Adds to `counts[site]` the work items that left at each site. */
void record_list_count_sites(const record_list *self, uint64_t *counts);

/* Relocates the references among the values and on the stacks. */
void record_list_relocate(record_list *self, const relocation *moves);

/* Takes the next records: whole ones, until they reach `page_bytes`. The caller frees `bytes`. */
record_batch record_list_read(record_list *self, size_t page_bytes);
bool record_list_has_more(const record_list *self);
