/* A fault on an AMD GPU ends its worker, whose client is told the cause. */
#include "tests/unit/gpu/model.h"

TestSuite(fault, .init = use_model, .fini = remove_folder);

Test(fault, a_memory_fault) {
    setenv("GPUJIT_MODEL_FAULT", "memory:" FAULTY_LAUNCH, true);
    assert_fault_is_explained("the GPU had a memory fault at address ");
}

Test(fault, a_queue_error) {
    setenv("GPUJIT_MODEL_FAULT", "queue:" FAULTY_LAUNCH, true);
    assert_fault_is_explained("the GPU's queue failed: HSA_STATUS_ERROR_");
}
