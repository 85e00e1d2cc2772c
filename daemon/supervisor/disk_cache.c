#include "daemon/supervisor/disk_cache.h"

#include "daemon/log.h"
#include "protocol/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    /* Behind so many, a worker is better off compiling. */
    MAX_TASKS = 64
};

typedef struct cache_task {
    uv_work_t work;
    STAILQ_ENTRY(cache_task) link;
    disk_cache *cache;
    void (*act)(struct cache_task *self, cache_folder *folder);

    uid_t user;
    entry_name name;
    int descriptor; /* closed with the task, unless it is -1 */
    cache_cleared *done;
    void *context;

    bool has_stored;
    cache_usage removed;
    rpc_error error;
} cache_task;

static void start_next(disk_cache *self);

static void work_on(uv_work_t *work) {
    cache_task *task = CONTAINER_OF(work, cache_task, work);
    task->act(task, &task->cache->folder);
    if (task->descriptor >= 0) {
        close(task->descriptor);
    }
}

/* A folder that stays full or read-only is logged once. */
static void note_outcome(disk_cache *self, const cache_task *task) {
    self->statistics.usage = self->folder.usage;
    if (task->error.code && !self->is_failing) {
        log_say(LEVEL_WARNING, "kernels are not being cached on disk: %s", task->error.message);
    }
    self->statistics.failures += task->error.code != RPC_OK;
    self->is_failing = task->error.code || (self->is_failing && !task->has_stored);
}

static void finish(uv_work_t *work, int status) {
    (void)status;
    cache_task *task = CONTAINER_OF(work, cache_task, work);
    disk_cache *self = task->cache;
    note_outcome(self, task);
    STAILQ_REMOVE_HEAD(&self->tasks, link);
    if (--self->task_count > 0) {
        start_next(self);
    }
    if (task->done) {
        task->done(task->context, task->removed, &task->error);
    }
    free(task);
}

static void start_next(disk_cache *self) {
    self->folder.max_bytes = self->max_bytes;
    uv_queue_work(self->loop, &STAILQ_FIRST(&self->tasks)->work, work_on, finish);
}

static void submit(disk_cache *self, cache_task wanted) {
    cache_task *task = allocate(1, sizeof *task);
    *task = wanted;
    task->cache = self;
    STAILQ_INSERT_TAIL(&self->tasks, task, link);
    if (++self->task_count == 1) {
        start_next(self);
    }
}

static void trim(cache_task *self, cache_folder *folder) {
    cache_folder_trim(folder, folder->max_bytes, &self->error);
}

/* It counts first, since another daemon may have added entries. */
static void clear(cache_task *self, cache_folder *folder) {
    if (cache_folder_trim(folder, UINT64_MAX, &self->error)) {
        cache_usage before = folder->usage;
        cache_folder_trim(folder, 0, &self->error);
        self->removed =
            (cache_usage){.entries = folder->usage.removed - before.removed,
                          .bytes = before.bytes - MIN(before.bytes, folder->usage.bytes)};
    }
}

/* The socket is new and empty, so sending never waits. For no entry, closing it is the answer. */
static void find(cache_task *self, cache_folder *folder) {
    int file = cache_folder_find(folder, self->user, &self->name);
    if (file >= 0) {
        channel_send(self->descriptor, &(channel_message){.kind = CHANNEL_ANSWER}, file);
        close(file);
    }
}

static void store(cache_task *self, cache_folder *folder) {
    self->has_stored =
        cache_folder_store(folder, self->user, &self->name, self->descriptor, &self->error);
}

void disk_cache_open(disk_cache *self, uv_loop_t *loop, const char *path, uint64_t max_bytes) {
    *self = (disk_cache){.loop = loop, .folder.path = path};
    STAILQ_INIT(&self->tasks);
    disk_cache_resize(self, max_bytes);
}

void disk_cache_resize(disk_cache *self, uint64_t max_bytes) {
    if (self->folder.path && max_bytes != self->max_bytes) {
        self->max_bytes = max_bytes;
        submit(self, (cache_task){.act = trim, .descriptor = -1});
    }
}

bool disk_cache_is_idle(const disk_cache *self) {
    return self->task_count == 0;
}

void disk_cache_clear(disk_cache *self, cache_cleared *done, void *context) {
    if (self->folder.path) {
        submit(self,
               (cache_task){.act = clear, .descriptor = -1, .done = done, .context = context});
    } else {
        done(context, (cache_usage){0}, &(rpc_error){0});
    }
}

/* Nothing comes back through the worker's end, descriptors least of all. */
static int begin_lookup(disk_cache *self, uid_t user, const entry_name *name) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) < 0) {
        return -1;
    }
    shutdown(ends[0], SHUT_RD);
    submit(self, (cache_task){.act = find, .user = user, .name = *name, .descriptor = ends[0]});
    return ends[1];
}

/* The draft is in memory and has a fixed size, so the worker never holds a file of the folder that
 * it could write to. */
static int begin_draft(cache_visitor *visitor, uint64_t bytes) {
    cache_visitor_leave(visitor);
    if (bytes == 0 || bytes > MAX_ENTRY_BYTES) {
        return -1;
    }
    visitor->draft = memfd_create("gpujit-entry", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    visitor->has_draft = visitor->draft >= 0;
    if (!visitor->has_draft || ftruncate(visitor->draft, (off_t)bytes) < 0 ||
        fcntl(visitor->draft, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK) < 0) {
        cache_visitor_leave(visitor);
        return -1;
    }
    return fcntl(visitor->draft, F_DUPFD_CLOEXEC, 0);
}

int disk_cache_serve(disk_cache *self, cache_visitor *visitor, uid_t user,
                     const channel_message *message) {
    if (!self->folder.path || self->task_count >= MAX_TASKS) {
        cache_visitor_leave(visitor);
        return -1;
    }
    if (message->kind == CHANNEL_FIND_ENTRY) {
        return begin_lookup(self, user, &message->entry);
    }
    if (message->kind == CHANNEL_DRAFT_ENTRY) {
        return begin_draft(visitor, message->number);
    }
    if (visitor->has_draft) {
        visitor->has_draft = false;
        submit(self, (cache_task){.act = store,
                                  .user = user,
                                  .name = message->entry,
                                  .descriptor = visitor->draft});
    }
    return -1;
}

void cache_visitor_leave(cache_visitor *self) {
    if (self->has_draft) {
        close(self->draft);
        self->has_draft = false;
    }
}
