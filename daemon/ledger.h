/* What gpuctl shows of one client. Its worker keeps the ledger in memory that the supervisor has
 * mapped too. So keeping it costs a call no message and no system call, and it can be read while
 * the worker is stuck, and after it has ended.
 *
 * The worker writes on its loop. The supervisor believes nothing that it reads: it copies an entry,
 * which may be torn, and then bounds and cleans the copy. Only pages that were written take memory.
 */
#pragma once

#include "compiler/compiler.h"
#include "daemon/counters.h"

enum {
    LEDGER_DEVICE_BYTES = 24,
    LEDGER_KERNELS = 1024,
    LEDGER_SITES = 512,
    LEDGER_STORE_BYTES = 32 << 20
};

#define KERNEL_FIGURES(X)                                                                          \
    X(calls)                                                                                       \
    X(work_items)                                                                                  \
    X(deopts)                                                                                      \
    X(run_us)                                                                                      \
    X(compile_us)                                                                                  \
    X(code_bytes)                                                                                  \
    X(vector_registers)                                                                            \
    X(scalar_registers)                                                                            \
    X(spills)                                                                                      \
    X(scratch_bytes)                                                                               \
    X(occupancy)

/* A part of the store. It has no bytes if there was no room. */
typedef struct ledger_span {
    uint32_t offset;
    uint32_t bytes;
} ledger_span;

/* Longer names are cut short. */
typedef struct ledger_place {
    char class_name[200];
    char method_name[100];
    uint32_t line;
} ledger_place;

typedef struct ledger_kernel {
    uint64_t number;
#define X(name) uint64_t name;
    KERNEL_FIGURES(X)
#undef X
    ledger_span recipe; /* see worker/recipe.h */
    ledger_place place;
    char descriptor[200];
} ledger_kernel;

typedef struct ledger_site {
    uint64_t deopts;
    uint64_t kernel; /* the latest to have had one */
    uint32_t reason;
    ledger_place place;
    char detail[160];
} ledger_site;

typedef struct ledger {
    counters counters;
    char device[LEDGER_DEVICE_BYTES];
    _Atomic uint64_t running;       /* runs in flight */
    _Atomic uint64_t running_since; /* the uv_hrtime at which the oldest of them began */
    _Atomic uint64_t memory_bytes;  /* in segments */

    _Atomic uint64_t last_kernel;
    _Atomic uint32_t site_count;
    uint32_t store_bytes;
    ledger_kernel kernels[LEDGER_KERNELS]; /* a ring: kernel 1 is the first */
    ledger_site sites[LEDGER_SITES];
    uint8_t store[LEDGER_STORE_BYTES]; /* only ever appended to */
} ledger;

/* The supervisor's hold on a ledger. With no `pages` it holds nothing. */
typedef struct ledger_file {
    const ledger *pages;
    int descriptor;
} ledger_file;

/* On failure errno holds the cause. */
bool ledger_file_create(ledger_file *self);
void ledger_file_close(ledger_file *self);

/* NULL on failure. It lasts until the process ends. */
ledger *ledger_map(int descriptor);

/* NULL if there is no such kernel, or a later one has taken its place. */
const ledger_kernel *ledger_find_kernel(const ledger *self, uint64_t number);

/* NULL if the span is empty or outside the store. */
const uint8_t *ledger_stored(const ledger *self, ledger_span span);

ledger_span ledger_store(ledger *self, const void *bytes, size_t size);

/* Kernels come by rising number. The caller fills in the entry's `compile_us` and `recipe`. */
ledger_kernel *ledger_add_kernel(ledger *self, uint64_t number, const compile_request *request,
                                 const compiled_kernel *kernel);

/* A run that failed has no work items. */
void ledger_add_run(ledger *self, uint64_t kernel, uint64_t work_items, uint64_t microseconds);

/* When the table is full, the site with the fewest deopts makes way. */
void ledger_add_deopts(ledger *self, uint64_t kernel, const deopt_site *site, uint64_t count);
