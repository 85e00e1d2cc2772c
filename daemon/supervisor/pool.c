#include "daemon/supervisor/pool.h"

#include "daemon/log.h"
#include "daemon/supervisor/admission.h"
#include "daemon/supervisor/listener.h"
#include "daemon/supervisor/process.h"
#include "daemon/supervisor/shared_files.h"
#include "protocol/memory.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct worker {
    worker_process process;
    LIST_ENTRY(worker) link;
    worker_pool *pool;

    /* The supervisor keeps the client's socket open, unread, for as long as the worker lives. So a
     * client meets end of file only when the reason is on record and its files are gone. */
    rpc_connection *connection;
    client *client; /* NULL for the spare */
    shared_files files;
    bool is_leaving;
    cache_visitor visitor;
} worker;

static void log_client(log_level level, const client *about, const char *event) {
    log_say(level, "client %" PRIu64 " (user %u, group %u, process %d): %s", about->number,
            about->peer.uid, about->peer.gid, about->peer.pid, event);
}

/* Another user's client gets the same answer as one that never was. */
static void recall_ending(const worker *asker, uint64_t number, channel_message *answer) {
    const char *reason = roster_ending(&asker->pool->roster, number, asker->client->peer.uid);
    if (reason) {
        snprintf(answer->reason, sizeof answer->reason, "%s", reason);
    } else {
        rpc_fail(&answer->error, RPC_UNKNOWN_CLIENT,
                 "no client of yours with the number %" PRIu64 " is known to have ended", number);
    }
}

