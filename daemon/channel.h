/* All that passes between the supervisor and a worker.
 *
 * Both are the same program, so a message is a plain structure, sent as one packet and perhaps
 * with a descriptor. The supervisor never waits for a worker, and trusts nothing that one sends
 * once it has met a client. A worker may wait for the supervisor, which answers at once. */
#pragma once

#include "daemon/device/device.h"
#include "daemon/ledger.h"
#include "protocol/compile_options.h"

/* What a worker is started with. */
#define WORKER_OPTION "worker"
enum {
    CHANNEL_DESCRIPTOR = 3,
    LEDGER_DESCRIPTOR = 4,
    ORDERS_DESCRIPTOR = 5
};

/* The channel would mix these up with its answers, so each is a byte in a pipe. */
typedef enum worker_order {
    ORDER_CANCEL,    /* the client's runs */
    ORDER_LEAVE,     /* once the client is between calls */
    ORDER_LEAVE_NOW, /* and cancel its runs to that end */
} worker_order;

/* A worker's exit status. */
enum {
    WORKER_FINISHED = 0,
    WORKER_FAILED = 1,
    WORKER_REFUSED_CLIENT = 3,
    WORKER_LEFT_CLIENT = 4
};

enum {
    SHARED_PATH_BYTES = 64,
    CANCEL_GRACE_MS = 3000 /* for work that is told to stop */
};

enum {
    MAX_ENTRY_BYTES = 32 << 20
};

/* Of an entry in the code cache on disk. It means nothing to the supervisor. */
typedef struct entry_name {
    uint8_t bytes[32];
} entry_name;

typedef enum channel_kind {
    /* From the supervisor: one of these four, and after that only answers. */
    CHANNEL_PROBE,     /* `number` is a driver's index; answered with `devices` */
    CHANNEL_SELF_TEST, /* `device`; answered */
    CHANNEL_LIST,      /* `recipe`, and the ledger that has it; answered with `listings` */
    CHANNEL_SERVE,     /* `assignment`, and the client's socket */
    CHANNEL_ANSWER,

    /* From a worker. */
    CHANNEL_CREATE_FILE,  /* `number` is a segment; answered with `path` and the empty file */
    CHANNEL_UNLINK_FILE,  /* `number` is a segment; answered */
    CHANNEL_EXIT_REASON,  /* `number` is a client; answered with `reason` */
    CHANNEL_CANCELLATION, /* `number` is the uv_hrtime of the oldest that is pending, or zero */
    CHANNEL_LAST_WORDS,   /* `reason` says why it is about to end, after "the worker" */

    /* From a worker, and answered with no descriptor if the cache on disk cannot serve it. */
    CHANNEL_FIND_ENTRY,  /* `entry`; answered with a socket, on which its file may then come */
    CHANNEL_DRAFT_ENTRY, /* `number` is a size; answered with a file of that size, to fill */
    CHANNEL_STORE_ENTRY, /* `entry` names the latest draft; answered */
} channel_kind;

/* From the settings, so each may be UNLIMITED. */
typedef struct client_limits {
    uint64_t memory_bytes;
    uint64_t message_bytes;
    uint64_t compile_us;
    uint64_t kernel_us;
} client_limits;

/* In the ledger of the worker that made them. */
typedef struct kernel_listings {
    ledger_span ir;
    ledger_span assembly;
} kernel_listings;

typedef struct assignment {
    uint64_t client;
    compile_options options;
    client_limits limits;
    device_list devices;
} assignment;

typedef struct channel_message {
    channel_kind kind;
    uint64_t number;
    rpc_error error; /* of an answer */
    union {
        device_list devices;
        device_info device;
        assignment assignment;
        ledger_span recipe;
        kernel_listings listings;
        entry_name entry;
        char path[SHARED_PATH_BYTES];
        char reason[256];
    };
} channel_message;

/* `descriptor` may be -1, and stays the caller's. */
bool channel_send(int channel, const channel_message *message, int descriptor);

/* The caller owns the descriptor that came, which is -1 if none did. With NULL, any is discarded.
 * On failure errno is EAGAIN if nothing has come yet. */
bool channel_receive(int channel, channel_message *message, int *descriptor);
