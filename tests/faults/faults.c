/* A library to preload into gpujitd, which makes the host refuse it memory and room for files, and
 * counts what each of its processes allocates.
 *
 * Its orders are in the file that $GPUJIT_FAULT_BOARD names. Each process maps that before it
 * confines itself, so a test can change them at any time. Board.java is the other side. */
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SUPERVISOR,
    WORKER,
    ROLE_COUNT
};

enum {
    PROCESS_NUMBERS = 1 << 22, /* Linux has no more */
    LEAKED_BYTES = 32
};

typedef _Atomic int64_t word;

typedef struct board {
    /* The first process of a role to come to this one of its own allocations is refused it. */
    word doomed[ROLE_COUNT];
    word furthest[ROLE_COUNT]; /* that any has come to */
    word persists;             /* while set, that process is refused all later ones too */
    word refusals;             /* of any kind */
    word cache_error;          /* an errno, for what would write to the cache */
    word shared_shortage;      /* if not 0, a shared file of this size or more gets no room */
    /* If not 0, each allocation leaks. Each new value also costs a process one descriptor. */
    word leaks;
    word heap_bytes[PROCESS_NUMBERS];
} board;

/* NOLINTBEGIN(*-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static board *orders;
static word *heap_bytes;
static int role;
static word allocations;
static word latest_leaks;
static atomic_bool is_victim;

__attribute__((constructor)) static void join(int count, char **arguments) {
    const char *path = getenv("GPUJIT_FAULT_BOARD");
    int file = path ? open(path, O_RDWR) : -1;
    void *mapped = mmap(NULL, sizeof(board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) {
        err(EXIT_FAILURE, "cannot map $GPUJIT_FAULT_BOARD");
    }
    close(file);
    role = count > 1 && strcmp(arguments[1], "--worker") == 0 ? WORKER : SUPERVISOR;
    orders = mapped;
    heap_bytes = &orders->heap_bytes[getpid()];
    *heap_bytes = 0;
}

static bool refuse(int cause) {
    orders->refusals++;
    errno = cause;
    return true;
}

static bool refuses_memory(void) {
    if (!orders) {
        return false;
    }
    int64_t number = ++allocations;
    int64_t furthest = orders->furthest[role];
    while (furthest < number &&
           !atomic_compare_exchange_weak(&orders->furthest[role], &furthest, number)) {
    }
    is_victim = is_victim && orders->persists;
    if (orders->doomed[role] == number &&
        atomic_compare_exchange_strong(&orders->doomed[role], &number, 0)) {
        is_victim = true;
        return refuse(ENOMEM);
    }
    return is_victim && refuse(ENOMEM);
}

static void count_block(void *block, int64_t sign) {
    if (heap_bytes) {
        *heap_bytes += sign * (int64_t)malloc_usable_size(block);
    }
}

static void *granted(void *block) {
    count_block(block, 1);
    int64_t leaks = orders ? orders->leaks : 0;
    if (leaks) {
        count_block(__libc_malloc(LEAKED_BYTES), 1);
        if (atomic_exchange(&latest_leaks, leaks) != leaks) {
            fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
        }
    }
    return block;
}

void *malloc(size_t size) {
    return refuses_memory() ? NULL : granted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return refuses_memory() ? NULL : granted(__libc_calloc(count, size));
}

void *realloc(void *old, size_t size) {
    if (size > 0 && refuses_memory()) {
        return NULL;
    }
    count_block(old, -1);
    return granted(__libc_realloc(old, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return refuses_memory() ? NULL : granted(__libc_memalign(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = aligned_alloc(alignment, size);
    return *block ? 0 : ENOMEM;
}

void free(void *block) {
    count_block(block, -1);
    __libc_free(block);
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return refuses_memory() ? MAP_FAILED
                            : REAL(mmap)(address, size, protection, flags, file, offset);
}

int mprotect(void *address, size_t size, int protection) {
    return refuses_memory() ? -1 : REAL(mprotect)(address, size, protection);
}

int memfd_create(const char *name, unsigned flags) {
    return refuses_memory() ? -1 : REAL(memfd_create)(name, flags);
}

/* glibc maps a thread's stack by a way of its own. */
int pthread_create(pthread_t *thread, const pthread_attr_t *options, void *(*body)(void *),
                   void *argument) {
    return refuses_memory() ? EAGAIN : REAL(pthread_create)(thread, options, body, argument);
}

static bool refuses_shared_room(off_t size) {
    return orders && orders->shared_shortage && size >= orders->shared_shortage && refuse(ENOSPC);
}

int posix_fallocate(int file, off_t offset, off_t size) {
    bool is_refused = refuses_memory() || refuses_shared_room(offset + size);
    return is_refused ? errno : REAL(posix_fallocate)(file, offset, size);
}

/* Only shared files are made by their whole path, and only the cache's within a folder. */
int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return flags & O_CREAT && refuses_shared_room(1) ? -1 : REAL(open)(path, flags, mode);
}

int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    bool is_refused = flags & O_CREAT && orders->cache_error == EROFS && refuse(EROFS);
    return is_refused ? -1 : REAL(openat)(folder, path, flags, mode);
}

/* A full disk takes the first half of an entry. */
ssize_t sendfile(int to, int from, off_t *offset, size_t size) {
    bool is_full = orders->cache_error == ENOSPC;
    if (is_full && *offset > 0 && refuse(ENOSPC)) {
        return -1;
    }
    return REAL(sendfile)(to, from, offset, is_full ? size / 2 : size);
}

/* The processes stay dumpable, so that a test need not be root to see them in /proc. */
int prctl(int option, ...) {
    unsigned long values[4];
    va_list rest;
    va_start(rest, option);
    for (size_t index = 0; index < 4; index++) {
        values[index] = va_arg(rest, unsigned long);
    }
    va_end(rest);
    return option == PR_SET_DUMPABLE
               ? 0
               : (int)syscall(SYS_prctl, option, values[0], values[1], values[2], values[3]);
}
/* NOLINTEND(*-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
