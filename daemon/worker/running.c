#include "daemon/worker/running.h"

#include "config/settings.h"
#include "daemon/worker/arguments.h"
#include "daemon/worker/graph.h"
#include "daemon/worker/sites.h"
#include "protocol/memory.h"

#include <inttypes.h>
#include <sys/param.h>

#define NANOSECONDS_PER_MILLISECOND UINT64_C(1000000)
#define NEVER UINT64_MAX
/* A century: anything longer would overflow the clock, and means the same. */
#define LONGEST_TIMEOUT_MS (UINT64_C(1000) * 60 * 60 * 24 * 365 * 100)

typedef struct run {
    job job;
    TAILQ_ENTRY(run) link;
    session *session;
    rpc_ticket ticket;
    uint64_t number;
    cached_kernel *kernel; /* held */
    bound_arguments arguments;

    /* On the loop, while the job is at work. */
    uint64_t timeout_ms;
    uint64_t started_at;
    uint64_t deadline;
    bool has_daemons_deadline; /* which is earlier than the client's */
    rpc_code stopped_for;      /* RPC_TIMEOUT or RPC_CANCELLED */
    uint64_t stopped_at;
    const char *why_cancelled;

    /* The job's. */
    device_run on_device;
    record_list records;
    uint64_t *deopts_by_site;
    uint64_t microseconds;
    rpc_error error;
} run;

static void on_deadline(uv_timer_t *timer);

/* Keeps the timer at the earliest deadline, and the supervisor told of the oldest cancellation
 * that has yet to take effect, so that it can kill this worker if that never happens. */
static void review_active_runs(session *self) {
    uint64_t deadline = NEVER;
    uint64_t cancellation = 0;
    uint64_t count = 0;
    for (run *each = TAILQ_FIRST(&self->runs.active); each; each = TAILQ_NEXT(each, link)) {
        if (count++ == 0) {
            self->ledger->running_since = each->started_at;
        }
        if (!each->stopped_for) {
            deadline = MIN(deadline, each->deadline);
        } else if (!cancellation || each->stopped_at < cancellation) {
            cancellation = each->stopped_at;
        }
    }
    self->ledger->running = count;
    if (deadline == NEVER) {
        uv_timer_stop(&self->runs.deadline_timer);
    } else {
        uint64_t wait = deadline - MIN(deadline, uv_hrtime());
        uv_timer_start(&self->runs.deadline_timer, on_deadline,
                       wait / NANOSECONDS_PER_MILLISECOND + 1, 0);
    }
    if (cancellation != self->runs.reported_cancellation) {
        self->runs.reported_cancellation = cancellation;
        channel_message message = {.kind = CHANNEL_CANCELLATION, .number = cancellation};
        channel_send(CHANNEL_DESCRIPTOR, &message, -1);
    }
}

static void stop(run *self, rpc_code reason, const char *why_cancelled) {
    if (!self->stopped_for) {
        self->stopped_for = reason;
        self->why_cancelled = why_cancelled;
        self->stopped_at = uv_hrtime();
        self->session->device->driver->cancel(self->session->device, &self->on_device);
    }
}

static void on_deadline(uv_timer_t *timer) {
    session *self = CONTAINER_OF(timer, session, runs.deadline_timer);
    uint64_t now = uv_hrtime();
    for (run *each = TAILQ_FIRST(&self->runs.active); each; each = TAILQ_NEXT(each, link)) {
        if (each->deadline <= now) {
            stop(each, RPC_TIMEOUT, NULL);
        }
    }
    review_active_runs(self);
}

/* A request that has been answered meanwhile is no error: the two crossed. */
void handle_cancel(session *self, rpc_request *request) {
    uint64_t id = rpc_unsigned(rpc_field(request->params, "request"), 0, UINT32_MAX);
    if (request->error.code) {
        return;
    }
    for (run *each = TAILQ_FIRST(&self->runs.active); each; each = TAILQ_NEXT(each, link)) {
        if (each->ticket.id == id && !each->ticket.notification) {
            stop(each, RPC_CANCELLED, "the run was cancelled");
        }
    }
    review_active_runs(self);
    rpc_send_nil(&self->connection, request->ticket);
}

/* The supervisor may have ordered this, so it is told the outcome even if nothing was running. */
void cancel_all_runs(session *self, const char *why) {
    self->runs.reported_cancellation = NEVER;
    for (run *each = TAILQ_FIRST(&self->runs.active); each; each = TAILQ_NEXT(each, link)) {
        stop(each, RPC_CANCELLED, why);
    }
    review_active_runs(self);
}

void runs_init(session *self, uv_loop_t *loop) {
    TAILQ_INIT(&self->runs.active);
    TAILQ_INIT(&self->runs.unread);
    uv_timer_init(loop, &self->runs.deadline_timer);
    self->runs.record_budget.limit = self->assignment.limits.memory_bytes;
}

