/* The kernels and deopt sites in the clients' ledgers, as the control socket reports them. A kernel
 * is named by its client's number and its own, as in "7.2". */
#pragma once

#include "daemon/channel.h"
#include "daemon/supervisor/roster.h"
#include "protocol/writer.h"

enum {
    MAX_RANKED_ROWS = 4096, /* so that the result fits in a message */
    LISTING_PATIENCE_SECONDS = 30
};

typedef struct ranking_query {
    uint64_t client; /* zero for all */
    uint32_t limit;
} ranking_query;

/* Writes one map. Kernels come by their run time, and sites by their deopts, highest first. */
typedef void ranking_report(rpc_writer *result, const roster *clients, ranking_query query);
ranking_report catalogue_write_kernels;
ranking_report catalogue_write_deopts;

/* Good even after its client has been forgotten. */
typedef struct kernel_copy {
    uint64_t client;
    uid_t user;
    bool is_connected;
    char device[LEDGER_DEVICE_BYTES];
    ledger_kernel entry;
} kernel_copy;

/* Returns the kernel's client, or NULL. */
const client *catalogue_find(const roster *clients, const char *name, kernel_copy *found,
                             rpc_error *error);

/* Writes one map, given the answer to a CHANNEL_LIST and the ledger of the worker that gave it. */
void catalogue_write_listings(rpc_writer *result, const kernel_copy *kernel,
                              const channel_message *listed, const ledger *pages);
