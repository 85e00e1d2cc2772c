#include "daemon/worker/orders.h"

#include "daemon/worker/running.h"
#include "protocol/memory.h"

#include <err.h>
#include <unistd.h>

static bool owes_nothing(const session *self) {
    return self->calls_in_flight == 0 && TAILQ_EMPTY(&self->runs.unread) &&
           self->kept_array_count == 0;
}

/* Runs each time that the loop is about to wait, so no handler has to think of it. */
static void leave_if_possible(uv_prepare_t *handle) {
    session *self = CONTAINER_OF(handle, session, orders.before_waiting);
    if (self->orders.is_out_of_time ? !TAILQ_EMPTY(&self->runs.active) : !owes_nothing(self)) {
        return;
    }
    uv_prepare_stop(handle);
    if (self->connection.state < CONNECTION_FLUSHING) {
        rpc_error farewell = {0};
        rpc_fail(&farewell, RPC_DRAINING, "the daemon is draining, and has ended this connection");
        self->orders.has_left = true;
        rpc_connection_refuse(&self->connection, &farewell);
    }
}

static void obey(session *self, worker_order order) {
    if (order == ORDER_CANCEL) {
        cancel_all_runs(self, "an operator cancelled the run");
        return;
    }
    self->orders.is_leaving = true;
    uv_prepare_start(&self->orders.before_waiting, leave_if_possible);
    if (order == ORDER_LEAVE_NOW) {
        self->orders.is_out_of_time = true;
        cancel_all_runs(self, "the daemon is draining, and the run outlasted limits.drain_time");
    }
}

static void on_order(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    uint8_t order = 0;
    ssize_t size = read(ORDERS_DESCRIPTOR, &order, 1);
    if (size == 1) {
        obey(CONTAINER_OF(poll, session, orders.poll), order);
    } else if (size == 0) {
        uv_poll_stop(poll);
    }
}

void orders_listen(session *self, uv_loop_t *loop) {
    uv_prepare_init(loop, &self->orders.before_waiting);
    if (uv_poll_init(loop, &self->orders.poll, ORDERS_DESCRIPTOR) < 0) {
        errx(WORKER_FAILED, "a worker cannot listen for orders");
    }
    uv_poll_start(&self->orders.poll, UV_READABLE, on_order);
}

bool orders_allow_new_call(const session *self, rpc_error *error) {
    return !self->orders.is_leaving ||
           (self->kept_array_count > 0 && !self->orders.is_out_of_time) ||
           rpc_fail(error, RPC_DRAINING, "the daemon is draining, and starts no new calls");
}
