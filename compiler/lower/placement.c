#include "compiler/analysis/memory.h"
#include "compiler/analysis/sharing.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/objects.h"

typedef struct placer {
    ir_function *function;
    const uint8_t *homes;
    array_set published; /* the places where other work items may find new objects */
    bool is_watched;     /* and some do look there */
} placer;

static unsigned home_of(const placer *self, const ir_node *node, uint32_t position) {
    return self->homes[input(node, position)->id];
}

static void note_usage(object_model *model, const ir_node *access) {
    heap_usage *usage = access->subject ? &field_at(model, access->subject)->usage
                                        : &model->elements[access->immediate];
    model->needs_graph |= access->subject || access->immediate == HEAP_REFERENCE;
    if (access->subject || input(access, ELEMENT_ARRAY)->operation != IR_ARGUMENT) {
        usage->read |= access->operation != IR_STORE;
        usage->written |= node_has(access, WRITES);
    }
}

static bool publishes(const placer *self, const ir_node *node) {
    return is_side_effect(node) && (home_of(self, node, ELEMENT_VALUE) & HOME_HEAP);
}

static void place_node(placer *self, ir_node *node) {
    object_model *model = self->function->objects;
    if (node->operation == IR_ALLOCATE && self->homes[node->id] == HOME_HEAP) {
        node->access |= ALLOCATION_IS_SHARED;
        model->allocates = true;
        model->needs_graph = true;
    } else if (node->operation == IR_ALLOCATE || node->operation == IR_CALL) {
        model->needs_stack = true;
    }
    if (!node_has(node, HAS_ARRAY)) {
        return;
    }
    unsigned homes = home_of(self, node, ELEMENT_ARRAY);
    node->access |= homes & HOME_SHARED ? 0 : ACCESS_IS_PRIVATE;
    node->access |= homes & HOME_CLIENT ? 0 : ACCESS_IS_NEW;
    if (homes & HOME_CLIENT) {
        note_usage(model, node);
    }
    if (publishes(self, node)) {
        array_set_add(&self->published, node);
    }
}

static bool watches(const placer *self, const ir_node *node) {
    return node->operation == IR_LOAD && node->type == TYPE_REF &&
           !(node->access & ACCESS_IS_PRIVATE) && array_set_may_hold(&self->published, node);
}

/* Java lets a race deliver an object, but never one without its class or its final fields. */
static void fence_publication(const placer *self) {
    for_each_value (block, &self->function->blocks) {
        ir_builder at = {self->function, block, NULL};
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            if (publishes(self, node)) {
                emit_fence(&at, FENCE_RELEASE);
            }
            ir_append(self->function, block, node);
            if (watches(self, node)) {
                emit_fence(&at, FENCE_ACQUIRE);
            }
        }
    }
}

/* Whether it may store an object on the stack in one that was made before `loop`, or before the
 * current call if that is NULL. */
static bool retains(const placer *self, const ir_loop *loop, const ir_node *node) {
    if (!node_has(node, WRITES) || !(home_of(self, node, ELEMENT_VALUE) & HOME_STACK)) {
        return false;
    }
    const ir_node *holder = input(node, ELEMENT_ARRAY);
    return holder->operation != IR_ALLOCATE || (loop && !loop_contains(loop, holder->block));
}

static bool subroutines_retain(const placer *self) {
    bool found = false;
    for_each_value (block, &self->function->blocks) {
        for_each_value (node, &block->nodes) {
            found |= is_in_subroutine(self->function, block) && retains(self, NULL, node);
        }
    }
    return found;
}

static bool leaves_only_garbage(const placer *self, const ir_loop *loop, bool calls_retain) {
    bool allocates = false;
    bool keeps = false;
    for_each_value (phi, &loop->header->phis) {
        keeps |= (home_of(self, phi, FROM_LATCH) & HOME_STACK) != 0;
    }
    for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
        for_each_value (node, &self->function->blocks.items[index]->nodes) {
            bool calls = node->operation == IR_CALL;
            allocates |=
                calls || (node->operation == IR_ALLOCATE && self->homes[node->id] == HOME_STACK);
            keeps |= calls ? calls_retain : retains(self, loop, node);
        }
    }
    return allocates && !keeps;
}

/* Where no object outlives its iteration, each iteration uses the same memory. */
static void reclaim_in_loops(const placer *self) {
    ir_function *function = self->function;
    bool calls_retain = subroutines_retain(self);
    for_each_value (loop, &function->loops) {
        if (leaves_only_garbage(self, loop, calls_retain)) {
            ir_builder before = {function, loop->preheader, NULL};
            ir_builder after = {function, loop->latch, NULL};
            uint32_t top = function->objects->stack_top;
            emit_set(&after, top, emit_get(&before, top));
        }
    }
}

void place_objects(ir_function *function) {
    object_model *model = function->objects;
    forget_placement(model);
    placer self = {.function = function, .homes = find_homes(function)};
    bool uses_stack_objects = false;
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            place_node(&self, node);
            uses_stack_objects |=
                node->operation == IR_ALLOCATE && self.homes[node->id] == HOME_STACK;
        }
    }
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            self.is_watched |= watches(&self, node);
        }
    }
    function->allocates |= model->allocates || model->needs_stack;
    if (model->needs_stack) {
        model->stack_top = add_variable(function, TYPE_I32);
        model->stack_frame = add_variable(function, TYPE_I32);
    }
    if (uses_stack_objects) {
        reclaim_in_loops(&self);
    }
    if (self.is_watched) {
        fence_publication(&self);
    }
}

const source_position *find_stranded_allocation(const ir_function *function) {
    const source_position *stranded = NULL;
    const source_position *on_stack = NULL;
    bool resumes = false;
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            if (!node_has(node, HAS_STATE)) {
                continue;
            }
            const ir_site *site = node->site;
            if (node->operation == IR_ALLOCATE &&
                class_at(function->objects, node->subject)->is_device_only) {
                *(node->access & ALLOCATION_IS_SHARED ? &stranded : &on_stack) = site->position;
            }
            resumes |= site->frame_count > 0;
            for (uint32_t i = 0; i < site->object_count && !stranded; i++) {
                stranded = site->objects[i].device_only;
            }
        }
    }
    return stranded || !resumes ? stranded : on_stack;
}
