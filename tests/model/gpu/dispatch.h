/* Runs one kernel dispatch packet: reads the kernel's descriptor, and runs its waves one after
 * another, each to its end, on the calling thread. */
#pragma once

#include <hsa/amd_hsa_queue.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct dispatch_request {
    const hsa_kernel_dispatch_packet_t *packet;
    const amd_queue_t *queue;
    uint32_t node;
    const atomic_bool *is_stopping; /* another thread sets it to end the dispatch early */
} dispatch_request;

typedef enum dispatch_outcome {
    DISPATCH_FINISHED,
    DISPATCH_FAULTED, /* it broke a rule, which has been reported on stderr */
    DISPATCH_STOPPED,
} dispatch_outcome;

typedef struct dispatch_result {
    dispatch_outcome outcome;
    uint64_t fault_address; /* zero unless the rule was about an address */
} dispatch_result;

dispatch_result run_dispatch(const dispatch_request *request);

/* The runtime's kernels for copies and fills lie in host memory, and loaded ones on the device. */
bool is_runtime_kernel(uint64_t kernel_object);
