#include "tests/model/driver/queues.h"

#include "tests/model/driver/allocations.h"
#include "tests/model/driver/events.h"
#include "tests/model/driver/topology.h"
#include "tests/model/gpu/dispatch.h"
#include "tests/model/settings.h"

#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <hsakmt.h>
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POLL_NANOSECONDS = 30 * 1000,
    IDLE_NANOSECONDS = 100 * 1000 * 1000,
    BARRIER_SIGNALS = 5,
    PACKET_TYPE_MASK = 0xff,
    SILENT = -1, /* a doorbell that nothing has rung since the queue last looked */
};

/* What the firmware tells the runtime through a queue's inactive signal. */
enum {
    NEEDS_SCRATCH = 1,
    INVALID_DIMENSIONS = 2,
    INVALID_PACKET = 32,
    ILLEGAL_INSTRUCTION = 0x40000000,
};

typedef union packet {
    uint16_t header;
    hsa_kernel_dispatch_packet_t dispatch;
    hsa_barrier_and_packet_t barrier;
} packet;

typedef struct queue {
    struct queue *next;
    amd_queue_t *shared;
    uint32_t node;
    int64_t doorbell;
    uint64_t submitted; /* the write index when it last rang */
    atomic_bool is_stopping;
    sem_t alarm;
    pthread_t thread;
} queue;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static queue *queues;
static atomic_int pollers;
static _Atomic uint64_t user_dispatches;

static bool has_been_rung(const queue *self) {
    return __atomic_load_n(&self->doorbell, __ATOMIC_ACQUIRE) != SILENT;
}

/* Threads that share a queue may ring out of order, so the doorbell's value says nothing of how far
 * the packets go. It only makes the queue look at the write index. */
static bool has_work(queue *self) {
    if (__atomic_exchange_n(&self->doorbell, SILENT, __ATOMIC_ACQ_REL) != SILENT) {
        self->submitted = __atomic_load_n(&self->shared->write_dispatch_id, __ATOMIC_ACQUIRE);
    }
    return __atomic_load_n(&self->shared->read_dispatch_id, __ATOMIC_ACQUIRE) < self->submitted;
}

void wake_queues(void) {
    pthread_mutex_lock(&lock);
    for (queue *each = queues; each; each = each->next) {
        if (pollers > 0 || has_been_rung(each)) {
            sem_post(&each->alarm);
        }
    }
    pthread_mutex_unlock(&lock);
}

void begin_polling(void) {
    pollers++;
    wake_queues();
}

void end_polling(void) {
    pollers--;
}

/* Returns false once the queue is being destroyed. */
static bool rest(queue *self, uint64_t nanoseconds) {
    struct timespec deadline = deadline_after(pollers > 0 ? POLL_NANOSECONDS : nanoseconds);
    sem_clockwait(&self->alarm, CLOCK_MONOTONIC, &deadline);
    return !self->is_stopping;
}

static int64_t signal_value(hsa_signal_t handle) {
    const amd_signal_t *signal = host_pointer(handle.handle);
    return __atomic_load_n(&signal->value, __ATOMIC_ACQUIRE);
}

static void add_to_signal(hsa_signal_t handle, int64_t amount) {
    /* Once the value has changed, the signal's owner may destroy it. */
    amd_signal_t *signal = host_pointer(handle.handle);
    bool has_event = signal->event_mailbox_ptr != 0;
    uint32_t event = signal->event_id;
    __atomic_fetch_add(&signal->value, amount, __ATOMIC_SEQ_CST);
    if (has_event) {
        raise_event(event);
    }
}

/* Each step of a packet returns whether the queue can go on. */

static bool fail_queue(queue *self, int64_t error) {
    add_to_signal(self->shared->queue_inactive_signal, error);
    return false;
}

static bool is_barrier_open(const hsa_barrier_and_packet_t *barrier, bool needs_all) {
    int awaited = 0;
    int done = 0;
    for (int i = 0; i < BARRIER_SIGNALS; i++) {
        if (barrier->dep_signal[i].handle) {
            awaited++;
            done += signal_value(barrier->dep_signal[i]) == 0;
        }
    }
    return needs_all ? done == awaited : done > 0;
}

static bool pass_barrier(queue *self, const hsa_barrier_and_packet_t *barrier, bool needs_all) {
    while (!is_barrier_open(barrier, needs_all)) {
        if (!rest(self, IDLE_NANOSECONDS)) {
            return false;
        }
    }
    return true;
}

static bool obtain_scratch(queue *self, uint32_t bytes_per_lane) {
    if (bytes_per_lane <= self->shared->scratch_wave64_lane_byte_size) {
        return true;
    }
    add_to_signal(self->shared->queue_inactive_signal, NEEDS_SCRATCH);
    while (signal_value(self->shared->queue_inactive_signal) == NEEDS_SCRATCH) {
        if (!rest(self, POLL_NANOSECONDS)) {
            return false;
        }
    }
    return signal_value(self->shared->queue_inactive_signal) == 0;
}

static bool pass_planted_fault(queue *self) {
    const settings *chosen = model_settings();
    bool is_planted = chosen->fault == FAULT_MEMORY || chosen->fault == FAULT_QUEUE;
    if (!is_planted || ++user_dispatches != chosen->faulty_dispatch) {
        return true;
    }
    fprintf(stderr, "gpujit model: failing this dispatch, as GPUJIT_MODEL_FAULT asks\n");
    if (chosen->fault == FAULT_QUEUE) {
        return fail_queue(self, ILLEGAL_INSTRUCTION);
    }
    raise_memory_fault(self->node, 0);
    return false;
}

