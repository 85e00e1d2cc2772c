/* The descriptor and a wave's first state are as in LLVM's "User Guide for AMDGPU Backend". */
#include "tests/model/gpu/dispatch.h"

#include "tests/model/driver/topology.h"
#include "tests/model/gpu/decode.h"
#include "tests/model/gpu/numbers.h"
#include "tests/model/gpu/rules.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct descriptor {
    uint32_t lds_bytes;
    uint32_t scratch_bytes;
    uint32_t argument_bytes;
    uint32_t reserved;
    int64_t entry_offset;
    uint32_t more_reserved[5];

    uint32_t accumulator_granules : 6;
    uint32_t : 26;

    uint32_t vector_granules : 6;
    uint32_t scalar_granules : 4;
    uint32_t : 2;
    uint32_t rounding : 4;
    uint32_t float_denormals : 2;
    uint32_t double_denormals : 2;
    uint32_t : 12;

    uint32_t has_scratch : 1;
    uint32_t user_scalars : 5;
    uint32_t : 1;
    uint32_t group_ids : 3; /* a bit for each dimension */
    uint32_t has_group_info : 1;
    uint32_t last_item_dimension : 2;
    uint32_t : 19;

    uint16_t user_values; /* a bit for each user_value */
    uint16_t unread[3];
} descriptor;

static_assert(sizeof(descriptor) == 64, "the hardware's layout");

typedef enum user_value {
    USER_SCRATCH_BUFFER,
    USER_PACKET,
    USER_QUEUE,
    USER_ARGUMENTS,
    USER_DISPATCH_ID,
    USER_FLAT_SCRATCH,
    USER_SCRATCH_BYTES,
    USER_VALUES,
} user_value;

enum {
    DESCRIPTOR_ALIGNMENT = 64,
    ENTRY_ALIGNMENT = 256,
    ARGUMENT_ALIGNMENT = 16,
    REGISTER_GRANULE = 8,
    ACCUMULATOR_GRANULE = 4,
    ITEM_ID_BITS = 10,
    SCRATCH_WAVE_BYTES = 1024, /* the granule of a wave's offset */
    SCRATCH_SLOTS = 32,
};

typedef struct machine {
    wave wave;
    dispatch dispatch;
    descriptor kernel;
} machine;

bool is_runtime_kernel(uint64_t kernel_object) {
    allocation *code = retain_allocation(kernel_object);
    if (!code) {
        return false;
    }
    bool is_on_host = code->kind == ALLOCATION_HOST;
    release_allocation(code);
    return is_on_host;
}

static void require(machine *gpu, bool condition, const char *complaint) {
    if (!condition) {
        violate(&gpu->wave, "bad dispatch", "%s", complaint);
    }
}

static void find_kernel(machine *gpu) {
    dispatch *self = &gpu->dispatch;
    uint64_t address = self->request->packet->kernel_object;
    self->code = retain_allocation(address);
    require(gpu, self->code && is_mapped(self->code, self->request->node),
            "the kernel is not loaded on this GPU");
    uint64_t offset = address - self->code->address;
    require(gpu,
            address % DESCRIPTOR_ALIGNMENT == 0 && offset + sizeof gpu->kernel <= self->code->bytes,
            "the descriptor must be aligned to 64 bytes");
    memcpy(&gpu->kernel, self->code->contents + offset, sizeof gpu->kernel);
    prepare_for_execution(self->code);

    self->entry = address + gpu->kernel.entry_offset;
    gpu->wave.address = self->entry;
    self->is_runtime_kernel = self->code->kind == ALLOCATION_HOST;
    if (self->is_runtime_kernel) {
        self->processor = find_processor("gfx90a"); /* it has one set of kernels for all of gfx9 */
    }
}

static void check_launch(machine *gpu) {
    const dispatch *self = &gpu->dispatch;
    const descriptor *kernel = &gpu->kernel;
    const hsa_kernel_dispatch_packet_t *packet = self->request->packet;
    require(gpu, self->processor->is_interpreted, "the model runs no code for this processor");
    require(gpu, self->entry % ENTRY_ALIGNMENT == 0, "the entry must be aligned to 256 bytes");
    require(gpu, (uintptr_t)packet->kernarg_address % ARGUMENT_ALIGNMENT == 0,
            "the arguments must be aligned to 16 bytes");
    require(gpu, kernel->rounding == 0, "the model rounds only to nearest");
    require(gpu, self->is_runtime_kernel || packet->private_segment_size >= kernel->scratch_bytes,
            "the packet asks for less scratch than the descriptor");
}

