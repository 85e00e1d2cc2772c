#include "daemon/supervisor/process.h"

#include "protocol/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static void on_handle_closed(uv_handle_t *handle) {
    worker_process *self = handle->data;
    if (--self->open_handles > 0) {
        return;
    }
    if (self->channel >= 0) {
        close(self->channel);
    }
    if (self->orders >= 0) {
        close(self->orders);
    }
    ledger_file_close(&self->ledger);
    self->on_closed(self);
}

static void adopt_handle(worker_process *self, void *handle) {
    ((uv_handle_t *)handle)->data = self;
    self->open_handles++;
}

static void close_handles(worker_process *self) {
    uv_handle_t *handles[] = {(uv_handle_t *)&self->kill_timer, (uv_handle_t *)&self->channel_poll,
                              (uv_handle_t *)&self->handle};
    for (size_t index = 0; index < sizeof handles / sizeof *handles; index++) {
        if (handles[index]->data) {
            uv_close(handles[index], on_handle_closed);
        }
    }
}

/* Returns false if no message is waiting. */
static bool deliver_message(worker_process *self) {
    channel_message message;
    if (!channel_receive(self->channel, &message, NULL)) {
        if (errno != EAGAIN) {
            uv_poll_stop(&self->channel_poll);
        }
        return false;
    }
    message.error.message[sizeof message.error.message - 1] = '\0';
    if (message.kind == CHANNEL_LAST_WORDS) {
        rpc_fail(&self->last_words, RPC_SYSTEM, "%.*s", (int)sizeof message.reason, message.reason);
    } else {
        self->on_message(self, &message);
    }
    return true;
}

static void on_channel_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    deliver_message(poll->data);
}

static const char *likely_cause(int signal_number) {
    switch (signal_number) {
    case SIGKILL:
        return ", perhaps because the host ran out of memory";
    case SIGBUS:
        return ", perhaps because a segment's file was truncated";
    default:
        return "";
    }
}

static void on_process_exit(uv_process_t *handle, int64_t status, int signal_number) {
    worker_process *self = handle->data;
    while (deliver_message(self)) {
    }

    char reason[256];
    if (self->last_words.code) {
        snprintf(reason, sizeof reason, "the worker %.240s", self->last_words.message);
    } else if (signal_number == SIGKILL && self->kill_reason) {
        snprintf(reason, sizeof reason, "the worker was killed because %s", self->kill_reason);
    } else if (signal_number) {
        const char *name = sigabbrev_np(signal_number);
        snprintf(reason, sizeof reason, "the worker was killed by signal %d (SIG%s)%s",
                 signal_number, name ? name : "RT", likely_cause(signal_number));
    } else if (status == WORKER_FINISHED) {
        snprintf(reason, sizeof reason, "the worker ended because its client hung up");
    } else if (status == EXIT_OUT_OF_MEMORY) {
        snprintf(reason, sizeof reason, "the worker ran out of memory");
    } else if (status == WORKER_REFUSED_CLIENT) {
        snprintf(reason, sizeof reason, "the worker ended because its client sent a bad message");
    } else if (status == WORKER_LEFT_CLIENT) {
        snprintf(reason, sizeof reason, "the worker ended because the daemon was drained");
    } else {
        snprintf(reason, sizeof reason, "the worker failed with exit status %d", (int)status);
    }
    bool is_orderly = status == WORKER_FINISHED || status == WORKER_REFUSED_CLIENT ||
                      status == WORKER_LEFT_CLIENT;
    self->on_exit(self, reason, signal_number || !is_orderly);
    close_handles(self);
}

/* Returns a libuv status. */
static int spawn(worker_process *self, uv_loop_t *loop, int channel) {
    int orders[2];
    if (!ledger_file_create(&self->ledger) || pipe2(orders, O_CLOEXEC | O_NONBLOCK) < 0) {
        return uv_translate_sys_error(errno);
    }
    self->orders = orders[1];
    uv_stdio_container_t descriptors[] = {
        [STDIN_FILENO] = {UV_IGNORE, {0}},
        [STDOUT_FILENO] = {UV_IGNORE, {0}},
        [STDERR_FILENO] = {UV_INHERIT_FD, {.fd = STDERR_FILENO}},
        [CHANNEL_DESCRIPTOR] = {UV_INHERIT_FD, {.fd = channel}},
        [LEDGER_DESCRIPTOR] = {UV_INHERIT_FD, {.fd = self->ledger.descriptor}},
        [ORDERS_DESCRIPTOR] = {UV_INHERIT_FD, {.fd = orders[0]}},
    };
    /* This path gives the running build even after an upgrade has replaced the file. */
    uv_process_options_t options = {.file = "/proc/self/exe",
                                    .args = (char *[]){"gpujitd", "--" WORKER_OPTION, NULL},
                                    .stdio = descriptors,
                                    .stdio_count = sizeof descriptors / sizeof *descriptors,
                                    .exit_cb = on_process_exit};
    int result = uv_spawn(loop, &self->handle, &options);
    adopt_handle(self, &self->handle);
    close(orders[0]);
    return result;
}

/* Returns a libuv status. */
static int connect_and_spawn(worker_process *self, uv_loop_t *loop) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0) {
        return uv_translate_sys_error(errno);
    }
    self->channel = ends[0];
    int result = uv_poll_init(loop, &self->channel_poll, self->channel); /* sets O_NONBLOCK */
    if (result == 0) {
        adopt_handle(self, &self->channel_poll);
        uv_poll_start(&self->channel_poll, UV_READABLE, on_channel_readable);
        result = spawn(self, loop, ends[1]);
    }
    close(ends[1]);
    return result;
}

bool process_start(worker_process *self, uv_loop_t *loop, rpc_error *error) {
    self->channel = self->orders = -1;
    uv_timer_init(loop, &self->kill_timer);
    adopt_handle(self, &self->kill_timer);
    int result = connect_and_spawn(self, loop);
    if (result < 0) {
        close_handles(self);
        return rpc_fail(error, RPC_SYSTEM, "cannot start a worker: %s", uv_strerror(result));
    }
    return true;
}

bool process_send(worker_process *self, const channel_message *message, int descriptor) {
    if (channel_send(self->channel, message, descriptor)) {
        return true;
    }
    if (errno != EPIPE && errno != ECONNRESET) { /* in which case it is dead already */
        process_kill(self, "it stopped listening to the supervisor");
    }
    return false;
}

void process_order(worker_process *self, worker_order order) {
    if (write(self->orders, &(uint8_t){order}, 1) < 0 && errno == EAGAIN) {
        process_kill(self, "it stopped listening to the supervisor");
    }
}

/* Once the process is reaped, its number may be another's. */
void process_kill(worker_process *self, const char *reason) {
    if (!self->kill_reason && uv_is_active((uv_handle_t *)&self->handle)) {
        self->kill_reason = reason;
        uv_process_kill(&self->handle, SIGKILL);
    }
}

static void on_grace_over(uv_timer_t *timer) {
    process_kill(timer->data, "a kernel ignored its cancellation");
}

void process_watch_cancellation(worker_process *self, uint64_t since) {
    if (since == 0) {
        uv_timer_stop(&self->kill_timer);
        return;
    }
    uint64_t now = uv_hrtime();
    uint64_t elapsed_ms = (now - MIN(now, since)) / 1000000;
    uv_timer_start(&self->kill_timer, on_grace_over,
                   CANCEL_GRACE_MS - MIN(elapsed_ms, (uint64_t)CANCEL_GRACE_MS), 0);
}