/* Makes the records what the client expects: in order, and with its own references. */
static void prepare_records(run *self) {
    record_list_sort(&self->records);
    self->deopts_by_site =
        allocate(self->kernel->compiled->site_count, sizeof *self->deopts_by_site);
    record_list_count_sites(&self->records, self->deopts_by_site);
    inline_image image = self->arguments.image;
    if (image.offset != INLINE_IMAGE_OFFSET) {
        reference_move move = {units_of_bytes(image.offset), units_of_bytes(INLINE_IMAGE_OFFSET),
                               units_of_bytes(image.bytes)};
        record_list_relocate(&self->records, &(relocation){&move, 1});
    }
    arguments_free_monitors(&self->arguments, &self->session->heap);
}

static void execute(job *work) {
    run *self = CONTAINER_OF(work, run, job);
    device *host = self->kernel->device;
    uint64_t start = uv_hrtime();
    bool finished = graph_check(&self->on_device, self->session->heap.base, &self->error) &&
                    host->driver->run(host, &self->on_device, &self->error) &&
                    !atomic_load(&self->on_device.cancelled);
    if (finished && self->records.item_count > 0) {
        prepare_records(self);
    }
    self->microseconds = (uv_hrtime() - start) / 1000;
}

static void run_free(run *self) {
    record_list_release(&self->records);
    lru_let_go(&self->kernel->entry);
    free(self->deopts_by_site);
    free(self);
}

/* Writes two fields. */
static void put_next_page(rpc_writer *result, run *self) {
    record_batch page = record_list_read(&self->records, RECORD_PAGE_BYTES);
    rpc_put_binary(result, "records", page.bytes, page.size);
    rpc_put_boolean(result, "more", record_list_has_more(&self->records));
    free(page.bytes);
}

static void send_result(run *self) {
    session *owner = self->session;
    uint64_t deopt_count = self->records.item_count;
    rpc_writer *result = rpc_begin_result(&owner->connection, self->ticket);
    bool has_stacks = self->kernel->compiled->layout.needs_stack;
    rpc_write_map(result, 2 + has_stacks + self->arguments.may_write_image + (deopt_count ? 4 : 0));
    rpc_put_unsigned(result, "run_us", self->microseconds);
    rpc_put_unsigned(result, "deopt_count", deopt_count);
    if (has_stacks) {
        rpc_put_unsigned(result, "stack_bytes", self->on_device.stack_bytes);
    }
    if (self->arguments.may_write_image) {
        inline_image image = self->arguments.image;
        rpc_put_binary(result, "image", owner->heap.base + image.offset, image.bytes);
    }
    if (deopt_count) {
        put_sites(result, self->kernel->compiled, self->deopts_by_site);
        rpc_put_unsigned(result, "run", self->number);
        put_next_page(result, self);
    }
    rpc_send_result(&owner->connection, self->ticket);
}

/* Before the answer, so that whoever has had that finds the run there. */
static void enter_in_ledger(const run *self) {
    ledger *pages = self->session->ledger;
    const compiled_kernel *compiled = self->kernel->compiled;
    uint64_t work_items =
        self->error.code ? 0 : (uint64_t)self->on_device.width * self->on_device.height;
    counters_add(&pages->counters, COUNTER_CALLS, 1);
    counters_add(&pages->counters, COUNTER_RUN_US, self->microseconds);
    counters_add(&pages->counters, COUNTER_WORK_ITEMS, work_items);
    ledger_add_run(pages, self->kernel->number, work_items, self->microseconds);
    if (self->error.code) {
        counters_add(&pages->counters, COUNTER_FAILED_CALLS, 1);
    } else if (self->records.item_count > 0) {
        counters_add(&pages->counters, COUNTER_DEOPTS, self->records.item_count);
        for (uint32_t site = 0; site < compiled->site_count; site++) {
            if (self->deopts_by_site[site]) {
                ledger_add_deopts(pages, self->kernel->number, &compiled->sites[site],
                                  self->deopts_by_site[site]);
            }
        }
    }
}

