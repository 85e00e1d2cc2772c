/* What the shared pipeline asks of a target. A new one is a folder, and a row in target.c. */
#pragma once

#include "compiler/compilation.h"

struct target {
    const char *name;

    /* Turns the optimised function of one work item into the compilation's code, sites and listing,
     * and fills in the kernel's versions and figures. The function is its own to change. */
    void (*finish)(compilation *self, ir_function *function);
};
