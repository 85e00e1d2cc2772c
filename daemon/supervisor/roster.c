#include "daemon/supervisor/roster.h"

#include "protocol/memory.h"

#include <stdlib.h>
#include <sys/stat.h>

void roster_init(roster *self) {
    *self = (roster){0};
    TAILQ_INIT(&self->clients);
}

client *roster_add(roster *self, client joining) {
    client *added = allocate(1, sizeof *added);
    *added = joining;
    added->number = ++self->last_number;
    TAILQ_INSERT_TAIL(&self->clients, added, link);
    self->connected_count++;
    return added;
}

static void forget(roster *self, client *past) {
    TAILQ_REMOVE(&self->clients, past, link);
    ledger_file_close(&past->ledger);
    free(past);
}

static void forget_oldest(roster *self) {
    uint32_t count = 0;
    uint64_t bytes = 0;
    for (const client *each = TAILQ_FIRST(&self->clients); each; each = TAILQ_NEXT(each, link)) {
        count += !each->worker;
        bytes += each->ledger_bytes;
    }
    client *next = TAILQ_FIRST(&self->clients);
    while (next && (count > REMEMBERED_LEDGERS || bytes > REMEMBERED_LEDGER_BYTES)) {
        client *each = next;
        next = TAILQ_NEXT(each, link);
        if (!each->worker) {
            count--;
            bytes -= each->ledger_bytes;
            forget(self, each);
        }
    }
}

void roster_end(roster *self, client *ended, const char *reason) {
    const ledger *pages = ended->ledger.pages;
    for (counter which = 0; which < COUNTER_COUNT; which++) {
        counters_add(&self->ended_totals, which, counters_get(&pages->counters, which));
    }
    client_ending *ending = &self->endings[self->ending_count++ % REMEMBERED_ENDINGS];
    free(ending->reason);
    *ending = (client_ending){ended->number, ended->peer.uid, copy_string(reason)};
    self->connected_count--;
    ended->worker = NULL;

    struct stat status;
    if (pages->last_kernel == 0 || fstat(ended->ledger.descriptor, &status) < 0) {
        forget(self, ended);
    } else {
        ended->ledger_bytes = (uint64_t)status.st_blocks * S_BLKSIZE;
        forget_oldest(self);
    }
}

const char *roster_ending(const roster *self, uint64_t number, uid_t user) {
    for (size_t index = 0; index < REMEMBERED_ENDINGS; index++) {
        const client_ending *ending = &self->endings[index];
        if (ending->reason && ending->client == number && ending->user == user) {
            return ending->reason;
        }
    }
    return NULL;
}

const client *roster_find(const roster *self, uint64_t number) {
    const client *each = TAILQ_FIRST(&self->clients);
    while (each && each->number != number) {
        each = TAILQ_NEXT(each, link);
    }
    return each;
}

uint32_t roster_count_of_user(const roster *self, uid_t user) {
    uint32_t count = 0;
    for (const client *each = TAILQ_FIRST(&self->clients); each; each = TAILQ_NEXT(each, link)) {
        count += each->worker && each->peer.uid == user;
    }
    return count;
}

uint64_t roster_total(const roster *self, counter which) {
    uint64_t total = counters_get(&self->ended_totals, which);
    for (const client *each = TAILQ_FIRST(&self->clients); each; each = TAILQ_NEXT(each, link)) {
        total += each->worker ? counters_get(&each->ledger.pages->counters, which) : 0;
    }
    return total;
}
