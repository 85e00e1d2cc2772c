#include "daemon/worker/compile_watch.h"

#include "config/settings.h"
#include "protocol/memory.h"

struct compile_watch {
    uv_timer_t timer;
    session *session;
    rpc_ticket ticket;
    uint64_t started_at;
    bool has_refused;
};

static setting_text cite_limit(const compile_watch *self) {
    return setting_cite(SETTING_compile_time, self->session->assignment.limits.compile_us);
}

static void refuse(compile_watch *self) {
    rpc_error error = {0};
    rpc_fail(&error, RPC_LIMIT_EXCEEDED, "compiling the kernel took longer than the limit of %s",
             cite_limit(self).text);
    rpc_send_error(&self->session->connection, self->ticket, &error);
    self->has_refused = true;
}

static void on_time_up(uv_timer_t *timer) {
    compile_watch *self = CONTAINER_OF(timer, compile_watch, timer);
    if (self->has_refused) {
        exit_with_last_words("ended, because a compilation went on long past %s",
                             cite_limit(self).text);
    }
    refuse(self);
}

compile_watch *compile_watch_start(session *owner, rpc_ticket ticket) {
    compile_watch *self = allocate(1, sizeof *self);
    *self = (compile_watch){.session = owner, .ticket = ticket, .started_at = uv_hrtime()};
    uv_timer_init(owner->connection.pipe.loop, &self->timer);
    uv_timer_start(&self->timer, on_time_up, owner->assignment.limits.compile_us / 1000 + 1,
                   CANCEL_GRACE_MS);
    return self;
}

static void on_closed(uv_handle_t *timer) {
    free(CONTAINER_OF(timer, compile_watch, timer));
}

/* No timer fires during a short job, which keeps the loop down. */
bool compile_watch_stop(compile_watch *self) {
    uint64_t microseconds = (uv_hrtime() - self->started_at) / 1000;
    if (!self->has_refused && microseconds > self->session->assignment.limits.compile_us) {
        refuse(self);
    }
    uv_close((uv_handle_t *)&self->timer, on_closed);
    return !self->has_refused;
}
