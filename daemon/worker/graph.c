#include "daemon/worker/graph.h"

#include "protocol/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

segment *graph_find(const client_heap *heap, const heap_layout *layout, uint32_t reference,
                    device_graph *graph, rpc_error *error) {
    uint64_t offset = bytes_of_units(reference);
    segment *home = heap_segment_at(heap, offset);
    uint64_t room = home ? units_of_bytes(home->offset + home->bytes - offset) : 0;
    if (room < units_of_bytes(sizeof(heap_globals))) {
        rpc_fail(error, RPC_BAD_REFERENCE,
                 "'graph' points to offset %" PRIu64 ", where no segment can hold the globals",
                 offset);
        return NULL;
    }
    heap_globals globals = *(const volatile heap_globals *)(heap->base + offset);
    uint64_t least = units_of_bytes(object_bytes(layout, globals.header));
    if (globals.header.class_id != HEAP_GLOBALS) {
        rpc_fail(error, RPC_BAD_REFERENCE, "the graph starts with class %u, not with the globals",
                 globals.header.class_id);
    } else if (globals.top == 0 || globals.top < least || globals.top > globals.limit) {
        rpc_fail(error, RPC_BAD_REFERENCE,
                 "the graph's top is %" PRIu64 ", but must be from the globals' end at %" PRIu64
                 " to the limit at %" PRIu64,
                 globals.top, least, globals.limit);
    } else if (globals.limit >= room) {
        rpc_fail(error, RPC_BAD_REFERENCE,
                 "the graph's limit is %" PRIu64 ", but its segment has room for only %" PRIu64,
                 globals.limit, room - 1);
    } else {
        *graph = (device_graph){
            .globals = reference, .top = (uint32_t)globals.top, .limit = (uint32_t)globals.limit};
        return home;
    }
    return NULL;
}

/* References may lead forwards, so they are compared with the objects' starts only at the end. */
typedef struct graph_checker {
    const device_run *run;
    const compiled_kernel *kernel;
    object_walk walk;
    uint64_t *starts; /* both have a bit for each unit below the top */
    uint64_t *targets;
    rpc_error *error;
} graph_checker;

static void set_bit(uint64_t *bits, uint64_t index) {
    bits[index / 64] |= UINT64_C(1) << (index % 64);
}

static uint32_t current_reference(const graph_checker *self) {
    return self->run->graph.globals + (uint32_t)units_of_bytes(self->walk.start);
}

static int compare_references(const void *reference, const void *object) {
    uint32_t wanted = *(const uint32_t *)reference;
    uint32_t found = ((const device_object *)object)->reference;
    return (wanted > found) - (wanted < found);
}

#define NO_OBJECT UINT32_MAX

/* The class of what the reference leads to, provided that an object starts there. */
static inline uint32_t follow(graph_checker *self, uint32_t reference) {
    const device_run *run = self->run;
    uint32_t unit = reference - run->graph.globals;
    if (unit > 0 && unit < run->graph.top) {
        set_bit(self->targets, unit);
        return *(const volatile uint32_t *)(self->walk.bytes + bytes_of_units(unit));
    }
    if (reference == 0) {
        return HEAP_NULL;
    }
    const device_object *outside = bsearch(&reference, run->objects, run->object_count,
                                           sizeof *run->objects, compare_references);
    return outside ? outside->class_id : NO_OBJECT;
}

static inline bool admit(graph_checker *self, uint32_t reference, class_bits misfits) {
    uint32_t class_id = follow(self, reference);
    return class_id != NO_OBJECT && !class_bits_hold(misfits, class_id);
}

static bool fail_at(graph_checker *self, const char *kind, const char *name, uint32_t reference) {
    const char *fault = "which is to no object of the graph, no argument and nothing 'outside'";
    if (reference == REFERENCE_UNSENT) {
        fault = "but the kernel reads it";
    } else if (follow(self, reference) != NO_OBJECT) {
        fault = "which is to an object of the wrong class";
    }
    return rpc_fail(self->error, RPC_BAD_REFERENCE,
                    "%s %.200s of the graph's object %u (%.200s) holds the reference %u, %s", kind,
                    name, current_reference(self),
                    heap_class_name(&self->kernel->layout, self->walk.header.class_id), reference,
                    fault);
}

