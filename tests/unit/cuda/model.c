#include "tests/unit/gpu/model.h"

void use_model(void) {
    make_folder();
    setenv("LD_LIBRARY_PATH", MODEL_FOLDER, true);
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("GPUJIT_CUDA_MODEL_GPUS");
    unsetenv("GPUJIT_CUDA_MODEL_MEMORY");
    unsetenv("GPUJIT_CUDA_MODEL_FAULT");
}

void use_little_memory(void) {
    setenv("GPUJIT_CUDA_MODEL_MEMORY", "67108864", true);
}

peer *connect_to_gpu(void) {
    return connect_to_device("cuda", "cuda:0");
}