static void finish_run(job *work) {
    run *self = CONTAINER_OF(work, run, job);
    session *owner = self->session;
    if (self->stopped_for == RPC_TIMEOUT && self->has_daemons_deadline) {
        rpc_fail(&self->error, RPC_LIMIT_EXCEEDED, "the kernel ran longer than the limit of %s",
                 setting_cite(SETTING_kernel_time, owner->assignment.limits.kernel_us).text);
    } else if (self->stopped_for == RPC_TIMEOUT) {
        rpc_fail(&self->error, RPC_TIMEOUT, "the kernel ran past its timeout of %" PRIu64 " ms",
                 self->timeout_ms);
    } else if (self->stopped_for) {
        rpc_fail(&self->error, RPC_CANCELLED, "%s", self->why_cancelled);
    }
    enter_in_ledger(self);
    if (self->error.code) {
        rpc_send_error(&owner->connection, self->ticket, &self->error);
    } else {
        send_result(self);
    }

    arguments_unbind(&self->arguments, &owner->heap);
    TAILQ_REMOVE(&owner->runs.active, self, link);
    if (!self->error.code && !self->ticket.notification && record_list_has_more(&self->records)) {
        TAILQ_INSERT_HEAD(&owner->runs.unread, self, link);
    } else {
        run_free(self);
    }
    session_end_call(owner);
    review_active_runs(owner);
    session_exit_if_over(owner);
}

static cached_kernel *read_kernel(session *self, rpc_value params) {
    uint64_t number = rpc_unsigned(rpc_field(params, "kernel"), 0, UINT64_MAX);
    cached_kernel *kernel = code_cache_find_number(&self->kernels, number);
    if (!kernel) {
        rpc_fail(params.error, RPC_UNKNOWN_KERNEL,
                 "there is no kernel %" PRIu64 "; if the cache has dropped it, compile it again",
                 number);
    }
    return kernel;
}

static void set_deadline(run *self, uint64_t timeout_ms) {
    uint64_t limit_ms = self->session->assignment.limits.kernel_us / 1000;
    self->has_daemons_deadline = limit_ms < timeout_ms;
    self->timeout_ms = MIN(limit_ms, timeout_ms);
    self->started_at = uv_hrtime();
    self->deadline = self->timeout_ms > LONGEST_TIMEOUT_MS
                         ? NEVER
                         : self->started_at + self->timeout_ms * NANOSECONDS_PER_MILLISECOND;
}

void handle_run(session *self, rpc_request *request) {
    rpc_value params = request->params;
    rpc_error *error = &request->error;
    uint32_t width = rpc_unsigned(rpc_field(params, "width"), 0, INT32_MAX);
    uint32_t height = rpc_unsigned_or(rpc_field(params, "height"), 0, INT32_MAX, 1);
    uint64_t timeout_ms = rpc_unsigned_or(rpc_field(params, "timeout_ms"), 0, UINT64_MAX, NEVER);
    uint32_t stack_bytes = rpc_unsigned_or(rpc_field(params, "stack_bytes"), 0, MAX_STACK_BYTES, 0);
    cached_kernel *kernel = read_kernel(self, params);
    if (kernel && kernel->dimensions == 1 && height > 1) {
        rpc_fail(error, RPC_BAD_REQUEST, "the kernel has one dimension, but 'height' is %u",
                 height);
    }
    if (!kernel || error->code || !session_begin_call(self, error)) {
        return;
    }
    bound_arguments arguments;
    if (!arguments_bind(&arguments, &self->heap, kernel->compiled, params)) {
        session_end_call(self);
        return;
    }

    run *started = allocate(1, sizeof *started);
    started->job = (job){.work = execute, .finish = finish_run};
    started->session = self;
    started->ticket = request->ticket;
    started->number = ++self->runs.last_number;
    started->kernel = kernel;
    started->arguments = arguments;
    set_deadline(started, timeout_ms);
    started->on_device = (device_run){.program = kernel->program,
                                      .arguments = arguments.values,
                                      .objects = arguments.objects,
                                      .object_count = arguments.object_count,
                                      .graph = arguments.graph,
                                      .stack_bytes = stack_bytes,
                                      .width = width,
                                      .height = height,
                                      .records = &started->records};
    lru_hold(&kernel->entry);
    record_list_init(&started->records, kernel->compiled, &self->runs.record_budget);
    TAILQ_INSERT_TAIL(&self->runs.active, started, link);
    review_active_runs(self);
    executor_submit(self->executor, &started->job);
}

void handle_records_read(session *self, rpc_request *request) {
    uint64_t number = rpc_unsigned(rpc_field(request->params, "run"), 0, UINT64_MAX);
    run *unread = TAILQ_FIRST(&self->runs.unread);
    while (unread && unread->number != number) {
        unread = TAILQ_NEXT(unread, link);
    }
    if (!unread) {
        rpc_fail(&request->error, RPC_UNKNOWN_RUN, "run %" PRIu64 " has no records left to read",
                 number);
        return;
    }
    rpc_writer *result = rpc_begin_result(&self->connection, request->ticket);
    rpc_write_map(result, 2);
    put_next_page(result, unread);
    rpc_send_result(&self->connection, request->ticket);
    if (!record_list_has_more(&unread->records)) {
        TAILQ_REMOVE(&self->runs.unread, unread, link);
        run_free(unread);
    }
}
