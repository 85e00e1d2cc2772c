#include "daemon/device/guard_pages.h"

#include "daemon/device/objects.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#define PAGE_BYTES (4 * KIB)

static struct {
    device_driver driver; /* the real one, but for `run` */
    const device_driver *real;
    device_host area;
    bool touches_page_before;
    pthread_mutex_t turn;
} guarded = {.turn = PTHREAD_MUTEX_INITIALIZER};

/* A run's arrays, in their places among the guard pages. */
typedef struct removal {
    device_object *objects;
    relocation away;
    relocation back;
    uint64_t bytes; /* of the area */
} removal;

static uint8_t *address_of(uint32_t reference) {
    return guarded.area.heap + bytes_of_units(reference);
}

static bool move_away(removal *self, device_object *object, rpc_error *error) {
    uint64_t start = guarded.area.own_offset + self->bytes + PAGE_BYTES;
    uint64_t bytes = roundup(object->bytes, PAGE_BYTES);
    if (self->bytes + bytes + 2 * PAGE_BYTES > guarded.area.own_bytes) {
        return rpc_fail(error, RPC_LIMIT_EXCEEDED, "the arrays are too large for guard pages");
    }
    if (mprotect(guarded.area.heap + start, bytes, PROT_READ | PROT_WRITE) < 0) {
        return rpc_fail(error, RPC_SYSTEM, "cannot place guard pages: %s", strerror(errno));
    }
    self->bytes += PAGE_BYTES + bytes;
    uint64_t slack = guarded.touches_page_before ? 0 : (bytes - object->bytes) / HEAP_ALIGNMENT;
    uint32_t place = (uint32_t)(units_of_bytes(start) + slack);
    memcpy(address_of(place), address_of(object->reference), object->bytes);
    self->away.moves[self->away.count++] = (reference_move){object->reference, place, 1};
    self->back.moves[self->back.count++] = (reference_move){place, object->reference, 1};
    object->reference = place;
    return true;
}

/* The walk ends by itself where the run's allocations did. */
static void relocate_graph(const device_run *run, const relocation *moves) {
    if (run->graph.globals) {
        uint8_t *graph = address_of(run->graph.globals);
        uint64_t top = ((const volatile heap_globals *)graph)->top;
        object_walk walk = {.layout = &run->program->kernel->layout,
                            .bytes = graph,
                            .size = bytes_of_units(MIN(top, run->graph.limit))};
        relocate_window(moves, &walk, graph, 0, walk.size);
    }
}

/* `cancel` knows a run by its address, so the real driver must get this very one. */
static bool run_away(device *self, device_run *run, const removal *moved, rpc_error *error) {
    const compiled_kernel *kernel = run->program->kernel;
    const uint64_t *arguments = run->arguments;
    const device_object *objects = run->objects;
    uint64_t relocated[MAX_KERNEL_ARGUMENTS];
    for (uint32_t index = 0; index < kernel->argument_count; index++) {
        bool is_reference = kernel->arguments[index].type == 'L';
        relocated[index] =
            is_reference ? relocate(&moved->away, (uint32_t)arguments[index]) : arguments[index];
    }
    run->arguments = relocated;
    run->objects = moved->objects;
    relocate_graph(run, &moved->away);
    bool has_run = guarded.real->run(self, run, error);
    relocate_graph(run, &moved->back);
    run->arguments = arguments;
    run->objects = objects;
    if (has_run && !atomic_load(&run->cancelled)) {
        record_list_relocate(run->records, &moved->back);
    }
    for (uint32_t index = 0; index < run->object_count; index++) {
        memmove(address_of(objects[index].reference), address_of(moved->objects[index].reference),
                objects[index].bytes);
    }
    return has_run;
}

static bool run_among_guard_pages(device *self, device_run *run, rpc_error *error) {
    removal moved = {.objects = allocate(run->object_count, sizeof(device_object)),
                     .away.moves = allocate(run->object_count, sizeof(reference_move)),
                     .back.moves = allocate(run->object_count, sizeof(reference_move))};
    pthread_mutex_lock(&guarded.turn);
    bool is_placed = true;
    for (uint32_t index = 0; index < run->object_count && is_placed; index++) {
        moved.objects[index] = run->objects[index];
        is_placed = moved.objects[index].kept || move_away(&moved, &moved.objects[index], error);
    }
    bool has_run = is_placed && run_away(self, run, &moved, error);
    mprotect(guarded.area.heap + guarded.area.own_offset, moved.bytes, PROT_NONE);
    pthread_mutex_unlock(&guarded.turn);
    free(moved.back.moves);
    free(moved.away.moves);
    free(moved.objects);
    return has_run;
}

device *device_open_with_guard_pages(const device_info *info, device_host host, stress_set modes,
                                     rpc_error *error) {
    host.own_bytes /= 2;
    guarded.area = host;
    guarded.area.own_offset += host.own_bytes;
    guarded.touches_page_before = is_stressed(modes, STRESS_PAGE_BEFORE);
    device *self = device_open(info, host, error);
    if (self) {
        guarded.real = self->driver;
        guarded.driver = *self->driver;
        guarded.driver.run = run_among_guard_pages;
        self->driver = &guarded.driver;
    }
    return self;
}
