#include "cuda/library.h"

#include "protocol/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VISIBLE_DEVICES "CUDA_VISIBLE_DEVICES"
#define CONTROL_FILE "/dev/nvidiactl"

cuda_library cuda;
static cuda_fault_handler *fault_handler;

/* The statuses after which a context is of no more use. */
static const char *fault_of(CUresult status) {
    switch (status) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
        return "the GPU had a memory fault";
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
        return "a kernel crashed on the GPU";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return "the watchdog of a GPU that drives a display ended a long kernel";
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_CONTAINED:
        return "the GPU's hardware failed";
    default:
        return NULL;
    }
}

static rpc_error describe(CUresult status, const char *action) {
    const char *name = NULL;
    const char *text = NULL;
    cuda.get_error_name(status, &name);
    cuda.get_error_string(status, &text);
    const char *fault = fault_of(status);
    rpc_error error = {0};
    rpc_fail(&error, status == CUDA_ERROR_OUT_OF_MEMORY ? RPC_DEVICE_MEMORY : RPC_SYSTEM,
             "%s%s: %s (%s, %d)", fault ? "" : "cannot ", fault ? fault : action,
             text ? text : "no cause is given", name ? name : "an unknown status", (int)status);
    return error;
}

void cuda_require(CUresult status, const char *action) {
    if (status != CUDA_SUCCESS) {
        rpc_error fault = describe(status, action);
        fault_handler(fault.message);
        abort();
    }
}

bool cuda_check(CUresult status, const char *action, rpc_error *error) {
    if (status == CUDA_SUCCESS) {
        return true;
    }
    if (fault_of(status)) {
        cuda_require(status, action);
    }
    rpc_error cause = describe(status, action);
    return rpc_fail(
        error, cause.code, "%s%s", cause.message,
        status == CUDA_ERROR_OPERATING_SYSTEM
            ? "; docs/nvidia.md says how to see whether the sandbox refused it something"
            : "");
}

static bool has_kernel_driver(void) {
    return access(CONTROL_FILE, F_OK) == 0 || access("/proc/driver/nvidia/gpus", F_OK) == 0;
}

static void *find_function(void *library, const char *name, rpc_error *error) {
    void *function = dlsym(library, name);
    if (!function) {
        rpc_fail(error, RPC_SYSTEM,
                 "NVIDIA's driver lacks %s; it must be for " CUDA_OLDEST_DRIVER " or newer", name);
    }
    return function;
}

static void note_file_name(void) {
    Dl_info loaded = {0};
    char *path = dladdr((void *)cuda.init, &loaded) ? realpath(loaded.dli_fname, NULL) : NULL;
    snprintf(cuda.file_name, sizeof cuda.file_name, "%s", path ? basename(path) : CUDA_LIBRARY);
    free(path);
}

static bool open_library(rpc_error *error) {
    void *library = dlopen(CUDA_LIBRARY, RTLD_LAZY);
    if (!library) {
        return has_kernel_driver() &&
               rpc_fail(error, RPC_SYSTEM, "cannot open NVIDIA's driver: %s", dlerror());
    }
#define X(name, symbol, parameters)                                                                \
    cuda.name = (__typeof__(cuda.name))find_function(library, #symbol, error);
    CUDA_FUNCTIONS(X)
#undef X
    note_file_name();
    return error->code == RPC_OK;
}

/* Ordinals count the entries of the list that the daemon was given, if it was given one. Going by
 * those also serves for MIG instances, which have names of another form than whole GPUs. */
static void show_only(int ordinal) {
    char chosen[128];
    const char *entry = getenv(VISIBLE_DEVICES);
    if (entry) {
        for (int skipped = 0; skipped < ordinal; skipped++) {
            entry = strchrnul(entry, ',');
            entry += *entry == ',';
        }
        snprintf(chosen, sizeof chosen, "%.*s", (int)strcspn(entry, ","), entry);
    } else {
        snprintf(chosen, sizeof chosen, "%d", ordinal);
    }
    setenv(VISIBLE_DEVICES, chosen, true);
}

/* The driver would have a set-user-ID program make missing files, which no worker may run. Its
 * status tells nothing of that. */
static bool check_device_files(rpc_error *error) {
    static const char *const files[] = {CONTROL_FILE, "/dev/nvidia-uvm"};
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        if (access(files[index], R_OK | W_OK) < 0) {
            return rpc_fail(
                error, RPC_SYSTEM, "cannot open %s: %s%s", files[index], strerror(errno),
                errno == ENOENT ? " (run 'nvidia-modprobe -u -c 0', then restart)" : "");
        }
    }
    return true;
}

static bool initialise(rpc_error *error) {
    CUresult status = cuda.init(0);
    if (status == CUDA_SUCCESS) {
        return cuda_check(cuda.get_version(&cuda.version), "read the driver's version", error);
    }
    bool has_none = status == CUDA_ERROR_NO_DEVICE;
    if (has_kernel_driver()) {
        check_device_files(error);
    } else {
        has_none |= status == CUDA_ERROR_STUB_LIBRARY;
    }
    return !has_none && cuda_check(status, "start NVIDIA's driver", error);
}

/* The driver takes these choices only from the environment. Its cache of compiled code would be in
 * the home folder, out of a worker's reach, and shared by all clients. */
bool cuda_start(int ordinal, cuda_fault_handler *on_fault, rpc_error *error) {
    static bool has_been_tried;
    static bool has_started;
    static int shown;
    if (has_been_tried) {
        return (has_started && (shown == CUDA_ALL_GPUS || shown == ordinal)) ||
               rpc_fail(error, RPC_SYSTEM,
                        "NVIDIA's driver starts only once for a connection; connect again");
    }
    has_been_tried = true;
    shown = ordinal;
    fault_handler = on_fault;
    setenv("CUDA_CACHE_DISABLE", "1", true);
    if (ordinal != CUDA_ALL_GPUS) {
        show_only(ordinal);
    }
    has_started = open_library(error) && initialise(error);
    return has_started;
}
