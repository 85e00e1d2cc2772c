#include "daemon/sandbox/sandbox.h"

#include "config/settings.h"
#include "daemon/sandbox/filters.h"

#include <errno.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What a worker may need whatever its client does: its caches, the compiler, a GPU's runtime, and
 * the stacks of its threads. */
#define OWN_BYTES (4 * GIB)
#define OWN_BYTES_PER_CORE (64 * MIB)

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit = {0};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, most);
    setrlimit(resource, &limit);
}

/* A daemon that was started as root has them all. */
static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capset, &header, none) == 0;
}

/* Before Linux 5.16 a filter also stopped loads from passing stores, which slows kernels. That
 * guards secrets within a process, and a worker has none from its client. */
static bool load_filter(const system_call_filter *filter) {
    struct sock_filter steps[BPF_MAXINSNS];
    for (size_t index = 0; index < filter->step_count; index++) {
        steps[index] = filter->steps[index];
        if (steps[index].k == FILTER_OWN_PROCESS) {
            steps[index].k = (uint32_t)getpid();
        }
    }
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                   SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &(struct sock_fprog){filter->step_count, steps}) == 0;
}

bool sandbox_filter_system_calls(bool allows_cuda, rpc_error *error) {
    return (load_filter(&filter_of_exceptions) &&
            load_filter(allows_cuda ? &filter_with_cuda : &filter_without_cuda)) ||
           rpc_fail(error, RPC_SYSTEM, "seccomp: %s", strerror(errno));
}

/* Workers share a user, and being non-dumpable keeps each out of the others' memory. */
bool sandbox_enter(rpc_error *error) {
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_NOFILE, 2 * MAX_CALLS_IN_FLIGHT);
    if (prctl(PR_SET_DUMPABLE, 0) < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0) {
        return rpc_fail(error, RPC_SYSTEM, "prctl: %s", strerror(errno));
    }
    return sandbox_restrict_files(error) &&
           (drop_capabilities() || rpc_fail(error, RPC_SYSTEM, "capset: %s", strerror(errno))) &&
           sandbox_filter_system_calls(access("/dev/nvidiactl", F_OK) == 0, error);
}

/* Segments are shared, so they do not count here. Deopt records do. */
void sandbox_limit_memory(uint64_t client_bytes) {
    if (client_bytes != UNLIMITED) {
        uint64_t cores = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
        lower_limit(RLIMIT_DATA, client_bytes + OWN_BYTES + cores * OWN_BYTES_PER_CORE);
    }
}
