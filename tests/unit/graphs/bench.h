/* Runs kernels that are written as IR, with a layout made by hand, on the driver that $DRIVER names
 * (by default, cpu). Each test is a process of its own, so all is global and nothing is freed. */
#pragma once

#include "daemon/worker/graph.h"

#include <criterion/criterion.h>

enum {
    NODE = HEAP_FIRST_OWN_CLASS,
    NODE_ARRAY,
    FRAME,
    CLASS_COUNT
};

/* A FRAME has the same fields. */
typedef struct node {
    heap_header header;
    uint32_t next;
    uint32_t data;
    uint32_t value;
    uint32_t unread; /* a reference too */
} node;

/* The hidden arguments, which end a kernel's. An access to subject #1 is at its own index. */
#define HIDDEN "ref, i32, i32, i32, i32\n"

extern client_heap heap;
extern compiled_kernel *kernel;
extern device_run run;
extern record_list records;
extern rpc_error error;

/* A suite's .init. */
void open_bench(void);

/* Compiles and loads. With `has_stack`, every site's last two values are its stack's bounds. */
void load_kernel(const char *source, bool has_stack);

void *at(uint32_t reference);
uint32_t *elements_of(uint32_t array);

/* An int[] outside the graph, which is listed among the run's objects. */
uint32_t new_outside_array(int32_t length, array_access access);

/* A graph is begun, given objects of zeros, and ended with room for that many more units. */
heap_globals *begin_graph(void);
uint32_t new_object(uint32_t class_id, int32_t length);
void end_graph(uint32_t room);

/* Checks the graph and runs the kernel, as a worker would. */
bool launch(uint32_t width, uint32_t height);
