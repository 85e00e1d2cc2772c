#pragma once

#include "tests/cuda_model/driver/context.h"
#include "tests/cuda_model/ptx/program.h"

struct module {
    context *owner;
    program *program;
};
