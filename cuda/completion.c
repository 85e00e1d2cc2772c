#include "cuda/completion.h"

#include <uv.h>

enum {
    /* Waking from a sleep takes up to a tenth of this. */
    SPIN_NANOSECONDS = 2000000
};

static bool have_event(CUevent *event, unsigned flags, rpc_error *error) {
    return *event || cuda_check(cuda.event_create(event, flags | CU_EVENT_DISABLE_TIMING),
                                "create an event", error);
}

bool cuda_completion_prepare(cuda_completion *self, rpc_error *error) {
    return have_event(&self->polled, 0, error) &&
           have_event(&self->alarm, CU_EVENT_BLOCKING_SYNC, error);
}

void cuda_completion_record(cuda_completion *self, CUstream stream) {
    cuda_require(cuda.event_record(self->polled, stream), "record an event");
    self->pending = stream;
}

void cuda_completion_await(cuda_completion *self) {
    if (!self->pending) {
        return;
    }
    uint64_t until = uv_hrtime() + SPIN_NANOSECONDS;
    CUresult status = cuda.event_query(self->polled);
    while (status == CUDA_ERROR_NOT_READY && uv_hrtime() < until) {
        status = cuda.event_query(self->polled);
    }
    if (status == CUDA_ERROR_NOT_READY) {
        cuda_require(cuda.event_record(self->alarm, self->pending), "record an event");
        status = cuda.event_synchronize(self->alarm);
    }
    cuda_require(status, "finish a copy or a kernel on the GPU");
    self->pending = NULL;
}
