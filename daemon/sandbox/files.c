/* The files that a worker may open, enforced by Landlock: libraries, the host's description and
 * the GPUs. Its segments and cache entries come to it as descriptors, or as bytes. */
#include "daemon/sandbox/sandbox.h"
#include "protocol/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef LANDLOCK_ACCESS_FS_TRUNCATE /* newer than Debian 12's headers */
#define LANDLOCK_ACCESS_FS_TRUNCATE (1ULL << 14)
#endif

#define READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define WRITE (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_TRUNCATE)
#define CREATE (LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE)

static const struct grant {
    const char *pattern;
    uint64_t access;
} grants[] = {
    {"/{usr,lib,lib64,opt/rocm*,opt/amdgpu*,opt/cuda*}", READ},
    {"/etc/{ld.so.cache,localtime}", READ},
    {"/{sys,proc}", READ},
    {"/dev/{null,zero,random,urandom}", READ | WRITE},
    {"/dev/{kfd,dri,nvidia*}", READ | WRITE},
};

typedef struct ruleset {
    int descriptor;
    uint64_t handled;
} ruleset;

int sandbox_landlock_version(void) {
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return version < 0 ? 0 : (int)version;
}

/* What is not there needs no rule. */
static void allow(const ruleset *self, const char *path, uint64_t access) {
    int file = open(path, O_PATH | O_CLOEXEC);
    if (file < 0) {
        return;
    }
    struct stat status;
    if (fstat(file, &status) == 0 && !S_ISDIR(status.st_mode)) {
        access &= LANDLOCK_ACCESS_FS_READ_FILE | WRITE;
    }
    struct landlock_path_beneath_attr rule = {access & self->handled, file};
    syscall(SYS_landlock_add_rule, self->descriptor, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(file);
}

/* NVIDIA's driver does not start unless it can name its threads there. A rule belongs to an inode,
 * and /proc makes a new one for a folder that has left its cache, so this one is held open. */
static void allow_naming_threads(const ruleset *self) {
    static const char threads[] = "/proc/self/task";
    if (open(threads, O_PATH | O_CLOEXEC) >= 0) {
        allow(self, threads, WRITE);
    }
}

static void allow_matches(const ruleset *self, const struct grant *grant) {
    glob_t found;
    if (glob(grant->pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t index = 0; index < found.gl_pathc; index++) {
            allow(self, found.gl_pathv[index], grant->access);
        }
    }
    globfree(&found);
}

static void allow_variable(const ruleset *self, const char *name, const char *separators,
                           uint64_t access) {
    const char *value = getenv(name);
    char *paths = copy_string(value ? value : "");
    for (char *rest = paths; rest;) {
        allow(self, strsep(&rest, separators), access);
    }
    free(paths);
}

bool sandbox_restrict_files(rpc_error *error) {
    int version = sandbox_landlock_version();
    if (version == 0) {
        return true;
    }
    /* Every right of the first version. Moves between folders are refused unless they are named. */
    struct landlock_ruleset_attr handled = {(LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    handled.handled_access_fs |= version >= 3 ? LANDLOCK_ACCESS_FS_TRUNCATE : 0;
    ruleset self = {(int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0),
                    handled.handled_access_fs};
    if (self.descriptor < 0) {
        return rpc_fail(error, RPC_SYSTEM, "Landlock: %s", strerror(errno));
    }
    for (size_t index = 0; index < sizeof grants / sizeof *grants; index++) {
        allow_matches(&self, &grants[index]);
    }
    allow_naming_threads(&self);
    allow_variable(&self, "LD_LIBRARY_PATH", ":", READ);
    allow_variable(&self, "GPUJIT_DUMP_DIR", "", WRITE | CREATE);
    if (syscall(SYS_landlock_restrict_self, self.descriptor, 0) < 0) {
        rpc_fail(error, RPC_SYSTEM, "Landlock: %s", strerror(errno));
    }
    close(self.descriptor);
    return error->code == RPC_OK;
}