static void read_limits(dispatch *self, const descriptor *kernel) {
    /* VCC, the XNACK mask and flat scratch take the top of a wave's scalar registers. */
    bool has_flat_scratch = self->processor->is_cdna3 ||
                            (kernel->has_scratch && kernel->user_values >> USER_FLAT_SCRATCH & 1);
    self->scalar_limit =
        (kernel->scalar_granules + 1) * REGISTER_GRANULE - (has_flat_scratch ? 6 : 4);

    /* Accumulators take the top of its vector registers, though not on every gfx9. */
    self->vector_limit = (kernel->vector_granules + 1) * REGISTER_GRANULE;
    if (!self->is_runtime_kernel) {
        uint32_t accumulators_start = (kernel->accumulator_granules + 1) * ACCUMULATOR_GRANULE;
        self->vector_limit = LESSER(self->vector_limit, accumulators_start);
    }

    bool is_flushing = model_settings()->fault == FAULT_FLUSH_DENORMALS;
    self->float_denormals = is_flushing ? 0 : kernel->float_denormals;
    self->double_denormals = is_flushing ? 0 : kernel->double_denormals;

    self->scratch_bytes = kernel->has_scratch ? kernel->scratch_bytes : 0;
    self->scratch = aligned_alloc(alignof(lanes), (self->scratch_bytes / 4 + 1) * sizeof(lanes));
    self->scratch_initialised = calloc(self->scratch_bytes + 1, sizeof(uint64_t));
    assert(self->scratch && self->scratch_initialised);
}

static void reset(wave *self) {
    const dispatch *owner = self->dispatch;
    wave_history *history = &self->history;
    memset(history, 0,
           offsetof(wave_history, vectors) + owner->vector_limit * sizeof(vector_history));
    memset(history->uninitialised_bits, 0xff, sizeof history->uninitialised_bits);
    history->uninitialised_scalars = ~(scalar_set)0;
    history->clock = START_OF_CLOCK;
    memset(owner->scratch_initialised, 0, owner->scratch_bytes * sizeof(uint64_t));
    self->next_address = owner->entry;
    self->has_ended = false;
}

/* Returns the next register. */
static unsigned give_scalars(wave *self, unsigned first, unsigned count, uint64_t value) {
    for (unsigned i = 0; i < count; i++) {
        self->scalars[first + i] = i < 2 ? (uint32_t)(value >> 32 * i) : 0;
        self->history.uninitialised_bits[first + i] = 0;
    }
    self->history.uninitialised_scalars &= ~scalar_range(first, count);
    return first + count;
}

static void give_user_scalars(machine *gpu) {
    const dispatch_request *request = gpu->dispatch.request;
    const struct {
        unsigned count;
        uint64_t value;
    } values[USER_VALUES] = {
        [USER_SCRATCH_BUFFER] = {4, 0},
        [USER_PACKET] = {2, (uintptr_t)request->packet},
        [USER_QUEUE] = {2, (uintptr_t)request->queue},
        [USER_ARGUMENTS] = {2, (uintptr_t)request->packet->kernarg_address},
        [USER_DISPATCH_ID] = {2, request->queue->read_dispatch_id},
        [USER_FLAT_SCRATCH] = {2, request->queue->scratch_backing_memory_location},
        [USER_SCRATCH_BYTES] = {1, request->packet->private_segment_size},
    };
    unsigned next = 0;
    for (unsigned i = 0; i < USER_VALUES; i++) {
        if (gpu->kernel.user_values >> i & 1) {
            next = give_scalars(&gpu->wave, next, values[i].count, values[i].value);
        }
    }
    require(gpu, next <= gpu->kernel.user_scalars, "the descriptor counts too few user registers");
}

static void give_system_scalars(machine *gpu, const uint32_t group[3], uint64_t wave_number) {
    wave *self = &gpu->wave;
    unsigned next = gpu->kernel.user_scalars;
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        if (gpu->kernel.group_ids >> dimension & 1) {
            next = give_scalars(self, next, 1, group[dimension]);
        }
    }
    next += gpu->kernel.has_group_info;

    /* No wave's offset is zero, so that code which forgets to add it cannot pass. */
    uint32_t offset = (wave_number % SCRATCH_SLOTS + 1) * SCRATCH_WAVE_BYTES;
    self->scratch_address = gpu->dispatch.request->queue->scratch_backing_memory_location + offset;
    if (gpu->kernel.has_scratch && gpu->dispatch.processor->is_cdna3) {
        give_scalars(self, FLAT_SCRATCH, 2, self->scratch_address);
    } else if (gpu->kernel.has_scratch) {
        give_scalars(self, next, 1, offset);
    }
}

