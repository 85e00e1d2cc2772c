/* Turns the deopt records that generated code writes, one for a group of lanes, into the
 * protocol's: one for a work item or a stretch of them, in rising order.
 *
 * Each thread of a run fills a batch from a range of work items that is its alone, and hands the
 * batch to the run's list. A batch is sorted by direct placement and only whole batches are ever
 * compared, so the cost is linear in the number of work items. The list owns the batches that it
 * has been given, and frees each as it is read. */
#pragma once

#include "compiler/compiler.h"
#include "protocol/error.h"

#include <pthread.h>
#include <stdatomic.h>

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
    atomic_uint_fast64_t used;
} record_budget;

typedef struct record_list {
    const compiled_kernel *kernel; /* must outlive the list */
    record_budget *budget;
    uint64_t item_count;

    pthread_mutex_t lock; /* for adding */
    record_batch *batches;
    size_t batch_count;
    size_t batch_capacity;

    size_t read_batch;
    size_t read_offset;
} record_list;

/* Appends the `size` bytes of deopt_records at `raw`, in any order, all of the row that starts at
 * work item `row_start`. Their items must come after those already in the batch. */
void record_batch_append(record_batch *self, const compiled_kernel *kernel, const uint8_t *raw,
                         size_t size, uint64_t row_start);

/* Appends one work item, which must come after those already in the batch. Returns the place for
 * its site's values, which is good until the next is appended. */
uint64_t *record_batch_push(record_batch *self, const compiled_kernel *kernel, uint32_t site,
                            uint64_t work_item);

void record_list_init(record_list *self, const compiled_kernel *kernel, record_budget *budget);
void record_list_release(record_list *self);

/* Leaves the batch empty. Fails if the budget is spent. Any thread may call it. */
bool record_list_add(record_list *self, record_batch *batch, rpc_error *error);

/* The rest is for when the last batch is in. Sorting comes before reading. */
void record_list_sort(record_list *self);

/* Sets `occurs[site]` for each site that has a record. */
void record_list_find_sites(const record_list *self, bool *occurs);

/* Moves each reference among the values that lies in [from, from + count) to its like in
 * [to, to + count). The two ranges must not overlap. */
void record_list_move_references(record_list *self, uint32_t from, uint32_t to, uint32_t count);

/* Takes the next records: whole ones, until they reach `page_bytes`. The caller frees `bytes`. */
record_batch record_list_read(record_list *self, size_t page_bytes);
bool record_list_has_more(const record_list *self);
