#include "daemon/device/cpu/team.h"

#include "daemon/polling.h"
#include "protocol/memory.h"

#include <sys/param.h>
#include <sys/queue.h>
#include <uv.h>

enum {
    /* Below this, a run is over before a sleeping thread could do much for it. */
    WORTH_HELP_NANOSECONDS = 50 * 1000,
    /* A chunk is this fraction of a thread's share of what is left. */
    CHUNKS_PER_SHARE = 8,
    /* Bounds the imbalance when all the costly items lie together, and a batch of records. */
    MAX_CHUNK_ITEMS = 16 * 1024
};

/* Lives on the stack of the thread that asked for the run. */
typedef struct task {
    TAILQ_ENTRY(task) link;
    device_run *run;
    uint64_t block_count;
    uint64_t max_chunk_blocks;
    atomic_uint_fast64_t next_block;

    /* Under the team's lock. */
    bool open;                /* to helpers; only the task's own thread changes it */
    bool is_full;             /* there is no room for another helper's stacks */
    atomic_uint helper_count; /* which that thread may also poll */
    rpc_error *error;
} task;

typedef struct member {
    LIST_ENTRY(member) link;
    task *task;
    cpu_runner runner;
    polling last_helper;
} member;

struct cpu_team {
    uint32_t core_count;
    stack_space stacks;

    pthread_mutex_t lock;
    pthread_cond_t task_opened;
    pthread_cond_t helper_left;
    uint32_t helper_count;
    atomic_uint openings; /* counts tasks, for helpers to poll */
    TAILQ_HEAD(, task) open_tasks;
    LIST_HEAD(, member) busy_members;
    LIST_HEAD(, member) spare_members;
};

cpu_team *cpu_team_create(device_host host, uint32_t core_count) {
    cpu_team *self = allocate(1, sizeof *self);
    stack_space_init(&self->stacks, host);
    self->core_count = core_count;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->task_opened, NULL);
    pthread_cond_init(&self->helper_left, NULL);
    TAILQ_INIT(&self->open_tasks);
    return self;
}

static uint64_t blocks_left(const task *work) {
    return work->block_count - atomic_load_explicit(&work->next_block, memory_order_relaxed);
}

/* join, leave and stop need the lock, which is what lets a cancellation reach every member. */
static member *join(cpu_team *self, task *work) {
    member *joined = LIST_FIRST(&self->spare_members);
    if (joined) {
        LIST_REMOVE(joined, link);
    } else {
        joined = allocate(1, sizeof *joined);
    }
    LIST_INSERT_HEAD(&self->busy_members, joined, link);
    joined->task = work;
    atomic_store(&joined->runner.launch.cancel, atomic_load(&work->run->cancelled));
    return joined;
}

static void leave(cpu_team *self, member *leaving) {
    LIST_REMOVE(leaving, link);
    LIST_INSERT_HEAD(&self->spare_members, leaving, link);
}

static void stop(cpu_team *self, device_run *run) {
    atomic_store(&run->cancelled, true);
    for (member *busy = LIST_FIRST(&self->busy_members); busy; busy = LIST_NEXT(busy, link)) {
        if (busy->task->run == run) {
            atomic_store(&busy->runner.launch.cancel, 1);
        }
    }
}

void cpu_team_cancel(cpu_team *self, device_run *run) {
    pthread_mutex_lock(&self->lock);
    stop(self, run);
    pthread_mutex_unlock(&self->lock);
}

/* Takes one of `parts` of what is left, and runs it. Returns its size in blocks, or zero when
 * there is no more to do. */
static uint64_t run_chunk(cpu_team *self, member *worker, uint64_t parts) {
    task *work = worker->task;
    uint_fast64_t first = atomic_load(&work->next_block);
    uint64_t size = 0;
    do {
        if (first == work->block_count || atomic_load(&work->run->cancelled)) {
            return 0;
        }
        size = MIN((work->block_count - first + parts - 1) / parts, work->max_chunk_blocks);
    } while (!atomic_compare_exchange_weak(&work->next_block, &first, first + size));

    rpc_error error;
    error.code = RPC_OK;
    if (!cpu_runner_run_blocks(&worker->runner, first, first + size, &error)) {
        pthread_mutex_lock(&self->lock);
        rpc_fail(work->error, error.code, "%s", error.message);
        stop(self, work->run);
        pthread_mutex_unlock(&self->lock);
    }
    return size;
}

static uint64_t shared_parts(const cpu_team *self) {
    return (uint64_t)self->core_count * CHUNKS_PER_SHARE;
}

static task *task_most_in_need(cpu_team *self) {
    task *best = NULL;
    for (task *work = TAILQ_FIRST(&self->open_tasks); work; work = TAILQ_NEXT(work, link)) {
        bool has_work = blocks_left(work) > 0 && !atomic_load(&work->run->cancelled);
        if (has_work && !work->is_full && (!best || work->helper_count < best->helper_count)) {
            best = work;
        }
    }
    return best;
}

typedef struct vigil {
    const cpu_team *team;
    unsigned openings_seen;
} vigil;