/* Gives a wave the work items of its group from `first` on. */
static void give_items(machine *gpu, const uint32_t size[3], uint32_t first) {
    wave *self = &gpu->wave;
    uint32_t count = LESSER(size[0] * size[1] * size[2] - first, LANES);
    uint32_t enabled = (1U << ITEM_ID_BITS * LESSER(gpu->kernel.last_item_dimension + 1, 3)) - 1;
    uint32_t x = first % size[0];
    uint32_t row = first / size[0];
    for (uint32_t lane = 0; lane < count; row++, x = 0) {
        uint32_t y_and_z = (row % size[1] | row / size[1] << ITEM_ID_BITS) << ITEM_ID_BITS;
        for (; x < size[0] && lane < count; x++, lane++) {
            self->vectors[0].of[lane] = (x | y_and_z) & enabled;
        }
    }
    uint64_t active = ALL_LANES >> (LANES - count);
    self->history.vectors[0].initialised = active;
    give_scalars(self, EXEC, 2, active);
}

static void run_groups(machine *gpu) {
    const hsa_kernel_dispatch_packet_t *packet = gpu->dispatch.request->packet;
    const uint32_t grid[3] = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z};
    const uint32_t full[3] = {packet->workgroup_size_x, packet->workgroup_size_y,
                              packet->workgroup_size_z};
    uint64_t groups[3];
    for (unsigned i = 0; i < 3; i++) {
        groups[i] = ((uint64_t)grid[i] + full[i] - 1) / full[i];
    }
    uint64_t waves = 0;
    for (uint64_t number = 0; number < groups[0] * groups[1] * groups[2]; number++) {
        const uint32_t group[3] = {number % groups[0], number / groups[0] % groups[1],
                                   number / groups[0] / groups[1]};
        uint32_t size[3];
        for (unsigned i = 0; i < 3; i++) {
            size[i] = LESSER(full[i], grid[i] - group[i] * full[i]);
        }
        for (uint32_t first = 0; first < size[0] * size[1] * size[2]; first += LANES) {
            reset(&gpu->wave);
            give_user_scalars(gpu);
            give_system_scalars(gpu, group, waves++);
            give_items(gpu, size, first);
            run_wave(&gpu->wave);
        }
    }
}

/* One write, so that the lines of several processes do not mix. */
static void append_counts(const dispatch *self, int file) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *lines = open_memstream(&text, &bytes);
    assert(lines);
    for (size_t number = 0; number < MAX_OPERATIONS; number++) {
        if (self->executed[number]) {
            fprintf(lines, "%s %" PRIu64 "\n", numbered_operation(number)->mnemonic,
                    self->executed[number]);
        }
    }
    fclose(lines);
    if (write(file, text, bytes) != (ssize_t)bytes) {
        perror("gpujit model: cannot append to $GPUJIT_MODEL_COUNTS");
    }
    free(text);
}

static void finish(dispatch *self) {
    if (model_settings()->counts_file >= 0 && !self->is_runtime_kernel) {
        append_counts(self, model_settings()->counts_file);
    }
    for (unsigned i = 0; i < RECENT_ALLOCATIONS && self->recent[i]; i++) {
        release_allocation(self->recent[i]);
    }
    if (self->code) {
        release_allocation(self->code);
    }
    free(self->scratch);
    free(self->scratch_initialised);
}

static void run_until_abandoned(machine *gpu) {
    if (setjmp(gpu->dispatch.abandon) == 0) {
        find_kernel(gpu);
        check_launch(gpu);
        read_limits(&gpu->dispatch, &gpu->kernel);
        run_groups(gpu);
    }
}

dispatch_result run_dispatch(const dispatch_request *request) {
    static _Atomic uint32_t dispatches;
    machine gpu = {
        .wave.dispatch = &gpu.dispatch,
        .dispatch =
            {
                .request = request,
                .processor = model_settings()->gpus[request->node - FIRST_GPU_NODE],
                .number = ++dispatches,
            },
    };
    run_until_abandoned(&gpu);
    finish(&gpu.dispatch);
    return gpu.dispatch.result;
}
