#include "daemon/worker/kept.h"

#include "protocol/memory.h"

#include <search.h>

/* One request to keep, send or fetch. It holds each of its arrays. */
typedef struct transfer {
    job job;
    session *session;
    rpc_ticket ticket;
    device_transfer direction;
    rpc_error error;
    uint32_t count;
    struct transfer_item {
        kept_array *array;
        device_array wanted; /* by a keep */
    } items[];
} transfer;

static int compare_offsets(const void *left, const void *right) {
    uint64_t first = ((const kept_array *)left)->on_device->offset;
    uint64_t second = ((const kept_array *)right)->on_device->offset;
    return (first > second) - (first < second);
}

static kept_array *find_at(const segment *home, uint64_t offset) {
    kept_array wanted = {.on_device = &(device_array){.offset = offset}};
    kept_array **found = tfind(&wanted, &home->kept_arrays, compare_offsets);
    return found ? *found : NULL;
}

kept_array *kept_array_find(const heap_object *object) {
    return object->segment ? find_at(object->segment, object->offset) : NULL;
}

void kept_array_let_go(kept_array *self) {
    if (--self->holders > 0) {
        return;
    }
    session *owner = self->session;
    if (self->on_device) {
        owner->device->driver->drop(owner->device, self->on_device);
    }
    heap_let_go_of_segment(&owner->heap, self->segment);
    free(self);
}

static void let_go_of_listed(void *array) {
    kept_array *self = array;
    self->session->kept_array_count--;
    kept_array_let_go(self);
}

/* Takes NULL too. */
static void drop(kept_array *self) {
    if (self) {
        tdelete(self, &self->segment->kept_arrays, compare_offsets);
        let_go_of_listed(self);
    }
}

void drop_kept_arrays_in(segment *home) {
    tdestroy(home->kept_arrays, let_go_of_listed);
    home->kept_arrays = NULL;
}

static void transfer_free(transfer *self) {
    for (uint32_t index = 0; index < self->count; index++) {
        kept_array_let_go(self->items[index].array);
    }
    free(self);
}

static void answer(job *work) {
    transfer *self = CONTAINER_OF(work, transfer, job);
    if (self->error.code) {
        rpc_send_error(&self->session->connection, self->ticket, &self->error);
    } else {
        rpc_send_nil(&self->session->connection, self->ticket);
    }
    session_end_call(self->session);
    transfer_free(self);
}

static uint32_t reference_count(rpc_request *request) {
    return rpc_array_size(rpc_field(request->params, "references"), MAX_KEPT_ARRAYS);
}

static uint32_t reference_at(rpc_request *request, uint32_t index) {
    return rpc_unsigned(rpc_element(rpc_field(request->params, "references"), index), 0,
                        UINT32_MAX);
}

static transfer *transfer_make(session *owner, rpc_request *request) {
    transfer *self = allocate(1, sizeof *self + reference_count(request) * sizeof *self->items);
    self->session = owner;
    self->ticket = request->ticket;
    return self;
}

/* Unless the request has failed already. */
static void submit(transfer *self, job work, rpc_error *error) {
    if (!error->code && session_begin_call(self->session, error)) {
        self->job = work;
        executor_submit(self->session->executor, &self->job);
    } else {
        transfer_free(self);
    }
}

static void make_copies(job *work) {
    transfer *self = CONTAINER_OF(work, transfer, job);
    device *host = self->session->device;
    for (uint32_t index = 0; index < self->count && !self->error.code; index++) {
        struct transfer_item *item = &self->items[index];
        item->array->on_device = host->driver->keep(host, item->wanted, &self->error);
    }
}

/* While the job was at work, other requests may have kept the same array or released its segment.
 */
static void enlist(kept_array *array, rpc_error *error) {
    drop(find_at(array->segment, array->on_device->offset));
    if (array->session->kept_array_count == MAX_KEPT_ARRAYS) {
        rpc_fail(error, RPC_LIMIT_EXCEEDED, "this client has reached the limit of %d kept arrays",
                 MAX_KEPT_ARRAYS);
    } else if (array->segment->is_open) {
        must_exist(tsearch(array, &array->segment->kept_arrays, compare_offsets));
        array->session->kept_array_count++;
        array->holders++;
    }
}

static void finish_keeping(job *work) {
    transfer *self = CONTAINER_OF(work, transfer, job);
    for (uint32_t index = 0; index < self->count && !self->error.code; index++) {
        enlist(self->items[index].array, &self->error);
    }
    answer(work);
}

/* Keeping an array again starts afresh, since its header may have changed. */
static void add_array_to_keep(transfer *self, uint32_t reference, rpc_error *error) {
    heap_object object;
    if (!heap_find_array(&self->session->heap, reference, "reference", self->count, &object,
                         error)) {
        return;
    }
    drop(kept_array_find(&object));
    kept_array *array = allocate(1, sizeof *array);
    *array = (kept_array){.session = self->session, .segment = object.segment, .holders = 1};
    object.segment->holders++;
    self->items[self->count++] = (struct transfer_item){
        array, {object.offset, object.bytes, {object.class_id, object.length, MONITOR_FREE, 0}}};
}

void handle_array_keep(session *self, rpc_request *request) {
    transfer *keeping = transfer_make(self, request);
    for (uint32_t index = 0; index < reference_count(request) && !request->error.code; index++) {
        add_array_to_keep(keeping, reference_at(request, index), &request->error);
    }
    submit(keeping, (job){.work = make_copies, .finish = finish_keeping}, &request->error);
}

static kept_array *kept_at(session *self, rpc_request *request, uint32_t index) {
    uint64_t offset = (uint64_t)reference_at(request, index) << HEAP_ALIGNMENT_SHIFT;
    const segment *home = heap_segment_at(&self->heap, offset);
    return home ? find_at(home, offset) : NULL;
}

/* Holds all the arrays that the request names, or sets its error. */
static transfer *gather_kept(session *self, rpc_request *request) {
    transfer *gathered = transfer_make(self, request);
    for (uint32_t index = 0; index < reference_count(request) && !request->error.code; index++) {
        kept_array *array = kept_at(self, request, index);
        if (array) {
            array->holders++;
            gathered->items[gathered->count++].array = array;
        } else {
            rpc_fail(&request->error, RPC_BAD_REFERENCE, "reference %u is not to a kept array",
                     index);
        }
    }
    return gathered;
}

static void copy_all(job *work) {
    transfer *self = CONTAINER_OF(work, transfer, job);
    device *host = self->session->device;
    for (uint32_t index = 0; index < self->count && !self->error.code; index++) {
        host->driver->transfer(host, self->items[index].array->on_device, self->direction,
                               &self->error);
    }
}

static void copy_kept(session *self, rpc_request *request, device_transfer direction) {
    transfer *copying = gather_kept(self, request);
    copying->direction = direction;
    submit(copying, (job){.work = copy_all, .finish = answer}, &request->error);
}

void handle_array_send(session *self, rpc_request *request) {
    copy_kept(self, request, TRANSFER_SEND);
}

void handle_array_fetch(session *self, rpc_request *request) {
    copy_kept(self, request, TRANSFER_FETCH);
}

/* Each is looked up again, because the list may name one twice. */
void handle_array_drop(session *self, rpc_request *request) {
    transfer *dropping = gather_kept(self, request);
    if (!request->error.code) {
        for (uint32_t index = 0; index < dropping->count; index++) {
            drop(kept_at(self, request, index));
        }
        rpc_send_nil(&self->connection, request->ticket);
    }
    transfer_free(dropping);
}