static void on_message(worker_process *process, channel_message *message) {
    worker *self = CONTAINER_OF(process, worker, process);
    channel_message answer = {.kind = CHANNEL_ANSWER};
    int file = -1;
    switch (self->client ? message->kind : CHANNEL_ANSWER) {
    case CHANNEL_CREATE_FILE:
        file = shared_files_create(&self->files, message->number, self->client->peer.uid,
                                   answer.path, &answer.error);
        break;
    case CHANNEL_UNLINK_FILE:
        shared_files_unlink(&self->files, message->number);
        break;
    case CHANNEL_EXIT_REASON:
        recall_ending(self, message->number, &answer);
        break;
    case CHANNEL_FIND_ENTRY:
    case CHANNEL_DRAFT_ENTRY:
    case CHANNEL_STORE_ENTRY:
        file =
            disk_cache_serve(&self->pool->cache, &self->visitor, self->client->peer.uid, message);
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

static void report_if_drained(worker_pool *self) {
    if (self->is_draining && self->roster.connected_count == 0) {
        uv_timer_stop(&self->drain_timer);
        self->on_drained(self);
    }
}

static void on_exit_of(worker_process *process, const char *reason, bool is_failure) {
    worker *self = CONTAINER_OF(process, worker, process);
    worker_pool *pool = self->pool;
    is_failure &= !pool->is_stopping;
    LIST_REMOVE(self, link);
    if (pool->spare == self) {
        pool->spare = NULL;
    }
    if (self->client) {
        pool->failed_workers += is_failure;
        log_client(is_failure ? LEVEL_WARNING : LEVEL_INFO, self->client, reason);
        shared_files_unlink_all(&self->files);
        cache_visitor_leave(&self->visitor);
        roster_end(&pool->roster, self->client, reason);
        connection_close(self->connection);
        report_if_drained(pool);
    } else if (is_failure) {
        log_say(LEVEL_WARNING, "before it had a client, %s", reason);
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

bool pool_start(worker_pool *self, uv_loop_t *loop, const settings *allowed,
                const device_list *devices, rpc_error *error) {
    *self = (worker_pool){.loop = loop, .settings = allowed, .devices = devices};
    roster_init(&self->roster);
    disk_cache_open(&self->cache, loop, *allowed->cache_folder ? allowed->cache_folder : NULL,
                    allowed->cache_size);
    uv_timer_init(loop, &self->drain_timer);
    self->spare = start_worker(self, error);
    return self->spare != NULL;
}

static int descriptor_of(rpc_connection *connection) {
    int descriptor = -1;
    uv_fileno((uv_handle_t *)&connection->pipe, &descriptor);
    return descriptor;
}

static assignment next_assignment(const worker_pool *self) {
    const settings *allowed = self->settings;
    bool is_capped = allowed->max_registers != UNLIMITED;
    return (assignment){
        .client = self->roster.last_number + 1,
        .options = {is_capped ? register_cap(allowed->max_registers) : 0, allowed->check},
        .limits = {.memory_bytes = allowed->memory_per_client,
                   .message_bytes = allowed->message_size,
                   .compile_us = allowed->compile_time,
                   .kernel_us = allowed->kernel_time},
        .devices = *self->devices};
}

static bool assign(worker *self, rpc_connection *connection, struct ucred peer) {
    channel_message orders = {.kind = CHANNEL_SERVE, .assignment = next_assignment(self->pool)};
    if (!process_send(&self->process, &orders, descriptor_of(connection))) {
        return false;
    }
    self->connection = connection;
    self->client =
        roster_add(&self->pool->roster, (client){.peer = peer,
                                                 .connected_at = uv_hrtime(),
                                                 .ledger = self->process.ledger,
                                                 .worker = self,
                                                 .worker_process = self->process.handle.pid});
    self->process.ledger = (ledger_file){0};
    log_client(LEVEL_INFO, self->client, "connected");
    return true;
}

static bool has_room(const worker_pool *self, uid_t user, rpc_error *error) {
    const settings *allowed = self->settings;
    if (self->is_draining) {
        return rpc_fail(error, RPC_DRAINING, "the daemon is draining, and takes no new clients");
    }
    if (self->roster.connected_count >= allowed->clients) {
        return rpc_fail(error, RPC_LIMIT_EXCEEDED, "the daemon's clients are at the limit of %s",
                        setting_cite(SETTING_clients, allowed->clients).text);
    }
    return roster_count_of_user(&self->roster, user) < allowed->clients_per_user ||
           rpc_fail(error, RPC_LIMIT_EXCEEDED, "this user's clients are at the limit of %s",
                    setting_cite(SETTING_clients_per_user, allowed->clients_per_user).text);
}

static bool hand_over(worker_pool *self, rpc_connection *connection, struct ucred peer,
                      rpc_error *error) {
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
    } else if (!admission_check(self->settings, descriptor_of(connection), &peer, &error) ||
               !has_room(self, peer.uid, &error) || !hand_over(self, connection, peer, &error)) {
        self->refused_clients++;
        log_say(error.code == RPC_DRAINING ? LEVEL_DEBUG : LEVEL_WARNING,
                "refused user %u, group %u, process %d: %s", peer.uid, peer.gid, peer.pid,
                error.message);
        rpc_connection_refuse(connection, &error);
    } else if (!(self->spare = start_worker(self, &error))) {
        log_say(LEVEL_ERROR, "%s", error.message);
    }
}

void pool_cancel_runs(const client *connected) {
    log_client(LEVEL_INFO, connected, "an operator cancels its runs");
    if (connected->ledger.pages->running > 0) {
        process_watch_cancellation(&connected->worker->process, uv_hrtime());
    }
    process_order(&connected->worker->process, ORDER_CANCEL);
}

void pool_disconnect(const client *connected) {
    process_kill(&connected->worker->process, "an operator asked for that");
}

static void on_grace_over(uv_timer_t *timer) {
    worker_pool *self = CONTAINER_OF(timer, worker_pool, drain_timer);
    for (worker *each = LIST_FIRST(&self->workers); each; each = LIST_NEXT(each, link)) {
        if (each->is_leaving) {
            process_kill(&each->process, "it would not leave when the daemon was drained");
        }
    }
}

static void on_drain_time_over(uv_timer_t *timer) {
    worker_pool *self = CONTAINER_OF(timer, worker_pool, drain_timer);
    for (worker *each = LIST_FIRST(&self->workers); each; each = LIST_NEXT(each, link)) {
        if (each->is_leaving) {
            log_client(LEVEL_WARNING, each->client, "it is still busy after limits.drain_time");
            process_order(&each->process, ORDER_LEAVE_NOW);
        }
    }
    uv_timer_start(timer, on_grace_over, CANCEL_GRACE_MS, 0);
}

void pool_drain(worker_pool *self) {
    if (!self->is_draining) {
        self->is_draining = true;
        log_say(LEVEL_INFO, "draining; clients left: %u", self->roster.connected_count);
        for (worker *each = LIST_FIRST(&self->workers); each; each = LIST_NEXT(each, link)) {
            each->is_leaving = each->client != NULL;
            if (each->is_leaving) {
                process_order(&each->process, ORDER_LEAVE);
            }
        }
        uv_timer_start(&self->drain_timer, on_drain_time_over, self->settings->drain_time / 1000,
                       0);
    }
    report_if_drained(self);
}

/* Those that were told to leave still do, since their clients may be waiting for that. */
void pool_resume(worker_pool *self) {
    log_say(LEVEL_INFO, "taking clients again");
    self->is_draining = false;
}

void pool_kill_all(worker_pool *self) {
    self->is_stopping = true;
    for (worker *each = LIST_FIRST(&self->workers); each; each = LIST_NEXT(each, link)) {
        process_kill(&each->process, "the daemon is stopping");
    }
}
