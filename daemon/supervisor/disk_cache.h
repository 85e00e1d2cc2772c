/* The supervisor's side of the code cache on disk: it passes entries between the workers and the
 * folder, each under the user of the worker's client, and never looks into one.
 *
 * The disk may be slow, so the work is queued and done off the loop, one task at a time and in
 * order. Workers are answered at once. Whatever goes wrong is logged, and only costs the caching.
 * All of these functions are for the loop. */
#pragma once

#include "daemon/supervisor/cache_folder.h"

#include <sys/queue.h>
#include <uv.h>

typedef struct disk_cache_statistics {
    cache_usage usage;
    uint64_t failures; /* of the folder */
} disk_cache_statistics;

typedef struct disk_cache {
    uv_loop_t *loop;
    uint64_t max_bytes;
    disk_cache_statistics statistics; /* as of the last task to end */
    bool is_failing;
    STAILQ_HEAD(, cache_task) tasks; /* the first is at work */
    uint32_t task_count;
    cache_folder folder; /* that task's. Its path is NULL if there is no cache */
} disk_cache;

/* `path` must outlive the cache. With NULL, nothing is cached. */
void disk_cache_open(disk_cache *self, uv_loop_t *loop, const char *path, uint64_t max_bytes);
void disk_cache_resize(disk_cache *self, uint64_t max_bytes);

/* Whether no task is left, so that the process can end without losing an entry. */
bool disk_cache_is_idle(const disk_cache *self);

/* `removed` counts the entries and their bytes. */
typedef void cache_cleared(void *context, cache_usage removed, const rpc_error *error);
void disk_cache_clear(disk_cache *self, cache_cleared *done, void *context);

/* One worker's dealings with the cache. A zeroed one has had none. */
typedef struct cache_visitor {
    bool has_draft;
    int draft;
} cache_visitor;

/* Serves one of the channel's three messages about entries. Returns the descriptor to answer with,
 * which the caller closes, or -1. */
int disk_cache_serve(disk_cache *self, cache_visitor *visitor, uid_t user,
                     const channel_message *message);
void cache_visitor_leave(cache_visitor *self);
