#include "daemon/device/cpu/cpu.h"

#include "daemon/device/cpu/team.h"
#include "protocol/memory.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/platform/x86.h>
#include <unistd.h>

enum {
    DEFAULT_STACK_BYTES = 256 << 10
};

typedef struct cpu_device {
    device base;
    cpu_team *team;
} cpu_device;

static uint32_t core_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN); /* more cores than a cpu_set_t holds */
}

/* glibc's view, unlike CPUID's, covers the operating system's support and obeys GLIBC_TUNABLES. */
static const char *missing_feature(void) {
    if (!CPU_FEATURE_ACTIVE(AVX2)) {
        return "AVX2";
    }
    if (!CPU_FEATURE_ACTIVE(FMA)) {
        return "FMA";
    }
    if (!CPU_FEATURE_ACTIVE(BMI1)) {
        return "BMI1";
    }
    return CPU_FEATURE_ACTIVE(BMI2) ? NULL : "BMI2";
}

static void cpu_probe(device_list *list, device_loss_handler *on_loss) {
    (void)on_loss;
    if (list->count == MAX_DEVICES) {
        return;
    }
    device_info *info = &list->devices[list->count++];
    *info = (device_info){.driver = "cpu", .name = "cpu", .target = "x86-avx2"};
    uint32_t cores = core_count();
    snprintf(info->description, sizeof info->description, "%u core%s", cores,
             cores == 1 ? "" : "s");
    const char *missing = missing_feature();
    if (missing) {
        snprintf(info->problem, sizeof info->problem, "it lacks %s", missing);
    }
}

static device *cpu_open(const device_info *info, device_host host, rpc_error *error) {
    (void)info;
    (void)error;
    cpu_device *self = allocate(1, sizeof *self);
    self->base.driver = &cpu_driver;
    self->team = cpu_team_create(host, core_count());
    return &self->base;
}

static x86_function *entry_of(uint8_t *code, kernel_version version) {
    return version.lanes ? (x86_function *)(code + version.entry) : NULL;
}

/* The pages are never writable and executable at once. NULL, with errno set, on failure. */
static uint8_t *map_code(const compiled_kernel *kernel) {
    size_t size = kernel->code_bytes;
    uint8_t *code = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) {
        return NULL;
    }
    memcpy(code, kernel->code, size);
    if (mprotect(code, size, PROT_READ | PROT_EXEC) < 0) {
        munmap(code, size);
        return NULL;
    }
    return code;
}

static device_program *cpu_load(device *self, compiled_kernel *kernel, rpc_error *error) {
    (void)self;
    uint8_t *code = map_code(kernel);
    if (!code) {
        rpc_fail(error, RPC_SYSTEM, "cannot map the kernel's code: %s", strerror(errno));
        return NULL;
    }
    cpu_program *program = allocate(1, sizeof *program);
    program->base.kernel = kernel;
    program->code = code;
    program->exact = entry_of(code, kernel->exact);
    program->optimistic = entry_of(code, kernel->optimistic);
    program->scalar = entry_of(code, kernel->scalar);
    for (uint32_t site = 0; site < kernel->site_count; site++) {
        program->records_stacks |= kernel->sites[site].has_stack;
    }
    return &program->base;
}

static void cpu_unload(device *self, device_program *program) {
    (void)self;
    munmap(((cpu_program *)program)->code, program->kernel->code_bytes);
    free(program);
}

static bool cpu_run(device *self, device_run *run, rpc_error *error) {
    run->stack_bytes = MAX(run->stack_bytes, DEFAULT_STACK_BYTES);
    return cpu_team_run(((cpu_device *)self)->team, run, error);
}

static void cpu_cancel(device *self, device_run *run) {
    cpu_team_cancel(((cpu_device *)self)->team, run);
}

/* The segment is this device's memory, so its copy and the heap's are one. */
static device_array *cpu_keep(device *self, device_array wanted, rpc_error *error) {
    (void)self;
    (void)error;
    device_array *array = allocate(1, sizeof *array);
    *array = wanted;
    return array;
}

static bool cpu_transfer(device *self, device_array *array, device_transfer direction,
                         rpc_error *error) {
    (void)self;
    (void)array;
    (void)direction;
    (void)error;
    return true;
}

static void cpu_drop(device *self, device_array *array) {
    (void)self;
    free(array);
}

const device_driver cpu_driver = {
    .name = "cpu",
    .patience_seconds = 30,
    .probe = cpu_probe,
    .open = cpu_open,
    .load = cpu_load,
    .unload = cpu_unload,
    .run = cpu_run,
    .cancel = cpu_cancel,
    .keep = cpu_keep,
    .transfer = cpu_transfer,
    .drop = cpu_drop,
};
