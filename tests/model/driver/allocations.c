#include "tests/model/driver/allocations.h"

#include "tests/model/driver/topology.h"
#include "tests/model/settings.h"

#include <hsakmt.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,

    /* Device memory need not start as zeros. To soil all of it would touch every page. */
    SOILED_BYTES = 64 * 1024,
    SOIL = 0xa5,
};

typedef struct entry {
    allocation shared; /* first, so that the interpreter's pointer is also ours */
    struct entry *next;
    uint32_t references;
    uint32_t node;
    HsaMemFlags flags;
    uint8_t *reservation;
    uint64_t reserved_bytes; /* whole pages, without the one that follows */
    uint32_t node_list[MAX_GPUS];
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static entry *entries; /* the newest first */
static uint64_t device_bytes[FIRST_GPU_NODE + MAX_GPUS];

static void *map_pages(uint64_t bytes, int protection) {
    void *pages = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static void destroy(entry *dead) {
    allocation *memory = &dead->shared;
    free((void *)memory->instructions);
    if (memory->kind == ALLOCATION_DEVICE && memory->contents) {
        munmap(memory->contents, 2 * dead->reserved_bytes);
    }
    munmap(dead->reservation, dead->reserved_bytes + PAGE_BYTES);
    free(dead);
}

/* Reserves addresses for `bytes` that start `skew` into a page. */
static entry *create(allocation_kind kind, uint64_t skew, uint64_t bytes) {
    uint64_t reserved_bytes = (skew + bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    entry *created = calloc(1, sizeof *created);
    uint8_t *reservation = created ? map_pages(reserved_bytes + PAGE_BYTES, PROT_NONE) : NULL;
    if (!reservation) {
        free(created);
        return NULL;
    }
    created->shared.kind = kind;
    created->shared.address = (uintptr_t)reservation + skew;
    created->shared.bytes = bytes;
    created->references = 1;
    created->reservation = reservation;
    created->reserved_bytes = reserved_bytes;
    return created;
}

static bool give_contents(entry *created) {
    allocation *memory = &created->shared;
    if (memory->kind == ALLOCATION_HOST) {
        memory->contents = created->reservation;
        return mprotect(memory->contents, created->reserved_bytes, PROT_READ | PROT_WRITE) == 0;
    }
    if (memory->kind == ALLOCATION_DEVICE) {
        memory->contents = map_pages(2 * created->reserved_bytes, PROT_READ | PROT_WRITE);
        if (!memory->contents) {
            return false;
        }
        memory->writers = (uint32_t *)(memory->contents + created->reserved_bytes);
        memset(memory->contents, SOIL, memory->bytes < SOILED_BYTES ? memory->bytes : SOILED_BYTES);
    }
    return true;
}

static uint64_t device_bytes_of(const entry *counted) {
    return counted->shared.kind == ALLOCATION_DEVICE ? counted->reserved_bytes : 0;
}

/* Takes ownership of the entry, even when its GPU has no room for it. */
static HSAKMT_STATUS publish(entry *created) {
    pthread_mutex_lock(&lock);
    uint64_t total = device_bytes[created->node] + device_bytes_of(created);
    bool fits = total <= model_settings()->memory_bytes;
    if (fits) {
        device_bytes[created->node] = total;
        created->next = entries;
        entries = created;
    }
    pthread_mutex_unlock(&lock);
    if (!fits) {
        destroy(created);
    }
    return fits ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_NO_MEMORY;
}

static uint64_t host_address(const entry *named) {
    const allocation *memory = &named->shared;
    return memory->kind == ALLOCATION_LOCKED ? (uintptr_t)memory->contents : memory->address;
}

/* The runtime names locked memory by either of its addresses. Returns the link to the entry, which
 * holds NULL if there is none. An entry that starts at the pointer wins, since locks may overlap.
 */
static entry **find(const void *pointer) {
    uint64_t address = (uintptr_t)pointer;
    entry **around = NULL;
    entry **link = &entries;
    for (; *link; link = &(*link)->next) {
        const allocation *memory = &(*link)->shared;
        if (address == host_address(*link)) {
            return link;
        }
        if (!around && (address - host_address(*link) < memory->bytes ||
                        address - memory->address < memory->bytes)) {
            around = link;
        }
    }
    return around ? around : link;
}

allocation *retain_allocation(uint64_t address) {
    pthread_mutex_lock(&lock);
    entry *found = entries;
    while (found && address - found->shared.address >= found->shared.bytes) {
        found = found->next;
    }
    if (found) {
        found->references++;
    }
    pthread_mutex_unlock(&lock);
    return (allocation *)found;
}

void release_allocation(allocation *released) {
    entry *owner = (entry *)released;
    pthread_mutex_lock(&lock);
    bool is_last = --owner->references == 0;
    pthread_mutex_unlock(&lock);
    if (is_last) {
        destroy(owner);
    }
}

void trim_allocation(uint64_t address, uint64_t bytes) {
    pthread_mutex_lock(&lock);
    entry *found = *find(host_pointer(address));
    if (found && found->shared.kind == ALLOCATION_DEVICE && found->shared.address == address) {
        found->shared.bytes = bytes;
    }
    pthread_mutex_unlock(&lock);
}

HSAKMT_STATUS hsaKmtAllocMemory(HSAuint32 node, HSAuint64 bytes, HsaMemFlags flags,
                                void **address) {
    allocation_kind kind = ALLOCATION_DEVICE;
    if (flags.ui32.Scratch) {
        kind = ALLOCATION_SCRATCH;
    } else if (node == HOST_NODE || flags.ui32.HostAccess) {
        kind = ALLOCATION_HOST;
    }
    entry *created = create(kind, 0, bytes);
    if (!created) {
        return HSAKMT_STATUS_NO_MEMORY;
    }
    if (!give_contents(created)) {
        destroy(created);
        return HSAKMT_STATUS_NO_MEMORY;
    }
    created->node = node;
    created->flags = flags;
    void *reservation = created->reservation;
    HSAKMT_STATUS status = publish(created);
    *address = status == HSAKMT_STATUS_SUCCESS ? reservation : NULL;
    return status;
}

HSAKMT_STATUS hsaKmtRegisterMemoryWithFlags(void *address, HSAuint64 bytes, HsaMemFlags flags) {
    entry *created = create(ALLOCATION_LOCKED, (uintptr_t)address % PAGE_BYTES, bytes);
    if (!created) {
        return HSAKMT_STATUS_NO_MEMORY;
    }
    created->shared.contents = address;
    created->flags = flags;
    return publish(created);
}

static HSAKMT_STATUS withdraw(const void *address, bool is_locked) {
    pthread_mutex_lock(&lock);
    entry **link = find(address);
    entry *found = *link;
    bool matches = found && (found->shared.kind == ALLOCATION_LOCKED) == is_locked;
    if (matches) {
        *link = found->next;
        found->shared.mapped_nodes = 0;
        device_bytes[found->node] -= device_bytes_of(found);
    }
    pthread_mutex_unlock(&lock);
    if (!matches) {
        return HSAKMT_STATUS_MEMORY_NOT_REGISTERED;
    }
    release_allocation(&found->shared);
    return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtFreeMemory(void *address, HSAuint64 bytes) {
    (void)bytes;
    return withdraw(address, false);
}

HSAKMT_STATUS hsaKmtDeregisterMemory(void *address) {
    return withdraw(address, true);
}

static HSAKMT_STATUS map_to(const void *address, uint32_t nodes, HSAuint64 *gpu_address) {
    pthread_mutex_lock(&lock);
    entry *found = *find(address);
    if (found && found->shared.kind != ALLOCATION_SCRATCH) {
        found->shared.mapped_nodes = nodes;
    }
    if (found && gpu_address) {
        *gpu_address = found->shared.address + ((uintptr_t)address - host_address(found));
    }
    pthread_mutex_unlock(&lock);
    return found ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_MEMORY_NOT_REGISTERED;
}

/* NOLINTBEGIN(readability-non-const-parameter): hsakmt.h fixes the signature. */
HSAKMT_STATUS hsaKmtMapMemoryToGPUNodes(void *address, HSAuint64 bytes, HSAuint64 *gpu_address,
                                        HsaMemMapFlags flags, HSAuint64 count, HSAuint32 *nodes) {
    (void)bytes;
    (void)flags;
    uint32_t set = 0;
    for (uint64_t i = 0; i < count; i++) {
        set |= 1U << nodes[i];
    }
    return map_to(address, set, gpu_address);
}
/* NOLINTEND(readability-non-const-parameter) */

HSAKMT_STATUS hsaKmtMapMemoryToGPU(void *address, HSAuint64 bytes, HSAuint64 *gpu_address) {
    (void)bytes;
    uint32_t every_gpu = ((1U << model_settings()->gpu_count) - 1) << FIRST_GPU_NODE;
    return map_to(address, every_gpu, gpu_address);
}

HSAKMT_STATUS hsaKmtUnmapMemoryToGPU(void *address) {
    return map_to(address, 0, NULL);
}

static HsaPointerInfo describe(entry *found) {
    bool is_locked = found->shared.kind == ALLOCATION_LOCKED;
    HsaPointerInfo info = {
        .Type = is_locked ? HSA_POINTER_REGISTERED_USER : HSA_POINTER_ALLOCATED,
        .Node = found->node,
        .MemFlags = found->flags,
        .CPUAddress = host_pointer(host_address(found)),
        .GPUAddress = found->shared.address,
        .SizeInBytes = is_locked ? found->shared.bytes : found->reserved_bytes,
        .MappedNodes = found->node_list,
    };
    for (uint32_t node = FIRST_GPU_NODE; node < FIRST_GPU_NODE + MAX_GPUS; node++) {
        if (is_mapped(&found->shared, node)) {
            found->node_list[info.NMappedNodes++] = node;
        }
    }
    return info;
}

HSAKMT_STATUS hsaKmtQueryPointerInfo(const void *pointer, HsaPointerInfo *info) {
    pthread_mutex_lock(&lock);
    entry *found = *find(pointer);
    *info = found ? describe(found) : (HsaPointerInfo){.Type = HSA_POINTER_UNKNOWN};
    pthread_mutex_unlock(&lock);
    return found ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_ERROR;
}