static bool has_new_task(void *context) {
    const vigil *self = context;
    return self->team->openings != self->openings_seen;
}

/* With the lock held. In a loop of calls the next task comes sooner than a sleeper could wake. */
static void await_task(cpu_team *self, polling *habit) {
    vigil watch = {self, self->openings};
    pthread_mutex_unlock(&self->lock);
    poll_briefly(habit, has_new_task, &watch);
    pthread_mutex_lock(&self->lock);
    while (!has_new_task(&watch)) {
        pthread_cond_wait(&self->task_opened, &self->lock);
    }
}

static void help(void *team) {
    cpu_team *self = team;
    polling next_task = {0};
    pthread_mutex_lock(&self->lock);
    for (;;) {
        task *work = task_most_in_need(self);
        if (!work) {
            await_task(self, &next_task);
            continue;
        }
        work->helper_count++;
        member *helper = join(self, work);
        pthread_mutex_unlock(&self->lock);
        bool has_begun =
            cpu_runner_begin(&helper->runner, work->run, &self->stacks, &(rpc_error){0});
        while (has_begun && run_chunk(self, helper, shared_parts(self)) > 0) {
        }
        cpu_runner_end(&helper->runner, &self->stacks);
        pthread_mutex_lock(&self->lock);
        work->is_full |= !has_begun;
        leave(self, helper);
        if (--work->helper_count == 0) {
            pthread_cond_broadcast(&self->helper_left);
        }
    }
}

/* A helper that cannot be started only makes the run slower. */
static void open_to_helpers(cpu_team *self, task *work) {
    const uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, DEVICE_THREAD_STACK_BYTES};
    uint64_t wanted = MIN(self->core_count, blocks_left(work)) - 1;
    pthread_mutex_lock(&self->lock);
    work->open = true;
    self->openings++;
    TAILQ_INSERT_TAIL(&self->open_tasks, work, link);
    uv_thread_t thread;
    while (self->helper_count < wanted && uv_thread_create_ex(&thread, &options, help, self) == 0) {
        self->helper_count++;
    }
    pthread_mutex_unlock(&self->lock);
    pthread_cond_broadcast(&self->task_opened);
}

/* A program that has never run may take any time at all. */
static bool is_worth_help(const cpu_team *self, const task *work, uint64_t block_nanoseconds) {
    uint64_t blocks = blocks_left(work);
    return self->core_count > 1 && blocks > 1 &&
           (block_nanoseconds == 0 || blocks > WORTH_HELP_NANOSECONDS / block_nanoseconds);
}

/* The calling thread's share. It judges the run first by the program's earlier runs, and then by
 * its own chunks. The estimate rises at once and falls slowly, since too little help costs more
 * than too much. */
static void lead(cpu_team *self, member *leader) {
    task *work = leader->task;
    cpu_program *program = (cpu_program *)work->run->program;
    uint64_t earlier = atomic_load(&program->block_nanoseconds);
    uint64_t measured = 0;
    uint64_t blocks_run = 0;
    uint64_t start = uv_hrtime();
    for (;;) {
        if (!work->open && is_worth_help(self, work, MAX(earlier, measured))) {
            open_to_helpers(self, work);
        }
        uint64_t size = run_chunk(self, leader, work->open ? shared_parts(self) : CHUNKS_PER_SHARE);
        if (size == 0) {
            break;
        }
        blocks_run += size;
        measured = (uv_hrtime() - start) / blocks_run + 1;
    }
    atomic_store(&program->block_nanoseconds, MAX(measured, earlier / 2));
}

/* Only runs with huge stacks ever wait, so looking now and then is soon enough. */
static bool begin_leading(cpu_team *self, member *leader, rpc_error *error) {
    const device_run *run = leader->task->run;
    while (!cpu_runner_begin(&leader->runner, run, &self->stacks, error)) {
        if (error->code || atomic_load(&run->cancelled)) {
            return false;
        }
        uv_sleep(1);
    }
    return true;
}

static bool has_no_helpers(void *work) {
    return ((const task *)work)->helper_count == 0;
}

bool cpu_team_run(cpu_team *self, device_run *run, rpc_error *error) {
    task work = {.run = run,
                 .block_count = blocks_per_row(run) * run->height,
                 .max_chunk_blocks = MAX_CHUNK_ITEMS / block_items(run),
                 .error = error};
    pthread_mutex_lock(&self->lock);
    member *leader = join(self, &work);
    pthread_mutex_unlock(&self->lock);

    if (begin_leading(self, leader, error)) {
        lead(self, leader);
        cpu_runner_end(&leader->runner, &self->stacks);
    }
    if (!has_no_helpers(&work)) {
        poll_briefly(&leader->last_helper, has_no_helpers, &work);
    }

    pthread_mutex_lock(&self->lock);
    leave(self, leader);
    if (work.open) {
        TAILQ_REMOVE(&self->open_tasks, &work, link);
    }
    while (work.helper_count > 0) {
        pthread_cond_wait(&self->helper_left, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return error->code == RPC_OK;
}
