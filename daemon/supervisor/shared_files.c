#include "daemon/supervisor/shared_files.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

typedef struct shared_file {
    uint64_t segment;
    char path[SHARED_PATH_BYTES];
} shared_file;

/* A name tells whose file it is: by the number of its process, and of the namespace in which that
 * number counts, since containers may share /dev/shm. Returns the length of what precedes the
 * process's number. */
static int write_prefix(char path[SHARED_PATH_BYTES]) {
    struct stat space = {0};
    stat("/proc/self/ns/pid", &space);
    return snprintf(path, SHARED_PATH_BYTES, "/dev/shm/gpujit-%x-", (uint32_t)space.st_ino);
}

void shared_files_sweep(void) {
    char pattern[SHARED_PATH_BYTES];
    int prefix = write_prefix(pattern);
    snprintf(pattern + prefix, sizeof pattern - prefix, "*");
    glob_t found = {0};
    bool has_any = glob(pattern, GLOB_NOSORT, NULL, &found) == 0;
    for (size_t index = 0; has_any && index < found.gl_pathc; index++) {
        pid_t maker = (pid_t)strtol(found.gl_pathv[index] + prefix, NULL, 10);
        if (maker == getpid() || (kill(maker, 0) < 0 && errno == ESRCH)) {
            unlink(found.gl_pathv[index]);
        }
    }
    globfree(&found);
}

static void make_name(char path[SHARED_PATH_BYTES]) {
    uint8_t secret[14];
    char text[2 * sizeof secret + 1];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(text, sizeof text, secret, sizeof secret);
    int prefix = write_prefix(path);
    snprintf(path + prefix, SHARED_PATH_BYTES - prefix, "%d-%s", getpid(), text);
}

/* Only root can give a file away. Anyone can name another user in its access control list, and
 * the owner's entry there is empty because workers share the owner's user. */
static bool grant(int file, uid_t user) {
    if (user == geteuid() || fchown(file, user, (gid_t)-1) == 0) {
        return fchmod(file, S_IRUSR | S_IWUSR) == 0;
    }
    const struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[5];
    } list = {{POSIX_ACL_XATTR_VERSION},
              {
                  {.e_tag = ACL_USER_OBJ},
                  {.e_tag = ACL_USER, .e_perm = ACL_READ | ACL_WRITE, .e_id = user},
                  {.e_tag = ACL_GROUP_OBJ},
                  {.e_tag = ACL_MASK, .e_perm = ACL_READ | ACL_WRITE},
                  {.e_tag = ACL_OTHER},
              }};
    return fsetxattr(file, "system.posix_acl_access", &list, sizeof list, 0) == 0;
}

int shared_files_create(shared_files *self, uint64_t segment, uid_t user,
                        char path[SHARED_PATH_BYTES], rpc_error *error) {
    if (self->count == MAX_SEGMENTS) {
        rpc_fail(error, RPC_LIMIT_EXCEEDED, "this client has reached the limit of %d segments",
                 MAX_SEGMENTS);
        return -1;
    }
    make_name(path);
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0);
    if (file < 0) {
        rpc_fail(error, RPC_SYSTEM, "cannot create a file in /dev/shm: %s", strerror(errno));
        return -1;
    }
    if (!grant(file, user)) {
        rpc_fail(error, RPC_SYSTEM, "cannot let user %u open a file in /dev/shm: %s", user,
                 strerror(errno));
        unlink(path);
        close(file);
        return -1;
    }
    self->items = reallocate(self->items, (self->count + 1) * sizeof *self->items);
    shared_file *created = &self->items[self->count++];
    created->segment = segment;
    memcpy(created->path, path, sizeof created->path);
    return file;
}

void shared_files_unlink(shared_files *self, uint64_t segment) {
    for (uint32_t index = 0; index < self->count; index++) {
        if (self->items[index].segment == segment) {
            unlink(self->items[index].path);
            self->items[index] = self->items[--self->count];
            return;
        }
    }
}

void shared_files_unlink_all(shared_files *self) {
    for (uint32_t index = 0; index < self->count; index++) {
        unlink(self->items[index].path);
    }
    free(self->items);
    *self = (shared_files){0};
}
