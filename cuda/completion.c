#include "cuda/completion.h"

#include <uv.h>

enum {
    /* Waking from a sleep would cost more than a small copy or kernel takes. */
    SPIN_NANOSECONDS = 200000
};

bool cuda_completion_create(cuda_completion *self, rpc_error *error) {
    *self = (cuda_completion){0};
    return cuda_check(
        cuda.event_create(&self->event, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING),
        "create an event", error);
}

void cuda_completion_record(cuda_completion *self, CUstream stream) {
    cuda_require(cuda.event_record(self->event, stream), "record an event");
    self->is_pending = true;
}

void cuda_completion_await(cuda_completion *self) {
    if (!self->is_pending) {
        return;
    }
    uint64_t until = uv_hrtime() + SPIN_NANOSECONDS;
    CUresult status = cuda.event_query(self->event);
    while (status == CUDA_ERROR_NOT_READY) {
        status = uv_hrtime() < until ? cuda.event_query(self->event)
                                     : cuda.event_synchronize(self->event);
    }
    cuda_require(status, "finish a copy or a kernel on the GPU");
    self->is_pending = false;
}
