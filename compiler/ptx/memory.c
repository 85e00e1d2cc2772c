/* Loads, stores, atomics and fences.
 *
 * In the terms of PTX's memory model, what Java orders is a strong access at the scope of the GPU,
 * between fences. All else is weak. */
#include "compiler/machine/access.h"
#include "compiler/ptx/printer.h"

enum {
    MAX_OFFSET = (1 << 23) - 1 /* what the hardware's instructions hold */
};

static const char *const element_suffixes[HEAP_CLASS_COUNT] = {
    [HEAP_BOOLEAN_ARRAY] = "s8", [HEAP_BYTE_ARRAY] = "s8",    [HEAP_CHAR_ARRAY] = "u16",
    [HEAP_SHORT_ARRAY] = "s16",  [HEAP_INT_ARRAY] = "b32",    [HEAP_LONG_ARRAY] = "b64",
    [HEAP_FLOAT_ARRAY] = "f32",  [HEAP_DOUBLE_ARRAY] = "f64", [HEAP_REFERENCE] = "b32",
};

/* NVIDIA's compiler makes one instruction of these two more often than it does of a mad.wide. */
static const char *print_scaled_sum(ptx_printer *self, const char *base, const char *multiplication,
                                    const char *index, int scale) {
    const char *offset = compute(self, TYPE_I64, multiplication, "%s, %d", index, scale);
    return compute(self, TYPE_I64, "add.s64", "%s, %s", base, offset);
}

const char *print_address(ptx_printer *self, const char *reference) {
    return print_scaled_sum(self, self->heap, "mul.wide.u32", reference, HEAP_ALIGNMENT);
}

const char *object_address(ptx_printer *self, const ir_node *object) {
    return object->operation == IR_ARGUMENT ? self->argument_addresses[object->immediate]
                                            : print_address(self, operand_of(self, object));
}

static const char *place_of(ptx_printer *self, const element_access *element) {
    const char *address = object_address(self, element->array);
    if (element->index) {
        address = print_scaled_sum(self, address, "mul.wide.s32", operand_of(self, element->index),
                                   1 << element->shift);
    }
    return arena_format(self->memory, "[%s+%d]", address, element->offset);
}

/* The fences that publish a new object synchronise only through strong accesses to its reference.
 */
static bool is_strong(const ptx_printer *self, const ir_node *node) {
    return (node->access & ACCESS_IS_VOLATILE) ||
           (node_has(node, HAS_ARRAY) && node->immediate == HEAP_REFERENCE &&
            self->stored.is_fenced && !(node->access & ACCESS_IS_PRIVATE) &&
            array_set_may_hold(&self->stored, node));
}

/* The read-only cache does not see the kernel's stores. */
static bool never_changes(const ptx_printer *self, const ir_node *load) {
    bool may_be_new = self->function->allocates && input(load, 0)->operation != IR_ARGUMENT;
    return !may_be_new && (load->operation != IR_LOAD || !array_set_may_hold(&self->stored, load));
}

static void print_atomic(ptx_printer *self, const ir_node *node, const char *place) {
    const char *result = operand_of(self, node);
    const char *value = operand_of(self, input(node, ELEMENT_VALUE));
    unsigned bits = type_bits(node->type);
    if (node->operation == IR_ATOMIC_COMPARE) {
        print_line(self, "atom.relaxed.gpu.global.cas.b%u %s, %s, %s, %s", bits, result, place,
                   operand_of(self, input(node, ELEMENT_EXPECTED)), value);
    } else {
        print_line(self, "atom.relaxed.gpu.global.%s%u %s, %s, %s",
                   node->operation == IR_ATOMIC_ADD ? "add.u" : "exch.b", bits, result, place,
                   value);
    }
}

void print_access(ptx_printer *self, const ir_node *node) {
    const ir_node *object = input(node, 0);
    if (node->operation == IR_LENGTH && object->operation == IR_ARGUMENT &&
        self->argument_lengths[object->immediate]) {
        print_line(self, "mov.b32 %s, %s", operand_of(self, node),
                   self->argument_lengths[object->immediate]);
        return;
    }
    element_access element = describe_access(node, MAX_OFFSET);
    const char *place = place_of(self, &element);
    const char *suffix = element_suffixes[element.class_id];
    const char *space = is_strong(self, node) ? "relaxed.gpu.global" : "global";
    if (node_has(node, HAS_ARRAY)) {
        self->follows_volatile = node->access & ACCESS_IS_VOLATILE;
    }
    if (node->operation == IR_STORE) {
        print_line(self, "st.%s.%s %s, %s", space, suffix, place,
                   operand_of(self, input(node, ELEMENT_VALUE)));
    } else if (node_has(node, WRITES)) {
        print_atomic(self, node, place);
    } else {
        space = !is_strong(self, node) && never_changes(self, node) ? "global.nc" : space;
        print_line(self, "ld.%s.%s %s, %s", space, suffix, operand_of(self, node), place);
    }
}

/* In PTX two threads may see two stores in different orders, unless fence.sc parts their loads. So
 * one follows every volatile access, a load included. */
void print_fence(ptx_printer *self, fence_kind kind) {
    bool is_total = kind == FENCE_FULL || (kind == FENCE_ACQUIRE && self->follows_volatile);
    print_line(self, "fence.%s.gpu", is_total ? "sc" : "acq_rel");
}
