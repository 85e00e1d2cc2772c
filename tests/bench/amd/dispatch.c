/* Runs one kernel, ours or clang's, on the first GPU, and prints how many work items deoptimized.
 *
 * HEAP is a file with a heap image, which is changed in place. An argument is either a number, for
 * its raw bits, or @OFFSET, for the array whose header is there. Our code gets its usual
 * launch. clang's gets the arguments alone, with pointers to elements, and then ITEMS. */
#include "compiler/amdgcn/launch.h"
#include "compiler/heap.h"
#include "hsa/memory.h"
#include "hsa/queue.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    FIRST_ARGUMENT = 5, /* on the command line */
    SLOT_BYTES = 1024,  /* room for over a hundred values, which is more than any workload has */
};

typedef struct span {
    uint8_t *device;
    uint8_t *host;
    size_t bytes;
} span;

typedef struct trial {
    gpu_agent gpu;
    gpu_completion copy;
    gpu_queue queue;
    gpu_executable kernel;
    span heap;
    uint32_t items;
    char **arguments;
    size_t argument_count;
} trial;

static void end_on_fault(const char *description) {
    warnx("%s", description);
    _exit(EXIT_FAILURE);
}

static span map_file(const char *path) {
    int file = open(path, O_RDWR);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    void *bytes = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED) {
        err(EXIT_FAILURE, "%s", path);
    }
    close(file);
    return (span){.host = bytes, .bytes = status.st_size};
}

static void *allocate(const trial *self, gpu_memory_kind kind, size_t bytes) {
    rpc_error error = {0};
    void *memory = gpu_allocate(&self->gpu, kind, bytes, &error);
    if (!memory) {
        errx(EXIT_FAILURE, "%s", error.code ? error.message : "the GPU is out of memory");
    }
    return memory;
}

static void upload(trial *self, span data) {
    void *pinned = memcpy(allocate(self, MEMORY_STAGING, data.bytes), data.host, data.bytes);
    gpu_start_copy(&self->copy, data.device, self->gpu.handle, pinned, self->gpu.host, data.bytes);
    gpu_completion_await(&self->copy);
    gpu_free(pinned);
}

static void download(trial *self, span data) {
    void *pinned = allocate(self, MEMORY_STAGING, data.bytes);
    gpu_start_copy(&self->copy, pinned, self->gpu.host, data.device, self->gpu.handle, data.bytes);
    gpu_completion_await(&self->copy);
    memcpy(data.host, pinned, data.bytes);
    gpu_free(pinned);
}

static bool open_gpu(trial *self, span code, rpc_error *error) {
    if (!gpu_runtime_start(NULL, end_on_fault, error)) {
        return false;
    }
    gpu_agent_list agents = gpu_agents_find(error);
    if (agents.count == 0) {
        return rpc_fail(error, RPC_INTERNAL, "there is no GPU");
    }
    self->gpu = agents.items[0];
    free(agents.items);
    return gpu_completion_create(&self->copy, error) &&
           gpu_queue_create(&self->queue, &self->gpu, error) &&
           gpu_executable_load(&self->kernel, &self->gpu, code.host, code.bytes, AMDGCN_DESCRIPTOR,
                               error);
}

static void write_arguments(const trial *self, bool as_pointers, uint64_t *values) {
    for (size_t index = 0; index < self->argument_count; index++) {
        const char *argument = self->arguments[index];
        bool is_array = argument[0] == '@';
        uint64_t number = strtoull(argument + is_array, NULL, 0);
        if (is_array && as_pointers) {
            values[index] = (uintptr_t)self->heap.device + number + sizeof(heap_header);
        } else {
            values[index] = is_array ? number >> HEAP_ALIGNMENT_SHIFT : number;
        }
    }
}

static void dispatch(trial *self, void *arguments) {
    uint32_t waves = (self->items + AMDGCN_WAVE_LANES - 1) / AMDGCN_WAVE_LANES;
    gpu_grid grid = {waves * AMDGCN_WAVE_LANES, 1, AMDGCN_WAVE_LANES};
    gpu_dispatch(&self->queue, &self->kernel, grid, arguments);
}

static void run_clangs(trial *self) {
    uint64_t *values =
        allocate(self, MEMORY_ARGUMENTS, (self->argument_count + 1) * sizeof *values);
    write_arguments(self, true, values);
    values[self->argument_count] = self->items;
    dispatch(self, values);
}

static uint32_t run_ours(trial *self) {
    gpu_status status = {0};
    span counter = {allocate(self, MEMORY_DEVICE, sizeof status), (uint8_t *)&status,
                    sizeof status};
    gpu_flags *flags = allocate(self, MEMORY_ARGUMENTS, sizeof *flags);
    *flags = (gpu_flags){0};
    gpu_launch *launch =
        allocate(self, MEMORY_ARGUMENTS, sizeof *launch + self->argument_count * sizeof(uint64_t));
    *launch = (gpu_launch){
        .heap = (uintptr_t)self->heap.device,
        .records = (uintptr_t)allocate(self, MEMORY_DEVICE, (size_t)self->items * SLOT_BYTES),
        .status = (uintptr_t)counter.device,
        .flags = (uintptr_t)flags,
        .slot_bytes = SLOT_BYTES,
        .end_x = (int32_t)self->items,
    };
    write_arguments(self, false, launch->arguments);
    upload(self, counter);
    amdgcn_launch *resolved =
        allocate(self, MEMORY_ARGUMENTS, AMDGCN_LAUNCH_BYTES(self->argument_count));
    amdgcn_write_launch(resolved, launch, self->argument_count);
    dispatch(self, resolved);
    download(self, counter);
    return status.record_count;
}

int main(int count, char **words) {
    if (count < FIRST_ARGUMENT ||
        (strcmp(words[1], "gpujit") != 0 && strcmp(words[1], "clang") != 0)) {
        fputs("Usage: amd_dispatch gpujit|clang CODE_OBJECT HEAP ITEMS ARGUMENT...\n", stderr);
        return EXIT_USAGE;
    }
    trial self = {
        .heap = map_file(words[3]),
        .items = strtoul(words[4], NULL, 0),
        .arguments = &words[FIRST_ARGUMENT],
        .argument_count = count - FIRST_ARGUMENT,
    };
    rpc_error error = {0};
    if (!open_gpu(&self, map_file(words[2]), &error)) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    self.heap.device = allocate(&self, MEMORY_DEVICE, self.heap.bytes);
    upload(&self, self.heap);
    uint32_t deopts = 0;
    if (strcmp(words[1], "gpujit") == 0) {
        deopts = run_ours(&self);
    } else {
        run_clangs(&self);
    }
    download(&self, self.heap);
    printf("%u\n", deopts);
    return EXIT_SUCCESS;
}
