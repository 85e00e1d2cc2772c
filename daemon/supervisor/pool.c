#include "daemon/supervisor/pool.h"

#include "daemon/supervisor/listener.h"
#include "daemon/supervisor/process.h"
#include "daemon/supervisor/shared_files.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <err.h>
#include <inttypes.h>
#include <unistd.h>

typedef struct worker {
    worker_process process;
    LIST_ENTRY(worker) link;
    worker_pool *pool;

    /* The supervisor keeps the client's socket open, unread, for as long as the worker lives. So a
     * client meets end of file only when the reason is on record and its files are gone. */
    rpc_connection *connection;
    uint64_t client;
    struct ucred peer;
    shared_files files;
} worker;

static void remember_ending(worker_pool *self, const worker *ended, const char *reason) {
    worker_ending *ending = &self->endings[self->ending_count++ % REMEMBERED_ENDINGS];
    free(ending->reason);
    *ending = (worker_ending){ended->client, ended->peer.uid, copy_string(reason)};
}

/* Another user's client gets the same answer as one that never was. */
static void recall_ending(const worker *asker, uint64_t client, channel_message *answer) {
    for (size_t index = 0; index < REMEMBERED_ENDINGS; index++) {
        const worker_ending *ending = &asker->pool->endings[index];
        if (ending->reason && ending->client == client && ending->user == asker->peer.uid) {
            snprintf(answer->reason, sizeof answer->reason, "%s", ending->reason);
            return;
        }
    }
    rpc_fail(&answer->error, RPC_UNKNOWN_CLIENT,
             "no client of yours with the number %" PRIu64 " is known to have ended", client);
}

static void on_message(worker_process *process, channel_message *message) {
    worker *self = CONTAINER_OF(process, worker, process);
    channel_message answer = {.kind = CHANNEL_ANSWER};
    int file = -1;
    switch (message->kind) {
    case CHANNEL_CREATE_FILE:
        file = shared_files_create(&self->files, message->number, self->peer.uid, answer.path,
                                   &answer.error);
        break;
    case CHANNEL_UNLINK_FILE:
        shared_files_unlink(&self->files, message->number);
        break;
    case CHANNEL_EXIT_REASON:
        recall_ending(self, message->number, &answer);
        break;
    case CHANNEL_CANCELLATION:
        process_watch_cancellation(&self->process, message->number);
        return;
    default:
        process_kill(&self->process, "it sent the supervisor a bad message");
        return;
    }
    process_send(&self->process, &answer, file);
    if (file >= 0) {
        close(file);
    }
}

static void end_client(worker *self, const char *reason) {
    worker_pool *pool = self->pool;
    for (counter which = 0; which < COUNTER_COUNT; which++) {
        counters_add(&pool->ended_totals, which, counters_get(self->process.counters, which));
    }
    shared_files_unlink_all(&self->files);
    remember_ending(pool, self, reason);
    pool->client_count--;
    connection_close(self->connection);
}

static void on_exit_of(worker_process *process, const char *reason, bool is_failure) {
    worker *self = CONTAINER_OF(process, worker, process);
    worker_pool *pool = self->pool;
    LIST_REMOVE(self, link);
    if (pool->spare == self) {
        pool->spare = NULL;
    }
    if (self->connection) {
        end_client(self, reason);
    }
    if (pool->is_stopping) {
        return;
    }
    if (is_failure && self->connection) {
        pool->failed_workers++;
        warnx("client %" PRIu64 " (user %u, process %d): %s", self->client, self->peer.uid,
              self->peer.pid, reason);
    } else if (is_failure) {
        warnx("before it had a client, %s", reason);
    }
}

static void on_closed(worker_process *process) {
    free(CONTAINER_OF(process, worker, process));
}

static worker *start_worker(worker_pool *self, rpc_error *error) {
    worker *started = allocate(1, sizeof *started);
    started->pool = self;
    started->process.on_message = on_message;
    started->process.on_exit = on_exit_of;
    started->process.on_closed = on_closed;
    if (!process_start(&started->process, self->loop, error)) {
        return NULL;
    }
    LIST_INSERT_HEAD(&self->workers, started, link);
    return started;
}

bool pool_start(worker_pool *self, uv_loop_t *loop, compile_options options,
                const device_list *devices, rpc_error *error) {
    *self = (worker_pool){.loop = loop, .options = options, .devices = devices};
    self->spare = start_worker(self, error);
    return self->spare != NULL;
}

static bool assign(worker *self, rpc_connection *connection, struct ucred peer) {
    worker_pool *pool = self->pool;
    channel_message orders = {.kind = CHANNEL_SERVE,
                              .assignment = {pool->last_client + 1, pool->options, *pool->devices}};
    int client_socket = -1;
    uv_fileno((uv_handle_t *)&connection->pipe, &client_socket);
    if (!process_send(&self->process, &orders, client_socket)) {
        return false;
    }
    self->connection = connection;
    self->client = ++pool->last_client;
    self->peer = peer;
    pool->client_count++;
    return true;
}

static bool hand_over(worker_pool *self, rpc_connection *connection, struct ucred peer,
                      rpc_error *error) {
    if (self->client_count == MAX_CLIENTS) {
        return rpc_fail(error, RPC_LIMIT_EXCEEDED, "the daemon has reached its limit of %d clients",
                        MAX_CLIENTS);
    }
    worker *spare = self->spare;
    self->spare = NULL;
    if (spare && assign(spare, connection, peer)) {
        return true;
    }
    worker *fresh = start_worker(self, error);
    return (fresh && assign(fresh, connection, peer)) ||
           rpc_fail(error, RPC_SYSTEM, "cannot hand the connection to a worker");
}

void pool_accept(worker_pool *self, uv_stream_t *listener) {
    rpc_connection *connection = allocate(1, sizeof *connection);
    struct ucred peer;
    rpc_error error = {0};
    if (!listener_accept(listener, connection, &peer)) {
        connection_close(connection);
    } else if (hand_over(self, connection, peer, &error)) {
        self->spare = start_worker(self, &error);
    } else {
        rpc_connection_refuse(connection, &error);
    }
    if (error.code) {
        warnx("%s", error.message);
    }
}

uint64_t pool_total(const worker_pool *self, counter which) {
    uint64_t total = counters_get(&self->ended_totals, which);
    for (worker *each = LIST_FIRST(&self->workers); each; each = LIST_NEXT(each, link)) {
        total += counters_get(each->process.counters, which);
    }
    return total;
}

void pool_kill_all(worker_pool *self) {
    self->is_stopping = true;
    for (worker *each = LIST_FIRST(&self->workers); each; each = LIST_NEXT(each, link)) {
        process_kill(&each->process, "the daemon is stopping");
    }
}
