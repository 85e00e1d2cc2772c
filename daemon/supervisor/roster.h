/* The daemon's clients: those that are connected, and what is remembered of those that were. */
#pragma once

#include "daemon/ledger.h"

#include <sys/queue.h>
#include <sys/socket.h>

enum {
    REMEMBERED_ENDINGS = 1024,
    /* Of past clients that had kernels, for gpuctl. */
    REMEMBERED_LEDGERS = 64,
    REMEMBERED_LEDGER_BYTES = 128 << 20
};

typedef struct client {
    TAILQ_ENTRY(client) link;
    uint64_t number;
    struct ucred peer;
    uint64_t connected_at;
    ledger_file ledger;
    uint64_t ledger_bytes; /* in use when it ended */
    struct worker *worker; /* NULL once it has ended */
    pid_t worker_process;
} client;

typedef struct client_ending {
    uint64_t client;
    uid_t user;
    char *reason;
} client_ending;

typedef struct roster {
    TAILQ_HEAD(, client) clients; /* by rising number */
    uint32_t connected_count;
    uint64_t last_number;
    counters ended_totals;
    uint64_t ending_count;
    client_ending endings[REMEMBERED_ENDINGS]; /* a ring */
} roster;

void roster_init(roster *self);

/* Copies `joining`, gives it the next number, and takes its ledger. */
client *roster_add(roster *self, client joining);

/* The client may be freed at once. */
void roster_end(roster *self, client *ended, const char *reason);

/* Why that client ended. NULL if it is not remembered, or was another user's. */
const char *roster_ending(const roster *self, uint64_t number, uid_t user);

/* NULL if it is neither connected nor has a ledger. */
const client *roster_find(const roster *self, uint64_t number);

uint32_t roster_count_of_user(const roster *self, uid_t user);

/* Over all clients, past and present. */
uint64_t roster_total(const roster *self, counter which);
