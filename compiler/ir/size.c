#include "compiler/ir/size.h"

/* Linearisation usually makes a function three or four times as large. */
enum {
    MAX_SIZE = 300000,
    MAX_LINEAR_SIZE = 4 * MAX_SIZE
};

/* The dead words of frames cost no code. */
static uint64_t size_of(const ir_function *function) {
    uint64_t size = 0;
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            size++;
            for_each (operand, &node->inputs) {
                size += (*operand)->type != TYPE_VOID;
            }
        }
    }
    return size;
}

void limit_size(const ir_function *function, compile_error *error) {
    unsigned limit = function->lanes ? MAX_LINEAR_SIZE : MAX_SIZE;
    if (error->status == COMPILE_OK && size_of(function) > limit) {
        compile_fail(
            error, COMPILE_TOO_LARGE, "the kernel has more than %u operations and operands %s",
            limit, function->lanes ? "once its branches are masks" : "once its calls are inlined");
    }
}
