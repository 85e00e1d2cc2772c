#include "tests/fuzz/rig/watchdog.h"

#include <err.h>
#include <pthread.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 10000,
    PATIENCE = CLOCKS_PER_SEC / 40
};

static struct {
    pthread_mutex_t lock;
    bool has_thread;
    clock_t deadline;
    void (*stop)(void *context);
    void *context;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *keep_watch(void *unused) {
    for (;;) {
        usleep(TICK_MICROSECONDS);
        pthread_mutex_lock(&watch.lock);
        if (watch.stop && clock() > watch.deadline) {
            watch.stop(watch.context);
        }
        pthread_mutex_unlock(&watch.lock);
    }
    return unused;
}

void watchdog_begin(void (*stop)(void *context), void *context) {
    pthread_mutex_lock(&watch.lock);
    pthread_t thread;
    if (!watch.has_thread && pthread_create(&thread, NULL, keep_watch, NULL) != 0) {
        errx(1, "cannot start the watchdog");
    }
    watch.has_thread = true;
    watch.deadline = clock() + PATIENCE;
    watch.stop = stop;
    watch.context = context;
    pthread_mutex_unlock(&watch.lock);
}

void watchdog_end(void) {
    pthread_mutex_lock(&watch.lock);
    watch.stop = NULL;
    pthread_mutex_unlock(&watch.lock);
}
