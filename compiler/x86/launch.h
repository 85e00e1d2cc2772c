/* How a host thread calls the code of the x86-avx2 target.
 *
 * The code is position independent, needs AVX2, FMA, BMI1 and BMI2, and follows the System V
 * convention. Each version of a kernel is a function that runs the work items from `next` up to
 * `end` in row `y`, a group of lanes at a time, and leaves in `next` the first that it did not run:
 *
 *   - The exact version runs them all, unless it is cancelled.
 *   - The optimistic version stops before a group that is not full or that breaks one of its
 *     assumptions. That group has had no effect. Run it with the exact version, then try again.
 *
 * Both append deopt records at `records` without looking for an end, so the caller must leave
 * max_record_bytes for each work item that it asks for. Once `cancel` is set, a function returns
 * soon, at its next loop back edge, and the heap is in no defined state. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum {
    X86_MAX_ARGUMENTS = 260,      /* the hidden ones included */
    X86_MAX_FRAME_BYTES = 1 << 20 /* of the calling thread's stack */
};

typedef struct x86_launch {
    uint8_t *heap;    /* its first 4,096 bytes must be readable */
    uint8_t *records; /* aligned to eight; advanced past each record written */
    int32_t next;
    int32_t end;
    int32_t y;
    atomic_uint cancel;
    uint64_t arguments[X86_MAX_ARGUMENTS]; /* raw bits; a 32-bit value is in the low half */
} x86_launch;

typedef void x86_function(x86_launch *launch);
