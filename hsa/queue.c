#include "hsa/queue.h"

#include <string.h>

/* The first 32 bits of a packet. Copy engines are outside the GPU's caches, so both fences must
 * have the system's scope. */
enum {
    DISPATCH_HEADER = HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
                      1 << HSA_PACKET_HEADER_BARRIER |
                      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                      HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
    DISPATCH_SETUP = 2 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
    FIRST_WORD = DISPATCH_HEADER | DISPATCH_SETUP << 16
};

/* The runtime allocates scratch memory when a dispatch first needs it, and says here if it can't.
 */
static void on_queue_error(hsa_status_t status, hsa_queue_t *ring, void *context) {
    (void)ring;
    (void)context;
    gpu_fault(status == HSA_STATUS_ERROR_OUT_OF_RESOURCES
                  ? "the GPU's queue failed, perhaps for want of scratch memory"
                  : "the GPU's queue failed",
              status);
}

bool gpu_queue_create(gpu_queue *self, const gpu_agent *gpu, rpc_error *error) {
    const uint32_t unknown_segment_size = UINT32_MAX;
    uint32_t packets = 0;
    hsa.agent_get_info(gpu->handle, HSA_AGENT_INFO_QUEUE_MIN_SIZE, &packets);
    if (!gpu_completion_create(&self->completion, error)) {
        return false;
    }
    hsa_status_t status =
        hsa.queue_create(gpu->handle, packets, HSA_QUEUE_TYPE_MULTI, on_queue_error, NULL,
                         unknown_segment_size, unknown_segment_size, &self->ring);
    if (status != HSA_STATUS_SUCCESS) {
        gpu_completion_destroy(&self->completion);
        self->ring = NULL;
    }
    return gpu_check(status, "create a queue on the GPU", error);
}

/* Every earlier packet has completed, so the ring has room. The GPU may read a packet as soon as
 * its header is valid, doorbell or not, so the first word goes last and in one store. */
static void submit(hsa_queue_t *ring, const hsa_kernel_dispatch_packet_t *packet) {
    uint64_t index = hsa.queue_add_write_index_relaxed(ring, 1);
    uint32_t *slot =
        (uint32_t *)((hsa_kernel_dispatch_packet_t *)ring->base_address + index % ring->size);
    memcpy(slot + 1, (const char *)packet + sizeof *slot, sizeof *packet - sizeof *slot);
    __atomic_store_n(slot, FIRST_WORD, __ATOMIC_RELEASE);
    hsa.signal_store_screlease(ring->doorbell_signal, (hsa_signal_value_t)index);
}

void gpu_dispatch(gpu_queue *self, const gpu_executable *kernel, gpu_grid grid, void *arguments) {
    hsa_kernel_dispatch_packet_t packet = {
        .workgroup_size_x = grid.workgroup_width,
        .workgroup_size_y = 1,
        .workgroup_size_z = 1,
        .grid_size_x = grid.width,
        .grid_size_y = grid.height,
        .grid_size_z = 1,
        .private_segment_size = kernel->private_bytes,
        .group_segment_size = kernel->group_bytes,
        .kernel_object = kernel->descriptor,
        .kernarg_address = arguments,
        .completion_signal = gpu_completion_arm(&self->completion),
    };
    submit(self->ring, &packet);
    gpu_completion_await(&self->completion);
}
