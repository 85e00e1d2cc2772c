#pragma once

#include "tests/cuda_model/driver/context.h"
#include "tests/cuda_model/ptx/program.h"

struct kernel {
    context *owner;
    const program *program;
};

struct module {
    context *owner;
    program *entries;
    kernel kernels[]; /* one for each */
};
