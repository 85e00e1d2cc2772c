#include "tests/model/driver/events.h"

#include "tests/model/driver/topology.h"

#include <hsakmt.h>
#include <pthread.h>
#include <stdbool.h>
#include <time.h>

enum {
    MAX_EVENTS = 4096 /* as in the kernel's driver */
};

typedef struct event {
    HsaEvent shared; /* first, so that the runtime's pointer is also ours */
    uint64_t mailbox;
    bool is_used;
    bool is_set;
    bool stays_set;
} event;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t some_event_set = PTHREAD_COND_INITIALIZER;
static event events[MAX_EVENTS];

HSAKMT_STATUS hsaKmtCreateEvent(HsaEventDescriptor *descriptor, bool manual_reset, bool is_set,
                                HsaEvent **created) {
    pthread_mutex_lock(&lock);
    uint32_t id = 1;
    while (id < MAX_EVENTS && events[id].is_used) {
        id++;
    }
    if (id < MAX_EVENTS) {
        HsaEventData data = {
            .EventType = descriptor->EventType,
            .HWData2 = (uintptr_t)&events[id].mailbox,
            .HWData3 = id,
        };
        events[id] =
            (event){{id, data}, .is_used = true, .is_set = is_set, .stays_set = manual_reset};
        *created = &events[id].shared;
    }
    pthread_mutex_unlock(&lock);
    return id < MAX_EVENTS ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_OUT_OF_RESOURCES;
}

HSAKMT_STATUS hsaKmtDestroyEvent(HsaEvent *destroyed) {
    if (!destroyed) {
        return HSAKMT_STATUS_INVALID_HANDLE;
    }
    pthread_mutex_lock(&lock);
    ((event *)destroyed)->is_used = false;
    pthread_mutex_unlock(&lock);
    return HSAKMT_STATUS_SUCCESS;
}

void raise_event(uint32_t id) {
    pthread_mutex_lock(&lock);
    events[id].is_set = true;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&some_event_set);
}

HSAKMT_STATUS hsaKmtSetEvent(HsaEvent *raised) {
    if (!raised) {
        return HSAKMT_STATUS_INVALID_HANDLE;
    }
    raise_event(raised->EventId);
    return HSAKMT_STATUS_SUCCESS;
}

void raise_memory_fault(uint32_t node, uint64_t address) {
    pthread_mutex_lock(&lock);
    for (uint32_t id = 0; id < MAX_EVENTS; id++) {
        HsaEventData *data = &events[id].shared.EventData;
        if (events[id].is_used && data->EventType == HSA_EVENTTYPE_MEMORY) {
            data->EventData.MemoryAccessFault = (HsaMemoryAccessFault){
                .NodeId = node,
                .VirtualAddress = address,
                .Failure.NotPresent = 1,
                .Flags = HSA_EVENTID_MEMORY_FATAL_PROCESS,
            };
            events[id].is_set = true;
        }
    }
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&some_event_set);
}

static bool consume(HsaEvent *awaited[], uint32_t count, bool needs_all) {
    uint32_t set = 0;
    for (uint32_t i = 0; i < count; i++) {
        set += ((event *)awaited[i])->is_set;
    }
    if (set < (needs_all ? count : 1)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        event *consumed = (event *)awaited[i];
        consumed->is_set &= consumed->stays_set;
    }
    return true;
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents(HsaEvent *awaited[], HSAuint32 count, bool needs_all,
                                         HSAuint32 milliseconds) {
    struct timespec deadline = deadline_after(milliseconds * 1000000ULL);
    pthread_mutex_lock(&lock);
    bool happened = consume(awaited, count, needs_all);
    while (!happened &&
           pthread_cond_clockwait(&some_event_set, &lock, CLOCK_MONOTONIC, &deadline) == 0) {
        happened = consume(awaited, count, needs_all);
    }
    pthread_mutex_unlock(&lock);
    return happened ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_WAIT_TIMEOUT;
}

HSAKMT_STATUS hsaKmtWaitOnEvent(HsaEvent *awaited, HSAuint32 milliseconds) {
    if (!awaited) {
        return HSAKMT_STATUS_INVALID_HANDLE;
    }
    return hsaKmtWaitOnMultipleEvents(&awaited, 1, true, milliseconds);
}
