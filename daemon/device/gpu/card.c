#include "daemon/device/gpu/card.h"

#include <inttypes.h>
#include <sys/param.h>

uint8_t *card_allocate(gpu_card *self, size_t bytes, rpc_error *error) {
    uint8_t *memory = self->operations->allocate(self, bytes, error);
    if (!memory) {
        rpc_fail(error, RPC_DEVICE_MEMORY,
                 "the GPU is out of memory: %" PRIu64 " MiB are needed, and fewer are free of its "
                 "%" PRIu64 " MiB",
                 howmany(bytes, MIB), self->memory_bytes / MIB);
    }
    return memory;
}

void card_free(gpu_card *self, uint8_t *memory) {
    if (memory) {
        self->operations->free(self, memory);
    }
}
