#include "daemon/supervisor/errand.h"

#include "daemon/supervisor/process.h"
#include "protocol/memory.h"

#include <stdlib.h>

typedef struct errand {
    worker_process process;
    uv_timer_t timer;
    int open_parts; /* of those two */
    bool has_started;
    uint32_t patience_seconds;
    channel_message failure;
    errand_callback *on_answer; /* NULL once it has been called */
    void *context;
} errand;

static void close_part(errand *self) {
    if (--self->open_parts == 0) {
        free(self);
    }
}

static void on_timer_closed(uv_handle_t *timer) {
    close_part(CONTAINER_OF(timer, errand, timer));
}

static void on_process_closed(worker_process *process) {
    close_part(CONTAINER_OF(process, errand, process));
}

static void conclude(errand *self, const channel_message *answer) {
    errand_callback *on_answer = self->on_answer;
    if (on_answer) {
        self->on_answer = NULL;
        uv_close((uv_handle_t *)&self->timer, on_timer_closed);
        on_answer(self->context, answer, self->process.ledger.pages);
    }
}

static void on_message(worker_process *process, channel_message *message) {
    conclude(CONTAINER_OF(process, errand, process), message);
}

static void on_exit_of(worker_process *process, const char *reason, bool is_failure) {
    (void)is_failure;
    errand *self = CONTAINER_OF(process, errand, process);
    rpc_fail(&self->failure.error, RPC_SYSTEM, "%s", reason);
    conclude(self, &self->failure);
}

/* A process that is stuck in a GPU's kernel driver may never die, so its end is not waited for. */
static void on_time_up(uv_timer_t *timer) {
    errand *self = CONTAINER_OF(timer, errand, timer);
    if (self->has_started) {
        process_kill(&self->process, "it took too long");
        rpc_fail(&self->failure.error, RPC_TIMEOUT, "no answer came in %u s",
                 self->patience_seconds);
    }
    conclude(self, &self->failure);
}

void errand_start(uv_loop_t *loop, const channel_message *orders, int descriptor,
                  uint32_t patience_seconds, errand_callback *on_answer, void *context) {
    errand *self = allocate(1, sizeof *self);
    self->process.on_message = on_message;
    self->process.on_exit = on_exit_of;
    self->process.on_closed = on_process_closed;
    self->open_parts = 2;
    self->patience_seconds = patience_seconds;
    self->on_answer = on_answer;
    self->context = context;
    self->has_started = process_start(&self->process, loop, &self->failure.error);
    if (self->has_started) {
        process_send(&self->process, orders, descriptor);
    }
    uv_timer_init(loop, &self->timer);
    uv_timer_start(&self->timer, on_time_up,
                   self->has_started ? patience_seconds * UINT64_C(1000) : 0, 0);
}
