/* Threads take the work items a few groups at a time, so that they all contend to the end. */
#include "compiler/x86/launch.h"
#include "tests/unit/memory/runner.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum {
    THREADS = 4,
    ITEMS_AT_ONCE = 64
};

const int32_t item_count = 50021;

const char *target_name(void) {
    return "x86-avx2";
}

typedef struct team {
    x86_launch start;
    x86_function *optimistic;
    x86_function *exact;
    pthread_barrier_t ready;
    atomic_int next;
} team;

static void *work(void *shared) {
    team *all = shared;
    x86_launch own = all->start;
    pthread_barrier_wait(&all->ready);
    while ((own.next = atomic_fetch_add(&all->next, ITEMS_AT_ONCE)) < item_count) {
        own.end = own.next + ITEMS_AT_ONCE < item_count ? own.next + ITEMS_AT_ONCE : item_count;
        all->optimistic(&own);
        all->exact(&own);
    }
    return NULL;
}

void launch(const compiled_kernel *kernel, uint8_t *heap, size_t heap_bytes,
            const uint64_t *arguments) {
    (void)heap_bytes;
    uint8_t *code =
        mmap(NULL, kernel->code_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(code, MAP_FAILED);
    memcpy(code, kernel->code, kernel->code_bytes);
    cr_assert_eq(mprotect(code, kernel->code_bytes, PROT_READ | PROT_EXEC), 0);
    team all = {.optimistic = (x86_function *)(code + kernel->optimistic.entry),
                .exact = (x86_function *)(code + kernel->exact.entry)};
    all.start.heap = heap;
    memcpy(all.start.arguments, arguments, kernel->argument_count * sizeof *arguments);
    pthread_barrier_init(&all.ready, NULL, THREADS);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        cr_assert_eq(pthread_create(&threads[i], NULL, work, &all), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}
