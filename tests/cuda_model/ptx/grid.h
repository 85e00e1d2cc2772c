/* Runs a program's threads, on the calling thread of the host. */
#pragma once

#include "tests/cuda_model/address_space.h"
#include "tests/cuda_model/ptx/program.h"
#include "tests/cuda_model/results.h"

typedef struct grid {
    const program *program;
    uint32_t blocks[3];
    uint32_t block_threads[3];
    uint32_t gpu;
    _Alignas(16) uint8_t parameters[MAX_PARAMETER_BYTES];

    /* What this launch's stores and read-only loads leave in a region's marks, or zero for none. */
    uint8_t written_mark, cached_mark;
    cuda_result result;
} grid;

struct thread {
    grid *grid;
    const instruction *next; /* NULL once it has ended */
    word *registers;
    uint8_t *local;
    uint32_t patience; /* the back edges left of its turn */
};

/* The first fault ends the launch, and is described on stderr. */
cuda_result grid_run(grid *self);

/* Returns NULL, for a handler to return in turn. */
__attribute__((cold, format(printf, 4, 5))) const instruction *
thread_fault(thread *self, const instruction *at, cuda_result result, const char *format, ...);
