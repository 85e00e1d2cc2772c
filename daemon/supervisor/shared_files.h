/* The files in /dev/shm that one client has yet to open.
 *
 * Java 17 cannot be passed a descriptor, so a segment needs a name for a moment. The supervisor
 * makes and removes every name, since it outlives a worker that is killed in between. A zeroed
 * set is empty. */
#pragma once

#include "daemon/channel.h"

#include <sys/types.h>

typedef struct shared_files {
    struct shared_file *items;
    uint32_t count;
} shared_files;

/* Removes the files of supervisors that were killed. It must come before this one makes any. */
void shared_files_sweep(void);

/* Creates an empty file with an unguessable name, which only `user` may open. Returns a
 * descriptor for the caller to close, or -1. */
int shared_files_create(shared_files *self, uint64_t segment, uid_t user,
                        char path[SHARED_PATH_BYTES], rpc_error *error);

/* Does nothing if the segment's file has been unlinked already. */
void shared_files_unlink(shared_files *self, uint64_t segment);
void shared_files_unlink_all(shared_files *self);
