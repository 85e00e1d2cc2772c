/* The files of the code cache. Every function here waits for the disk, and none looks into a file.
 *
 * Entries lie in the subfolder `kernels`, which only the daemon's user can enter, as USER-NAME. A
 * file's modification time is when it was last used, so there is no index to keep or to lose, and
 * several daemons can share a folder. Files with other names are left alone. Each function opens
 * the subfolder afresh, and makes it if need be, so it may be deleted at any time. */
#pragma once

#include "daemon/channel.h"

#include <sys/types.h>

/* An entry counts as whole blocks of 4 KiB. */
typedef struct cache_usage {
    uint64_t entries;
    uint64_t bytes;
    uint64_t removed; /* entries, ever */
} cache_usage;

typedef struct cache_folder {
    const char *path;
    uint64_t max_bytes;
    cache_usage usage; /* as last counted, with what has been stored since */
} cache_folder;

/* Opens the entry for reading, which counts as a use. -1 if it cannot. */
int cache_folder_find(const cache_folder *self, uid_t user, const entry_name *name);

/* Makes room, and then replaces the entry in one step with a copy of the file `contents`. An entry
 * that is larger than the whole cache is dropped, which is no failure. */
bool cache_folder_store(cache_folder *self, uid_t user, const entry_name *name, int contents,
                        rpc_error *error);

/* Counts the entries, and removes the least recently used until at most `kept_bytes` are left. */
bool cache_folder_trim(cache_folder *self, uint64_t kept_bytes, rpc_error *error);
