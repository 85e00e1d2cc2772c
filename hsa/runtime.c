#include "hsa/runtime.h"

#include "protocol/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libhsa-runtime64.so.1"
#define DRIVER_FILE "/dev/kfd"
#define VISIBLE_DEVICES "ROCR_VISIBLE_DEVICES"

enum {
    DESCRIPTION_BYTES = 200
};

gpu_runtime hsa;
static gpu_fault_handler *fault_handler;

static void describe_status(hsa_status_t status, char *text, size_t capacity) {
    const char *known = NULL;
    if (hsa.status_string(status, &known) == HSA_STATUS_SUCCESS) {
        snprintf(text, capacity, "%s", known);
    } else {
        snprintf(text, capacity, "HSA status %#x", status);
    }
}

bool gpu_check(hsa_status_t status, const char *action, rpc_error *error) {
    if (status == HSA_STATUS_SUCCESS) {
        return true;
    }
    char cause[DESCRIPTION_BYTES];
    describe_status(status, cause, sizeof cause);
    return rpc_fail(error, RPC_SYSTEM, "cannot %s: %s", action, cause);
}

static _Noreturn void report_fault(const char *description) {
    fault_handler(description);
    abort();
}

void gpu_fault(const char *what, hsa_status_t status) {
    char description[DESCRIPTION_BYTES];
    size_t used = (size_t)snprintf(description, sizeof description, "%s: ", what);
    describe_status(status, description + used, sizeof description - used);
    report_fault(description);
}

static const char *cause_of_memory_fault(uint32_t reasons) {
    static const struct {
        uint32_t reason;
        const char *text;
    } causes[] = {
        {HSA_AMD_MEMORY_FAULT_HANG, "the GPU hung and was reset"},
        {HSA_AMD_MEMORY_FAULT_DRAMECC | HSA_AMD_MEMORY_FAULT_SRAMECC, "an ECC error"},
        {HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT, "no page is there"},
        {HSA_AMD_MEMORY_FAULT_READ_ONLY, "the page is read-only"},
        {HSA_AMD_MEMORY_FAULT_NX, "the page is not executable"},
        {HSA_AMD_MEMORY_FAULT_HOST_ONLY, "the page is the host's alone"},
    };
    for (size_t index = 0; index < sizeof causes / sizeof *causes; index++) {
        if (reasons & causes[index].reason) {
            return causes[index].text;
        }
    }
    return "no reason was given";
}

/* Without a handler the runtime would abort, and the client would learn no more than that. */
static hsa_status_t on_system_event(const hsa_amd_event_t *event, void *context) {
    /* HSA_AMD_GPU_HW_EXCEPTION_EVENT, which ROCm 5.2 neither names nor sends. */
    const int hardware_exception = 1;
    (void)context;
    if (event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT) {
        char description[DESCRIPTION_BYTES];
        snprintf(description, sizeof description,
                 "the GPU had a memory fault at address %#" PRIx64 " (%s)",
                 event->memory_fault.virtual_address,
                 cause_of_memory_fault(event->memory_fault.fault_reason_mask));
        report_fault(description);
    }
    if ((int)event->event_type == hardware_exception) {
        report_fault("the GPU was reset after a hang or an ECC error");
    }
    return HSA_STATUS_ERROR; /* which leaves the event to the runtime */
}

static void *find_function(void *library, const char *name, rpc_error *error) {
    void *function = dlsym(library, name);
    if (!function) {
        rpc_fail(error, RPC_SYSTEM, "the HSA runtime lacks %s; it must be ROCm 5.2 or newer", name);
    }
    return function;
}

/* AMD's own packages do not always put their folder on the loader's path. */
static bool open_library(rpc_error *error) {
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    if (!library) {
        rpc_error first = {0};
        rpc_fail(&first, RPC_SYSTEM, "%s", dlerror());
        library = dlopen("/opt/rocm/lib/" LIBRARY, RTLD_LAZY);
        if (!library) {
            return rpc_fail(error, RPC_SYSTEM, "cannot open the HSA runtime: %s", first.message);
        }
    }
#define X(name) hsa.name = (__typeof__(hsa.name))find_function(library, "hsa_" #name, error);
    RUNTIME_FUNCTIONS(X)
#undef X
    return error->code == RPC_OK;
}

bool gpu_driver_is_present(void) {
    return access(DRIVER_FILE, F_OK) == 0;
}

/* The runtime gives one status for a missing driver, a forbidden one and a lack of memory. */
static bool initialise(rpc_error *error) {
    hsa_status_t status = hsa.init();
    if (status != HSA_STATUS_SUCCESS && access(DRIVER_FILE, R_OK | W_OK) < 0) {
        return rpc_fail(error, RPC_SYSTEM, "cannot open " DRIVER_FILE ": %s%s", strerror(errno),
                        errno == EACCES ? " (is the daemon's user in the group 'render'?)" : "");
    }
    return gpu_check(status, "start the HSA runtime", error);
}

/* The runtime takes a choice of GPUs only from the environment, which it reads as it starts. */
static bool initialise_for(const char *uuid, rpc_error *error) {
    const char *inherited = getenv(VISIBLE_DEVICES);
    char *saved = inherited ? copy_string(inherited) : NULL;
    setenv(VISIBLE_DEVICES, uuid, true);
    bool has_started = initialise(error);
    if (saved) {
        setenv(VISIBLE_DEVICES, saved, true);
    } else {
        unsetenv(VISIBLE_DEVICES);
    }
    free(saved);
    return has_started;
}

bool gpu_runtime_start(const char *uuid, gpu_fault_handler *on_fault, rpc_error *error) {
    fault_handler = on_fault;
    if (!open_library(error) || !(uuid ? initialise_for(uuid, error) : initialise(error))) {
        return false;
    }
    if (gpu_check(hsa.system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &hsa.ticks_per_second),
                  "read the HSA runtime's clock rate", error) &&
        gpu_check(hsa.amd_register_system_event_handler(on_system_event, NULL),
                  "watch for the GPU's memory faults", error)) {
        return true;
    }
    gpu_runtime_stop();
    return false;
}

void gpu_runtime_stop(void) {
    hsa.shut_down();
}
