#include "daemon/supervisor/cache_folder.h"

#include "protocol/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sodium/utils.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUBFOLDER "kernels"
/* Drafts match too, so one that a crash left behind ages out like an entry. */
#define FILE_PATTERN "+([0-9])-+([0-9a-f]).kernel?(.+([0-9]))"

enum {
    BLOCK_BYTES = 4096,
    /* Making room lists the whole folder, so it frees this fraction more than it must. */
    SLACK_DIVISOR = 8
};

typedef struct file_name {
    char text[sizeof "4294967295-.kernel.2147483647" + 2 * sizeof(entry_name)];
} file_name;

typedef struct listed_file {
    file_name name;
    struct timespec used;
    uint64_t bytes;
} listed_file;

typedef struct file_list {
    listed_file *items;
    size_t count;
    size_t capacity;
} file_list;

static bool fail(const cache_folder *self, const char *action, rpc_error *error) {
    return rpc_fail(error, RPC_SYSTEM, "cannot %s %s/" SUBFOLDER ": %s", action, self->path,
                    strerror(errno));
}

/* Stops at the first failure, whose cause it leaves in errno. */
static bool make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(path, 0700) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists) {
            return false;
        }
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

/* Entries are code, so no one else may be able to plant one. */
static int open_subfolder(const cache_folder *self, rpc_error *error) {
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    char *path = NULL;
    must_exist(asprintf(&path, "%s/" SUBFOLDER, self->path) < 0 ? NULL : path);
    int folder = open(path, flags);
    if (folder < 0 && errno == ENOENT && make_folders(path)) {
        folder = open(path, flags);
    }
    struct stat status;
    if (folder < 0) {
        fail(self, "open", error);
    } else if (fstat(folder, &status) < 0 || status.st_uid != geteuid() || status.st_mode & 022) {
        rpc_fail(error, RPC_SYSTEM,
                 "%s is not safe from other users: it must belong to user %u, "
                 "and be writable by no one else",
                 path, geteuid());
        close(folder);
        folder = -1;
    }
    free(path);
    return folder;
}

static file_name name_file(uid_t user, const entry_name *name, pid_t drafter) {
    char hex[2 * sizeof name->bytes + 1];
    sodium_bin2hex(hex, sizeof hex, name->bytes, sizeof name->bytes);
    file_name file;
    snprintf(file.text, sizeof file.text, drafter ? "%u-%s.kernel.%d" : "%u-%s.kernel", user, hex,
             drafter);
    return file;
}

/* The file system's own clock ticks too seldom to order the uses. */
static void mark_used(int file) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    futimens(file, times);
}

int cache_folder_find(const cache_folder *self, uid_t user, const entry_name *name) {
    int folder = open_subfolder(self, &(rpc_error){0});
    if (folder < 0) {
        return -1;
    }
    int file = openat(folder, name_file(user, name, 0).text,
                      O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0) {
        mark_used(file);
    }
    close(folder);
    return file;
}

/* Zero if there is no such file. */
static uint64_t weigh(int folder, const char *name, struct stat *status) {
    if (fstatat(folder, name, status, AT_SYMLINK_NOFOLLOW) < 0 || !S_ISREG(status->st_mode)) {
        return 0;
    }
    return roundup((uint64_t)MAX(status->st_size, 1), BLOCK_BYTES);
}

static file_list list_files(DIR *folder) {
    file_list list = {0};
    for (const struct dirent *each = readdir(folder); each; each = readdir(folder)) {
        struct stat status;
        size_t size = strlen(each->d_name) + 1;
        bool is_ours =
            size <= sizeof(file_name) && !fnmatch(FILE_PATTERN, each->d_name, FNM_EXTMATCH);
        uint64_t bytes = is_ours ? weigh(dirfd(folder), each->d_name, &status) : 0;
        if (bytes == 0) {
            continue;
        }
        if (list.count == list.capacity) {
            list.capacity = 2 * list.capacity + 64;
            list.items = reallocate(list.items, list.capacity * sizeof *list.items);
        }
        list.items[list.count] = (listed_file){.used = status.st_mtim, .bytes = bytes};
        memcpy(list.items[list.count++].name.text, each->d_name, size);
    }
    return list;
}

