#include "tests/fuzz/rig/watchdog.h"

#include <err.h>
#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 50000
};

static struct {
    pthread_mutex_t lock;
    uint64_t begun;
    void (*stop)(void *context);
    void *context;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *keep_watch(void *unused) {
    for (uint64_t seen = 0;;) {
        usleep(TICK_MICROSECONDS);
        pthread_mutex_lock(&watch.lock);
        if (watch.stop && watch.begun == seen) {
            watch.stop(watch.context);
        }
        seen = watch.begun;
        pthread_mutex_unlock(&watch.lock);
    }
    return unused;
}

void watchdog_begin(void (*stop)(void *context), void *context) {
    pthread_mutex_lock(&watch.lock);
    pthread_t thread;
    if (watch.begun++ == 0 && pthread_create(&thread, NULL, keep_watch, NULL) != 0) {
        errx(1, "cannot start the watchdog");
    }
    watch.stop = stop;
    watch.context = context;
    pthread_mutex_unlock(&watch.lock);
}

void watchdog_end(void) {
    pthread_mutex_lock(&watch.lock);
    watch.stop = NULL;
    pthread_mutex_unlock(&watch.lock);
}
