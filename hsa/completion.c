#include "hsa/completion.h"

/* The runtime spins briefly, then sleeps until an interrupt. With a timeout, one that is lost costs
 * a moment rather than the call. */
enum {
    LOOKS_PER_SECOND = 20
};

bool gpu_completion_create(gpu_completion *self, rpc_error *error) {
    *self = (gpu_completion){0};
    return gpu_check(hsa.signal_create(0, 0, NULL, &self->signal), "create a signal", error);
}

void gpu_completion_destroy(gpu_completion *self) {
    if (self->signal.handle) {
        hsa.signal_destroy(self->signal);
    }
}

hsa_signal_t gpu_completion_arm(gpu_completion *self) {
    hsa.signal_store_relaxed(self->signal, 1);
    self->is_pending = true;
    return self->signal;
}

void gpu_completion_await(gpu_completion *self) {
    while (self->is_pending) {
        hsa_signal_value_t value = hsa.signal_wait_scacquire(
            self->signal, HSA_SIGNAL_CONDITION_LT, 1, hsa.ticks_per_second / LOOKS_PER_SECOND,
            HSA_WAIT_STATE_BLOCKED);
        if (value < 0) {
            gpu_fault("the GPU failed in the middle of a copy", HSA_STATUS_ERROR);
        }
        self->is_pending = value != 0;
    }
}
