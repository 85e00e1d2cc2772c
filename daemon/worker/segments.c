#include "daemon/worker/segments.h"

#include "config/settings.h"
#include "daemon/worker/kept.h"
#include "protocol/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

/* Preallocating takes time in proportion to the size, so it is a job, and the worker's rather than
 * the supervisor's. Once it is done, a full /dev/shm cannot fault either side. */
typedef struct segment_creation {
    job job;
    session *session;
    rpc_ticket ticket;
    segment *segment;
    int file;
    char path[SHARED_PATH_BYTES];
    int failure; /* an errno */
} segment_creation;

static bool unlink_file(const segment *shared, rpc_error *error) {
    channel_message message = {.kind = CHANNEL_UNLINK_FILE, .number = shared->number};
    return ask_supervisor(&message, NULL, error);
}

static void preallocate(job *work) {
    segment_creation *self = CONTAINER_OF(work, segment_creation, job);
    self->failure = posix_fallocate(self->file, 0, (off_t)self->segment->bytes);
}

static void finish_creation(job *work) {
    segment_creation *self = CONTAINER_OF(work, segment_creation, job);
    session *owner = self->session;
    segment *created = self->segment;
    rpc_error error = {0};
    if (self->failure) {
        rpc_fail(&error, RPC_SYSTEM, "cannot allocate %" PRIu64 " bytes in /dev/shm: %s",
                 created->bytes, strerror(self->failure));
    } else if (heap_map_segment(&owner->heap, created, self->file, &error)) {
        rpc_writer *result = rpc_begin_result(&owner->connection, self->ticket);
        rpc_write_map(result, 4);
        rpc_put_unsigned(result, "segment", created->number);
        rpc_put_string(result, "path", self->path);
        rpc_put_unsigned(result, "offset", created->offset);
        rpc_put_unsigned(result, "bytes", created->bytes);
        rpc_send_result(&owner->connection, self->ticket);
    }
    if (error.code) {
        unlink_file(created, &error);
        heap_let_go_of_segment(&owner->heap, created);
        rpc_send_error(&owner->connection, self->ticket, &error);
    }
    close(self->file);
    session_end_call(owner);
    free(self);
}

static bool is_within_limit(const session *self, uint64_t bytes, rpc_error *error) {
    uint64_t limit = self->assignment.limits.memory_bytes;
    uint64_t held = self->heap.segment_bytes;
    return limit == UNLIMITED || bytes <= limit - MIN(limit, held) ||
           rpc_fail(error, RPC_LIMIT_EXCEEDED,
                    "this client has %s of shared memory, and %s more would pass the limit of %s",
                    quantity_roughly(QUANTITY_BYTES, held).text,
                    quantity_roughly(QUANTITY_BYTES, bytes).text,
                    setting_cite(SETTING_memory_per_client, limit).text);
}

void handle_segment_create(session *self, rpc_request *request) {
    rpc_error *error = &request->error;
    uint64_t bytes = rpc_unsigned(rpc_field(request->params, "bytes"), 1, UINT64_MAX);
    bool is_allowed = !error->code && is_within_limit(self, bytes, error);
    segment *placed = is_allowed ? heap_place_segment(&self->heap, bytes, error) : NULL;
    if (!placed) {
        return;
    }
    channel_message message = {.kind = CHANNEL_CREATE_FILE, .number = placed->number};
    int file = -1;
    if (!ask_supervisor(&message, &file, error) || !session_begin_call(self, error)) {
        if (file >= 0) {
            close(file);
            unlink_file(placed, error);
        }
        heap_let_go_of_segment(&self->heap, placed);
        return;
    }
    segment_creation *creation = allocate(1, sizeof *creation);
    *creation = (segment_creation){.job = {.work = preallocate, .finish = finish_creation},
                                   .session = self,
                                   .ticket = request->ticket,
                                   .segment = placed,
                                   .file = file};
    memcpy(creation->path, message.path, sizeof creation->path);
    executor_submit(self->executor, &creation->job);
}

static segment *read_segment(session *self, rpc_request *request) {
    uint64_t number = rpc_unsigned(rpc_field(request->params, "segment"), 0, UINT64_MAX);
    return request->error.code ? NULL : heap_find_segment(&self->heap, number, &request->error);
}

void handle_segment_opened(session *self, rpc_request *request) {
    const segment *opened = read_segment(self, request);
    if (opened && unlink_file(opened, &request->error)) {
        rpc_send_nil(&self->connection, request->ticket);
    }
}

void handle_segment_release(session *self, rpc_request *request) {
    segment *released = read_segment(self, request);
    if (!released || !unlink_file(released, &request->error)) {
        return;
    }
    drop_kept_arrays_in(released);
    released->is_open = false;
    heap_let_go_of_segment(&self->heap, released);
    self->ledger->memory_bytes = self->heap.segment_bytes;
    rpc_send_nil(&self->connection, request->ticket);
}
