/* Two or four registers' worth of lanes share the scalar work, and give the processor independent
 * chains to overlap. That pays for as long as the hot code keeps its vectors in registers. */
#include "compiler/x86/lanes.h"

#include "compiler/ir/objects.h"

enum {
    TEMPORARIES = 3, /* the least that a loop's body needs besides what it carries */
    BEARABLE_SPILLS = 4,
    SPARE_REGISTERS = 4,     /* for constants and broadcasts */
    MAX_SCALAR_NODES = 40000 /* a third version of a larger kernel is not worth the wait */
};

static uint32_t registers_for(const ir_node *node) {
    return node->shape.kind == SHAPE_VARYING ? ir_types[node->type].bytes / 4 : 0;
}

static bool goes_lane_by_lane(const ir_node *node) {
    if (!node_has(node, HAS_ARRAY)) {
        return false;
    }
    ir_shape index = input(node, ELEMENT_INDEX)->shape;
    return !is_uniform(input(node, ELEMENT_ARRAY)) || index.kind == SHAPE_VARYING;
}

/* The most vectors alive at once in these blocks, of those that they compute and use. Zero if one
 * of their accesses goes lane by lane, which more lanes would only wait for. */
static uint32_t pressure(const ir_function *function, bool *alive, uint32_t first, uint32_t last) {
    uint32_t now = 0;
    uint32_t most = 1;
    for (uint32_t index = last + 1; index-- > first;) {
        const node_vector *nodes = &function->blocks.items[index]->nodes;
        for (uint32_t i = nodes->count; i-- > 0;) {
            const ir_node *node = nodes->items[i];
            if (goes_lane_by_lane(node)) {
                return 0;
            }
            now -= alive[node->id] ? registers_for(node) : 0;
            uint32_t operands = node_has(node, HAS_STATE) ? 1 : node->inputs.count;
            for (uint32_t k = 0; k < operands; k++) {
                const ir_node *operand = input(node, k);
                if (operand->block && operand->block->index >= first && !alive[operand->id] &&
                    operand->operation != IR_PHI) {
                    alive[operand->id] = true;
                    now += registers_for(operand);
                }
            }
            most = now > most ? now : most;
        }
    }
    return most;
}

static bool fits(uint32_t registers) {
    return registers + SPARE_REGISTERS <= VECTOR_REGISTERS;
}

static uint32_t parts_for_loop(const ir_function *function, bool *alive, const ir_loop *loop) {
    uint32_t carried = 0;
    for_each_value (phi, &loop->header->phis) {
        carried += registers_for(phi);
    }
    uint32_t temporaries = pressure(function, alive, loop->header->index, loop->latch->index);
    if (temporaries == 0 || 2 * (carried + TEMPORARIES) >= VECTOR_REGISTERS ||
        2 * (carried + temporaries) > VECTOR_REGISTERS + BEARABLE_SPILLS) {
        return 1;
    }
    /* A divergent loop runs until its slowest lane is done. A thread has sixteen stacks. */
    bool may_quadruple = !loop->divergent && !function->objects->needs_stack;
    return may_quadruple && fits(4 * (carried + temporaries)) ? 4 : 2;
}

uint32_t choose_lanes(const ir_function *function) {
    bool *alive = arena_array(function->memory, bool, function->node_count);
    if (function->loops.count == 0) {
        uint32_t vectors = pressure(function, alive, 0, function->blocks.count - 1);
        return vectors > 0 && fits(2 * vectors) ? 2 * LANES_PER_REGISTER : LANES_PER_REGISTER;
    }
    uint32_t parts = 4;
    for_each_value (loop, &function->loops) {
        uint32_t its = loop->has_children ? parts : parts_for_loop(function, alive, loop);
        parts = its < parts ? its : parts;
    }
    return parts * LANES_PER_REGISTER;
}

bool may_prefer_one_lane(const ir_function *function) {
    bool wastes_lanes = false;
    for_each_value (block, &function->blocks) {
        wastes_lanes |= block->loop && block->divergent_join;
        wastes_lanes |= block->loop && block->loop->divergent;
        for_each_value (node, &block->nodes) {
            if (node_has(node, WRITES) && node->operation != IR_STORE) {
                return false; /* an atomic's result is always a vector */
            }
            wastes_lanes |= goes_lane_by_lane(node);
        }
    }
    return wastes_lanes && function->node_count <= MAX_SCALAR_NODES;
}