static bool check_fields(graph_checker *self, const layout_class *type) {
    const uint8_t *object = self->walk.bytes + self->walk.start;
    for (uint32_t index = 0; index < type->field_count; index++) {
        const layout_field *field = &self->kernel->layout.fields[type->fields[index]];
        if (field->kind != HEAP_REFERENCE) {
            continue;
        }
        uint32_t reference = *(const volatile uint32_t *)(object + field->offset);
        if (reference == REFERENCE_UNSENT ? field->usage.read
                                          : !admit(self, reference, field->misfits)) {
            return fail_at(self, "field", field->name.name, reference);
        }
    }
    return true;
}

/* An argument has an access of its own. */
static bool reads_elements(const graph_checker *self) {
    for (uint32_t index = 0; index < self->kernel->argument_count; index++) {
        const kernel_argument *argument = &self->kernel->arguments[index];
        if (argument->type == 'L' && self->run->arguments[index] == current_reference(self)) {
            return argument->access == ACCESS_READ || argument->access == ACCESS_WRITE;
        }
    }
    return self->kernel->layout.elements[HEAP_REFERENCE].read;
}

static bool check_elements(graph_checker *self, const layout_class *type) {
    const volatile uint32_t *elements =
        (const volatile uint32_t *)(self->walk.bytes + self->walk.start + type->bytes);
    bool may_be_unsent = false;
    for (int32_t index = 0; index < self->walk.header.length; index++) {
        uint32_t reference = elements[index];
        if (reference == REFERENCE_UNSENT) {
            may_be_unsent = may_be_unsent || !reads_elements(self);
        }
        if (reference == REFERENCE_UNSENT ? !may_be_unsent
                                          : !admit(self, reference, type->misfits)) {
            char number[16];
            snprintf(number, sizeof number, "%d", index);
            return fail_at(self, "element", number, reference);
        }
    }
    return true;
}

static bool fail_as_header(const graph_checker *self, const char *fault) {
    heap_header header = self->walk.header;
    return rpc_fail(self->error, RPC_BAD_REFERENCE,
                    "the graph's object %u, of class %u and length %d, %s", current_reference(self),
                    header.class_id, header.length, fault);
}

static bool check_object(graph_checker *self) {
    heap_header header = self->walk.header;
    if (header.monitor != MONITOR_FREE || header.reserved != 0) {
        return fail_as_header(self, "has a header that does not end with eight zero bytes");
    }
    set_bit(self->starts, units_of_bytes(self->walk.start));
    const layout_class *type = layout_class_of(&self->kernel->layout, header.class_id);
    if (!type) {
        return true;
    }
    if (type->form == FORM_FRAME || (type->form == FORM_GLOBALS && self->walk.start > 0)) {
        return fail_as_header(self, "is of a class that cannot be there");
    }
    return type->form == FORM_ARRAY ? check_elements(self, type) : check_fields(self, type);
}

static bool check_objects(graph_checker *self) {
    while (object_walk_step(&self->walk)) {
        if (!check_object(self) ||
            atomic_load_explicit(&self->run->cancelled, memory_order_relaxed)) {
            return false;
        }
    }
    return self->walk.start == self->walk.size ||
           fail_as_header(self, object_bytes(&self->kernel->layout, self->walk.header)
                                    ? "runs past the graph's top"
                                    : "is no object that the kernel's layout has");
}

static bool check_targets(graph_checker *self, size_t word_count) {
    for (uint32_t index = 0; index < self->kernel->argument_count; index++) {
        if (self->kernel->arguments[index].type == 'L') {
            follow(self, (uint32_t)self->run->arguments[index]);
        }
    }
    for (size_t word = 0; word < word_count; word++) {
        uint64_t strays = self->targets[word] & ~self->starts[word];
        if (strays) {
            return rpc_fail(self->error, RPC_BAD_REFERENCE,
                            "the reference %zu leads into the middle of one of the graph's objects",
                            self->run->graph.globals + 64 * word + __builtin_ctzll(strays));
        }
    }
    return true;
}

bool graph_check(const device_run *run, const uint8_t *heap, rpc_error *error) {
    if (!run->graph.globals) {
        return true;
    }
    const compiled_kernel *kernel = run->program->kernel;
    size_t word_count = run->graph.top / 64 + 1;
    graph_checker self = {.run = run,
                          .kernel = kernel,
                          .walk = {.layout = &kernel->layout,
                                   .bytes = heap + bytes_of_units(run->graph.globals),
                                   .size = bytes_of_units(run->graph.top)},
                          .starts = allocate(word_count, sizeof(uint64_t)),
                          .targets = allocate(word_count, sizeof(uint64_t)),
                          .error = error};
    bool is_sound = check_objects(&self) && check_targets(&self, word_count);
    free(self.targets);
    free(self.starts);
    return is_sound;
}
