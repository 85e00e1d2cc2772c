#include "daemon/worker/executor.h"

#include "daemon/polling.h"
#include "protocol/memory.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_NANOSECONDS = 1000 * 1000,
    /* Waking the standby costs a job a system call, so it stays up between calls that are close. */
    QUIET_TICKS_BEFORE_SLEEP = 20
};

typedef STAILQ_HEAD(job_queue, job) job_queue;

struct executor {
    uv_loop_t *loop;
    uv_async_t jobs_finished;
    uv_thread_options_t thread_options;
    job_queue submitted; /* on the loop */
    polling next_job;    /* likewise */

    pthread_mutex_t lock; /* for the rest */
    job_queue finished;
    bool loop_is_free;
    uint64_t jobs_begun;
    bool has_standby;
    bool standby_is_asleep;
    uint32_t idle_threads;
    pthread_cond_t job_begun;
    pthread_cond_t standby_wanted;
};

static job *take_first(job_queue *queue) {
    job *first = STAILQ_FIRST(queue);
    if (first) {
        STAILQ_REMOVE_HEAD(queue, link);
    }
    return first;
}

static void on_jobs_finished(uv_async_t *handle) {
    executor *self = CONTAINER_OF(handle, executor, jobs_finished);
    job_queue finished = STAILQ_HEAD_INITIALIZER(finished);
    pthread_mutex_lock(&self->lock);
    STAILQ_CONCAT(&finished, &self->finished);
    pthread_mutex_unlock(&self->lock);
    for (job *done = take_first(&finished); done; done = take_first(&finished)) {
        done->finish(done);
    }
}

static void put_loop_down(executor *self) {
    pthread_mutex_lock(&self->lock);
    self->loop_is_free = true;
    self->jobs_begun++;
    bool must_wake = self->standby_is_asleep;
    self->standby_is_asleep = false;
    pthread_mutex_unlock(&self->lock);
    if (must_wake) {
        pthread_cond_signal(&self->job_begun);
    }
}

/* If another thread has the loop by now, that one is left to finish the job. */
static bool pick_loop_up(executor *self, job *done) {
    pthread_mutex_lock(&self->lock);
    bool was_free = self->loop_is_free;
    self->loop_is_free = false;
    if (!was_free) {
        STAILQ_INSERT_TAIL(&self->finished, done, link);
    }
    pthread_mutex_unlock(&self->lock);
    if (!was_free) {
        uv_async_send(&self->jobs_finished);
    }
    return was_free;
}

static bool serve_what_has_come(void *context) {
    executor *self = context;
    uv_run(self->loop, UV_RUN_NOWAIT);
    return !STAILQ_EMPTY(&self->submitted);
}

/* Entered holding the loop. Returns on losing it. */
static void lead(executor *self) {
    for (;;) {
        if (!STAILQ_EMPTY(&self->submitted)) {
            serve_what_has_come(self);
        } else if (!poll_briefly(&self->next_job, serve_what_has_come, self)) {
            uv_run(self->loop, UV_RUN_DEFAULT);
        }
        job *next = take_first(&self->submitted);
        if (next) {
            put_loop_down(self);
            next->work(next);
            if (!pick_loop_up(self, next)) {
                return;
            }
            next->finish(next);
        }
    }
}

/* With the lock held. Returns when one job has kept the loop down for a whole tick. */
static void watch_loop(executor *self) {
    uint32_t quiet_ticks = 0;
    for (;;) {
        uint64_t seen = self->jobs_begun;
        pthread_mutex_unlock(&self->lock);
        nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
        pthread_mutex_lock(&self->lock);

        if (self->jobs_begun != seen) {
            quiet_ticks = 0;
        } else if (self->loop_is_free) {
            return;
        } else if (++quiet_ticks == QUIET_TICKS_BEFORE_SLEEP) {
            quiet_ticks = 0;
            self->standby_is_asleep = true;
            while (self->standby_is_asleep) {
                pthread_cond_wait(&self->job_begun, &self->lock);
            }
        }
    }
}

static void follow(void *executor);

static bool start_thread(executor *self, uv_thread_cb body) {
    uv_thread_t thread;
    return uv_thread_create_ex(&thread, &self->thread_options, body, self) == 0;
}

/* Returns holding the loop. */
static void stand_by(executor *self) {
    pthread_mutex_lock(&self->lock);
    while (self->has_standby) {
        self->idle_threads++;
        pthread_cond_wait(&self->standby_wanted, &self->lock);
        self->idle_threads--;
    }
    self->has_standby = true;
    watch_loop(self);
    self->has_standby = false;
    self->loop_is_free = false;

    /* If no thread can be started, the post stays empty until a job ends and frees one. */
    if (self->idle_threads > 0) {
        pthread_cond_signal(&self->standby_wanted);
    } else {
        start_thread(self, follow);
    }
    pthread_mutex_unlock(&self->lock);
}

static void follow(void *executor) {
    for (;;) {
        stand_by(executor);
        lead(executor);
    }
}

static void lead_then_follow(void *executor) {
    lead(executor);
    follow(executor);
}

executor *executor_create(uv_loop_t *loop, size_t stack_bytes) {
    executor *self = allocate(1, sizeof *self);
    self->loop = loop;
    self->thread_options = (uv_thread_options_t){UV_THREAD_HAS_STACK_SIZE, stack_bytes};
    uv_async_init(loop, &self->jobs_finished, on_jobs_finished);
    STAILQ_INIT(&self->submitted);
    STAILQ_INIT(&self->finished);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->job_begun, NULL);
    pthread_cond_init(&self->standby_wanted, NULL);
    return self;
}

/* The calling thread does no jobs, because the size of its stack is not ours to choose. */
void executor_run(executor *self) {
    if (start_thread(self, follow) && start_thread(self, lead_then_follow)) {
        for (;;) {
            pause();
        }
    }
}

void executor_submit(executor *self, job *work) {
    STAILQ_INSERT_TAIL(&self->submitted, work, link);
    uv_stop(self->loop);
}
