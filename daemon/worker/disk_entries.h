/* A worker's side of the code cache on disk, whose folder only the supervisor touches.
 *
 * An entry's name covers the entry format, this program's build, the device's binary format, the
 * kernel's signature and its own class, so another build or driver never finds it. It holds a
 * checksum of that name and of the rest, which is the kernel and its dependencies. Whatever goes
 * wrong here only costs a compilation. */
#pragma once

#include "daemon/worker/kernel_codec.h"
#include "daemon/worker/session.h"

/* One compilation's dealings with its entry. A zeroed one has none. */
typedef struct disk_entry {
    bool is_wanted; /* false if the daemon has no cache, or is too busy */
    entry_name name;
    int lookup;        /* where the supervisor will answer, until disk_entry_read */
    byte_string fresh; /* from disk_entry_prepare */
} disk_entry;

/* On the loop. Asks for the entry, and does not wait for the disk. */
void disk_entry_look_up(disk_entry *self, const device *host, const digest *signature,
                        const digest *kernel_class);

/* Off the loop, once after each look-up. NULL unless a sound entry comes soon. The dependencies
 * belong to the kernel, and are for the caller to compare with the request's classes. */
compiled_kernel *disk_entry_read(disk_entry *self, class_bindings *dependencies);

/* To replace the entry: prepare off the loop, then store on it, which frees what was prepared. */
void disk_entry_prepare(disk_entry *self, const compiled_kernel *kernel,
                        class_bindings dependencies);
void disk_entry_store(disk_entry *self);
