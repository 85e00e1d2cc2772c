/* Runs a libuv loop, and long jobs beside it, without making a short job change threads.
 *
 * One thread at a time holds the loop. When a callback submits a job, that thread puts the loop
 * down and does the job itself. If the job is short, the thread picks the loop up again and no
 * other has been involved. Meanwhile a standby thread looks in every millisecond, and picks the
 * loop up if it has lain for a whole tick. This is Leader/Followers (Schmidt et al. 2000) with a
 * lazy promotion. The standby sleeps once jobs stop coming, so an idle worker uses no CPU.
 *
 * "On the loop" therefore means one thread at a time, but not always the same one. State that is
 * touched only there needs no lock. An executor and its threads last until the process ends. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

typedef struct job job;

/* Embedded in the submitter's own structure, which `finish` may free. */
struct job {
    void (*work)(job *self);   /* off the loop, for as long as it takes */
    void (*finish)(job *self); /* afterwards, on the loop */
    STAILQ_ENTRY(job) link;
};

typedef struct executor executor;

/* Jobs run on stacks of `stack_bytes`. */
executor *executor_create(uv_loop_t *loop, size_t stack_bytes);

/* Runs the loop on the executor's threads. Returns only if it cannot start one. */
void executor_run(executor *self);

/* On the loop. Every job is begun in time, however long the others take. */
void executor_submit(executor *self, job *work);
