#include "tests/unit/graphs/bench.h"

#include <stdlib.h>
#include <string.h>

enum {
    ITEMS = 150,
    NODE_UNITS = sizeof(node) / HEAP_ALIGNMENT
};

static uint64_t nodes;
static uint32_t data;
static heap_globals *globals;

TestSuite(graphs, .init = open_bench);

static node *node_of(uint32_t item) {
    return at(elements_of(nodes)[item]);
}

/* A ring of nodes, after an array of them that is `length` long. Node i has the value 10 * i. */
static void make_ring(int32_t length, uint32_t room) {
    data = new_outside_array(ITEMS, ACCESS_WRITE);
    globals = begin_graph();
    nodes = new_object(NODE_ARRAY, length);
    for (uint32_t item = 0; item < ITEMS; item++) {
        elements_of(nodes)[item] = new_object(NODE, 0);
    }
    for (uint32_t item = 0; item < ITEMS; item++) {
        *node_of(item) = (node){{.class_id = NODE},
                                elements_of(nodes)[(item + 1) % ITEMS],
                                data,
                                10 * item,
                                REFERENCE_UNSENT};
    }
    end_graph(room);
    run.arguments = &nodes;
}

/* node = nodes[nodes.length - 1 - x]; node.data[x] = node.next.value */
static const char follow[] = "arguments ref, " HIDDEN "b0:\n"
                             " v0 = i32 length argument0\n"
                             " v1 = i32 sub v0, 1\n"
                             " v2 = i32 sub v1, item_x\n"
                             " v3 = ref load L argument0, v2, true\n"
                             " v4 = ref load L #1 v3, 0, true\n"
                             " v5 = ref load L #1 v3, 1, true\n"
                             " v6 = i32 load I #1 v4, 2, true\n"
                             " store I v5, item_x, true, v6\n"
                             " return\n";

/* The array is longer than what the hsa driver relocates at once. */
Test(graphs, lead_a_kernel_through_arrays_and_fields_to_an_outside_array) {
    const int32_t length = 600000;
    load_kernel(follow, false);
    make_ring(length, 0);
    for (int32_t item = 0; item < ITEMS; item++) {
        elements_of(nodes)[length - 1 - item] = elements_of(nodes)[item];
    }
    size_t bytes = bytes_of_units(globals->top);
    void *before = memcpy(malloc(bytes), globals, bytes);
    cr_assert(launch(ITEMS, 1), "%s", error.message);
    for (uint32_t item = 0; item < ITEMS; item++) {
        cr_assert_eq(elements_of(data)[item], 10 * ((item + 1) % ITEMS));
    }
    cr_assert_eq(memcmp(before, globals, bytes), 0);
    free(before);
}

/* nodes[x] = new Node(nodes[x], nodes[x].data, x), or a record of the old node if there is no room
 */
static const char prepend[] = "arguments ref, " HIDDEN "allocates\n"
                              "b0:\n"
                              " v0 = ref load L argument0, item_x, true\n"
                              " v1 = ref load L #1 v0, 1, true\n"
                              " v2 = i64 atomic_add J #1 argument1, 0, true, i64:2\n"
                              " v3 = i64 load J #1 argument1, 1, true\n"
                              " v4 = i64 min v2, v3\n"
                              " v5 = i32 convert v4\n"
                              " v6 = i32 address argument1\n"
                              " v7 = i32 add v5, v6\n"
                              " v8 = ref reference v7\n"
                              " v9 = i64 add v2, i64:1\n"
                              " v10 = bool lt v9, v3\n"
                              " v11 = i32 select v10, 11, 0\n"
                              " store I private #1 v8, -4, true, v11\n"
                              " store I private #1 v8, -3, true, 0\n"
                              " guard v10, heap_full \"\" at \"K\" \"k\" \"()V\" 0 0 [ v0, v1 | ]\n"
                              " store L private #1 v8, 0, true, v0\n"
                              " store L private #1 v8, 1, true, v1\n"
                              " store I private #1 v8, 2, true, item_x\n"
                              " store L private #1 v8, 3, true, ref:0\n"
                              " store L argument0, item_x, true, v8\n"
                              " return\n";

