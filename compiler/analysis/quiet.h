/* The quiet part of a kernel: where no lane of a group can have stored yet, in whatever order the
 * lanes go. There the optimistic version may decline the group, since it has had no effect. */
#pragma once

#include "compiler/ir/ir.h"

typedef struct quiet_part {
    bool *to_its_end; /* by block */
    ir_block *last;   /* quiet up to its first store; NULL if there are no stores */
} quiet_part;

quiet_part find_quiet_part(const ir_function *function);

static inline bool starts_quiet(const quiet_part *part, const ir_block *block) {
    return part->to_its_end[block->index] || block == part->last;
}
