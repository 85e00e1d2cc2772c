#include "daemon/worker/segments.h"

#include "protocol/memory.h"

#include <fcntl.h>
#include <inttypes.h>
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

void handle_segment_create(session *self, rpc_request *request) {
    rpc_error *error = &request->error;
    uint64_t bytes = rpc_unsigned(rpc_field(request->params, "bytes"), 1, UINT64_MAX);
    segment *placed = error->code ? NULL : heap_place_segment(&self->heap, bytes, error);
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

static heap_object *find_kept(session *self, uint64_t offset) {
    for (uint32_t index = 0; index < self->kept_arrays.count; index++) {
        if (self->kept_arrays.items[index].offset == offset) {
            return &self->kept_arrays.items[index];
        }
    }
    return NULL;
}

static bool transfer(session *self, device_transfer kind, const heap_object *array,
                     rpc_error *error) {
    return self->device->driver->transfer(self->device, kind, array->offset, array->bytes, error);
}

/* The last kept array takes its place. */
static void drop(session *self, heap_object *kept) {
    transfer(self, TRANSFER_DROP, kept, &(rpc_error){0});
    *kept = self->kept_arrays.items[--self->kept_arrays.count];
}

void handle_segment_release(session *self, rpc_request *request) {
    segment *released = read_segment(self, request);
    if (!released || !unlink_file(released, &request->error)) {
        return;
    }
    for (uint32_t index = self->kept_arrays.count; index-- > 0;) {
        if (self->kept_arrays.items[index].segment == released) {
            drop(self, &self->kept_arrays.items[index]);
        }
    }
    released->is_open = false;
    heap_let_go_of_segment(&self->heap, released);
    rpc_send_nil(&self->connection, request->ticket);
}

static uint32_t reference_at(rpc_value references, uint32_t index) {
    return rpc_unsigned(rpc_element(references, index), 0, UINT32_MAX);
}

/* Keeping an array again starts afresh, since its header may have changed. */
static bool keep(session *self, uint32_t reference, uint32_t index, rpc_error *error) {
    heap_object array;
    if (!heap_find_object(&self->heap, (inline_image){0}, reference, "reference", index, &array,
                          error)) {
        return false;
    }
    if (array.class_id == HEAP_OPAQUE) {
        return rpc_fail(error, RPC_BAD_REFERENCE, "reference %u is not to an array", index);
    }
    heap_object *earlier = find_kept(self, array.offset);
    if (earlier) {
        drop(self, earlier);
    }
    if (self->kept_arrays.count == MAX_KEPT_ARRAYS) {
        return rpc_fail(error, RPC_LIMIT_EXCEEDED,
                        "this client has reached the limit of %d kept arrays", MAX_KEPT_ARRAYS);
    }
    if (!transfer(self, TRANSFER_KEEP, &array, error)) {
        return false;
    }
    if (!self->kept_arrays.items) {
        self->kept_arrays.items = allocate(MAX_KEPT_ARRAYS, sizeof array);
    }
    self->kept_arrays.items[self->kept_arrays.count++] = array;
    return true;
}

void handle_array_keep(session *self, rpc_request *request) {
    rpc_value references = rpc_field(request->params, "references");
    uint32_t count = rpc_array_size(references, MAX_KEPT_ARRAYS);
    for (uint32_t index = 0; index < count && !request->error.code; index++) {
        keep(self, reference_at(references, index), index, &request->error);
    }
    if (!request->error.code) {
        rpc_send_nil(&self->connection, request->ticket);
    }
}

static heap_object *kept_at(session *self, rpc_value references, uint32_t index) {
    return find_kept(self, (uint64_t)reference_at(references, index) << HEAP_ALIGNMENT_SHIFT);
}

static void transfer_kept(session *self, rpc_request *request, device_transfer kind) {
    rpc_error *error = &request->error;
    rpc_value references = rpc_field(request->params, "references");
    uint32_t count = rpc_array_size(references, MAX_KEPT_ARRAYS);
    for (uint32_t index = 0; index < count && !error->code; index++) {
        if (!kept_at(self, references, index)) {
            rpc_fail(error, RPC_BAD_REFERENCE, "reference %u is not to a kept array", index);
        }
    }
    for (uint32_t index = 0; index < count && !error->code; index++) {
        heap_object *kept = kept_at(self, references, index);
        if (kind != TRANSFER_DROP) {
            transfer(self, kind, kept, error);
        } else if (kept) { /* unless the list names it twice */
            drop(self, kept);
        }
    }
    if (!error->code) {
        rpc_send_nil(&self->connection, request->ticket);
    }
}

void handle_array_send(session *self, rpc_request *request) {
    transfer_kept(self, request, TRANSFER_SEND);
}

void handle_array_fetch(session *self, rpc_request *request) {
    transfer_kept(self, request, TRANSFER_FETCH);
}

void handle_array_drop(session *self, rpc_request *request) {
    transfer_kept(self, request, TRANSFER_DROP);
}