static void assert_prepended(uint32_t room, uint32_t deopt_count) {
    load_kernel(prepend, false);
    kernel->layout.allocates = run.graph.is_written = true;
    make_ring(ITEMS, room);
    uint32_t first_node = elements_of(nodes)[0];
    uint64_t old_top = globals->top;
    cr_assert(launch(ITEMS, 1), "%s", error.message);
    cr_assert_eq(globals->top, old_top + ITEMS * NODE_UNITS);
    cr_assert_eq(records.item_count, deopt_count);

    for (uint32_t item = 0; item < ITEMS; item++) {
        uint32_t old = first_node + item * NODE_UNITS;
        const node *head = node_of(item);
        if (head == at(old)) {
            const wire_record *record = (const wire_record *)record_list_read(&records, 1).bytes;
            cr_assert(record->work_item == item && record->values[0] == old &&
                      record->values[1] == data);
        } else {
            cr_assert(head->header.class_id == NODE && head->next == old && head->data == data &&
                      head->value == item && head->unread == 0);
        }
        const node *kept = at(old);
        cr_assert(kept->next == first_node + (item + 1) % ITEMS * NODE_UNITS &&
                  kept->unread == REFERENCE_UNSENT);
    }
}

Test(graphs, come_back_with_new_objects_and_the_clients_references) {
    assert_prepended(1000, 0);
}

Test(graphs, that_fill_up_end_at_a_header_of_class_zero) {
    assert_prepended(100 * NODE_UNITS + 1, ITEMS - 100);
    cr_assert_eq(((heap_header *)at(run.graph.globals + run.graph.limit - 1))->class_id, 0);
}

/* Plants a fault, and takes it out again. */
#define REFUSED(place, wrong, cause)                                                               \
    do {                                                                                           \
        __typeof__(place) right = place;                                                           \
        (place) = wrong;                                                                           \
        cr_assert_not(launch(ITEMS, 1));                                                           \
        cr_assert(error.code == RPC_BAD_REFERENCE && strstr(error.message, cause), "%s",           \
                  error.message);                                                                  \
        (place) = right;                                                                           \
    } while (0)

Test(graphs, are_refused_for_each_fault_in_their_headers) {
    load_kernel(follow, false);
    make_ring(ITEMS, 10);
    heap_header *last = &node_of(ITEMS - 1)->header;
    heap_header *array = at(nodes);
    REFUSED(globals->header.class_id, NODE, "not with the globals");
    REFUSED(globals->top, 1, "top is 1,");
    REFUSED(globals->top, globals->limit + 1, "to the limit");
    REFUSED(globals->limit, UINT64_C(1) << 32 | right, "has room for only");
    REFUSED(globals->top, right - 1, "runs past the graph's top");
    REFUSED(globals->top, right + 1, "of class 0");
    REFUSED(array->length, INT32_MAX, "runs past the graph's top");
    REFUSED(array->length, -1, "no object that the kernel's layout has");
    REFUSED(last->length, 1, "no object that the kernel's layout has");
    REFUSED(last->class_id, HEAP_REFERENCE, "no object that the kernel's layout has");
    REFUSED(last->class_id, CLASS_COUNT, "no object that the kernel's layout has");
    REFUSED(last->class_id, FRAME, "cannot be there");
    REFUSED(last->class_id, HEAP_GLOBALS, "cannot be there");
    REFUSED(last->monitor, MONITOR_HELD, "eight zero bytes");
    cr_assert(launch(ITEMS, 1), "%s", error.message);
}

Test(graphs, are_refused_for_each_reference_that_leads_nowhere) {
    load_kernel(follow, false);
    make_ring(ITEMS, 10);
    node *first = node_of(0);
    uint32_t start = (uint32_t)nodes - 2;
    REFUSED(first->next, right + 1, "into the middle");
    REFUSED(nodes, right + 1, "into the middle");
    REFUSED(first->next, start, "field next of");
    REFUSED(first->next, start + (uint32_t)globals->top, "to no object");
    REFUSED(first->data, data + 1, "field data of");
    REFUSED(first->unread, REFERENCE_VIRTUAL, "to no object");
    REFUSED(first->next, REFERENCE_UNSENT, "but the kernel reads it");
    REFUSED(elements_of(nodes)[7], REFERENCE_IN_STACK, "element 7 of");
    ((kernel_argument *)kernel->arguments)[0].access = ACCESS_READ;
    REFUSED(elements_of(nodes)[7], REFERENCE_UNSENT, "but the kernel reads it");
    cr_assert(launch(ITEMS, 1), "%s", error.message);
}