static bool has_valid_dimensions(const hsa_kernel_dispatch_packet_t *launch) {
    int dimensions = launch->setup & 3;
    uint64_t group_items =
        (uint64_t)launch->workgroup_size_x * launch->workgroup_size_y * launch->workgroup_size_z;
    return dimensions >= 1 && group_items >= 1 && group_items <= 1024 &&
           (dimensions >= 2 || launch->grid_size_y == 1) &&
           (dimensions >= 3 || launch->grid_size_z == 1);
}

static bool run_kernel(queue *self, const hsa_kernel_dispatch_packet_t *launch) {
    if (!has_valid_dimensions(launch)) {
        return fail_queue(self, INVALID_DIMENSIONS);
    }
    if (!is_runtime_kernel(launch->kernel_object) && !pass_planted_fault(self)) {
        return false;
    }
    if (!obtain_scratch(self, launch->private_segment_size)) {
        return false;
    }
    dispatch_request request = {
        .packet = launch,
        .queue = self->shared,
        .node = self->node,
        .is_stopping = &self->is_stopping,
    };
    dispatch_result result = run_dispatch(&request);
    if (result.outcome == DISPATCH_FAULTED) {
        raise_memory_fault(self->node, result.fault_address);
    }
    return result.outcome == DISPATCH_FINISHED;
}

static bool process(queue *self, const packet *next, int type) {
    switch (type) {
    case HSA_PACKET_TYPE_KERNEL_DISPATCH:
        return run_kernel(self, &next->dispatch);
    case HSA_PACKET_TYPE_BARRIER_AND:
    case HSA_PACKET_TYPE_BARRIER_OR:
        return pass_barrier(self, &next->barrier, type == HSA_PACKET_TYPE_BARRIER_AND);
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
        return true; /* the runtime invalidates caches, of which the model has none */
    default:
        return fail_queue(self, INVALID_PACKET);
    }
}

static void retire(queue *self, packet *done, uint64_t started) {
    hsa_signal_t completion = done->dispatch.completion_signal; /* at one offset in every type */
    __atomic_store_n(&done->header, HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
    __atomic_fetch_add(&self->shared->read_dispatch_id, 1, __ATOMIC_SEQ_CST);
    if (completion.handle) {
        amd_signal_t *signal = host_pointer(completion.handle);
        signal->start_ts = started;
        signal->end_ts = clock_nanoseconds();
        add_to_signal(completion, -1);
        wake_queues();
    }
}

/* After a fault the thread ends, and the packet's signal never completes, as on a card. */
static void *serve(void *argument) {
    queue *self = argument;
    const hsa_queue_t *ring = &self->shared->hsa_queue;
    while (!self->is_stopping) {
        if (!has_work(self)) {
            rest(self, IDLE_NANOSECONDS);
            continue;
        }
        packet *next = (packet *)ring->base_address + self->shared->read_dispatch_id % ring->size;
        int type = __atomic_load_n(&next->header, __ATOMIC_ACQUIRE) & PACKET_TYPE_MASK;
        if (type == HSA_PACKET_TYPE_INVALID) {
            rest(self, POLL_NANOSECONDS);
            continue;
        }
        uint64_t started = clock_nanoseconds();
        if (!process(self, next, type)) {
            break;
        }
        retire(self, next, started);
    }
    return NULL;
}

HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32 percentage,
                                HSA_QUEUE_PRIORITY priority, void *ring, HSAuint64 ring_bytes,
                                HsaEvent *event, HsaQueueResource *resource) {
    (void)percentage;
    (void)priority;
    (void)ring;
    (void)ring_bytes;
    (void)event;
    if (type != HSA_QUEUE_COMPUTE_AQL) {
        return HSAKMT_STATUS_NOT_SUPPORTED; /* so the runtime copies with kernels of its own */
    }
    queue *created = calloc(1, sizeof *created);
    if (!created) {
        return HSAKMT_STATUS_NO_MEMORY;
    }
    created->shared =
        host_pointer(resource->QueueRptrValue - offsetof(amd_queue_t, read_dispatch_id));
    created->node = node;
    created->doorbell = SILENT;
    sem_init(&created->alarm, 0, 0);
    if (pthread_create(&created->thread, NULL, serve, created) != 0) {
        free(created);
        return HSAKMT_STATUS_OUT_OF_RESOURCES;
    }
    resource->QueueId = (uintptr_t)created;
    resource->QueueDoorBell = (uintptr_t)&created->doorbell;

    pthread_mutex_lock(&lock);
    created->next = queues;
    queues = created;
    pthread_mutex_unlock(&lock);
    return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtDestroyQueue(HSA_QUEUEID id) {
    queue *destroyed = host_pointer(id);
    pthread_mutex_lock(&lock);
    queue **link = &queues;
    while (*link != destroyed) {
        link = &(*link)->next;
    }
    *link = destroyed->next;
    pthread_mutex_unlock(&lock);

    destroyed->is_stopping = true;
    sem_post(&destroyed->alarm);
    pthread_join(destroyed->thread, NULL);
    sem_destroy(&destroyed->alarm);
    free(destroyed);
    return HSAKMT_STATUS_SUCCESS;
}