static int compare_uses(const void *left, const void *right) {
    const struct timespec *first = &((const listed_file *)left)->used;
    const struct timespec *second = &((const listed_file *)right)->used;
    if (first->tv_sec != second->tv_sec) {
        return first->tv_sec < second->tv_sec ? -1 : 1;
    }
    return (first->tv_nsec > second->tv_nsec) - (first->tv_nsec < second->tv_nsec);
}

bool cache_folder_trim(cache_folder *self, uint64_t kept_bytes, rpc_error *error) {
    int descriptor = open_subfolder(self, error);
    if (descriptor < 0) {
        return false;
    }
    DIR *folder = must_exist(fdopendir(descriptor));
    file_list list = list_files(folder);
    cache_usage *usage = &self->usage;
    usage->entries = list.count;
    usage->bytes = 0;
    for (size_t index = 0; index < list.count; index++) {
        usage->bytes += list.items[index].bytes;
    }
    if (list.count > 1 && usage->bytes > kept_bytes) {
        qsort(list.items, list.count, sizeof *list.items, compare_uses);
    }
    for (size_t index = 0; index < list.count && usage->bytes > kept_bytes; index++) {
        if (unlinkat(descriptor, list.items[index].name.text, 0) < 0 && errno != ENOENT) {
            fail(self, "remove an entry from", error);
            break;
        }
        usage->entries--;
        usage->bytes -= list.items[index].bytes;
        usage->removed++;
    }
    free(list.items);
    closedir(folder);
    return usage->bytes <= kept_bytes;
}

/* A short copy is tried again, which is what gives its cause. */
static bool copy(int to, int from, off_t size) {
    off_t offset = 0;
    while (offset < size && sendfile(to, from, &offset, (size_t)(size - offset)) > 0) {
    }
    return offset == size;
}

/* Nothing is synced: after a crash, a checksum finds the entry that did not reach the disk. */
static bool replace(int folder, const char *name, const char *draft_name, int contents,
                    off_t size) {
    int draft =
        openat(folder, draft_name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (draft < 0) {
        return false;
    }
    bool is_written = copy(draft, contents, size);
    int cause = errno;
    mark_used(draft);
    errno = cause;
    if (close(draft) == 0 && is_written && renameat(folder, draft_name, folder, name) == 0) {
        return true;
    }
    cause = errno;
    unlinkat(folder, draft_name, 0);
    errno = cause;
    return false;
}

static bool make_room(cache_folder *self, uint64_t bytes, rpc_error *error) {
    uint64_t most = self->max_bytes - bytes;
    return self->usage.bytes <= most ||
           cache_folder_trim(self, most - MIN(most, self->max_bytes / SLACK_DIVISOR), error);
}

bool cache_folder_store(cache_folder *self, uid_t user, const entry_name *name, int contents,
                        rpc_error *error) {
    off_t size = lseek(contents, 0, SEEK_END);
    uint64_t bytes = roundup((uint64_t)size, BLOCK_BYTES);
    if (bytes > self->max_bytes) {
        return true;
    }
    int folder = make_room(self, bytes, error) ? open_subfolder(self, error) : -1;
    if (folder < 0) {
        return false;
    }
    file_name file = name_file(user, name, 0);
    uint64_t old_bytes = weigh(folder, file.text, &(struct stat){0});
    bool is_stored =
        replace(folder, file.text, name_file(user, name, getpid()).text, contents, size) ||
        fail(self, "write to", error);
    if (is_stored) {
        self->usage.entries += old_bytes == 0;
        self->usage.bytes += bytes - MIN(old_bytes, self->usage.bytes);
    }
    close(folder);
    return is_stored;
}
