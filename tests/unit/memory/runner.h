/* Runs kernels that are written as IR on a heap that a test lays out. Each test is a process of its
 * own, so the heap is a global and nothing is freed. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/heap.h"
#include "compiler/support/vector.h"

#include <criterion/criterion.h>

/* ---- What on_cpu.c and on_model.c each supply ---- */

/* Enough work items to contend, and no multiple of a group's lanes. */
extern const int32_t item_count;

const char *target_name(void);
void launch(const compiled_kernel *kernel, uint8_t *heap, size_t heap_bytes,
            const uint64_t *arguments);

/* ---- heap.c ---- */

/* Declares the cap on registers: none, and then the tightest. Each time the heap starts empty. */
#define for_each_budget(registers)                                                                 \
    for (uint32_t registers = 0; clear_heap(), registers < 2; registers++)

void clear_heap(void);

/* Of zeros. An object is an array of its fields, to a kernel. Returns its reference. */
uint32_t new_array(heap_class kind, int32_t length);
heap_header *header_of(uint64_t reference);

/* Without its sign. */
uint64_t element(uint64_t array, heap_class kind, int32_t index);
void set_element(uint64_t array, heap_class kind, int32_t index, uint64_t bits);

/* In the source, $K stands for the letter of `kind`, and $T for its type. */
void run_kernel(const char *source, heap_class kind, uint32_t max_registers,
                const uint64_t *arguments);

#define ARGUMENTS(...) ((const uint64_t[]){__VA_ARGS__})

/* Of each 512 items, the first 128 are chosen, none of the next 128, and then some. So groups are
 * full, empty and partly active, with and without their first lane. */
static inline bool is_chosen(int32_t item) {
    return (item & 256 ? item % 7 % 2 : ~item & 128) != 0;
}

/* Starts a kernel whose first argument is `choices()`. The chosen items go on in b1, and the others
 * in b2. It defines v0 and v1. */
#define IF_CHOSEN                                                                                  \
    "b0:\n"                                                                                        \
    " v0 = i32 load Z argument0, item_x, true\n"                                                   \
    " v1 = bool eq v0, 0\n"                                                                        \
    " branch v1, b2, b1\n"                                                                         \
    "b2 <- b0:\n"                                                                                  \
    " return\n"                                                                                    \
    "b1 <- b0:\n"

uint32_t choices(void);
