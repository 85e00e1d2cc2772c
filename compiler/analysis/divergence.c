/* Shapes flow forward from the work item's number until nothing changes. A branch on a value that
 * is not uniform adds the two effects that data flow cannot see:
 *
 *   - A loop is divergent if going around it again depends on that branch, directly or not, in the
 *     control dependence graph. Its exits then deliver values from different iterations.
 *   - Where two paths from the branch first meet, a phi picks differently for different lanes.
 *     Those joins are found by propagating a label from each successor, as in Rosemann, Moll and
 *     Hack, "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow Graphs".
 *
 * Guards cause no divergence: the lanes that fail one never come back. */
#include "compiler/analysis/divergence.h"

#include "compiler/analysis/control_dependence.h"

#include <assert.h>

typedef struct analysis {
    ir_function *function;
    control_dependence dependence;
    bool changed;
    bool *branch_diverges;    /* by block */
    const ir_loop **explored; /* by block: the loop from whose branches it was last reached */
    uint32_t *label;          /* by block: the path that reaches it, or zero */
    block_vector *beyond;     /* by block: where forward edges leave all that it dominates */
    uint32_t label_count;
    uint32_t frontier; /* how many blocks have a label */
} analysis;

static const ir_shape VARYING = {SHAPE_VARYING, 0};

static ir_shape with_stride(uint32_t stride) {
    return (ir_shape){stride ? SHAPE_STRIDED : SHAPE_UNIFORM, (int32_t)stride};
}

static ir_shape shape_meet(ir_shape left, ir_shape right) {
    if (left.kind == SHAPE_UNDECIDED || right.kind == SHAPE_UNDECIDED) {
        return left.kind == SHAPE_UNDECIDED ? right : left;
    }
    return left.kind == right.kind && left.stride == right.stride ? left : VARYING;
}

/* Strides wrap as the values do, so they stay exact through the ring operations of i32. */
static ir_shape combine_strides(const ir_node *node) {
    if (node->operation == IR_SELECT) {
        return shape_meet(input(node, 1)->shape, input(node, 2)->shape);
    }
    if (node->inputs.count != 2) {
        return VARYING;
    }
    const ir_node *right = input(node, 1);
    uint32_t stride = (uint32_t)input(node, 0)->shape.stride;
    switch (node->operation) {
    case IR_ADD:
        return with_stride(stride + (uint32_t)right->shape.stride);
    case IR_SUB:
        return with_stride(stride - (uint32_t)right->shape.stride);
    case IR_MUL:
        return is_constant(right) ? with_stride(stride * (uint32_t)right->immediate) : VARYING;
    case IR_SHL:
        return is_constant(right) ? with_stride(stride << (right->immediate & 31)) : VARYING;
    default:
        return VARYING;
    }
}

ir_shape infer_shape(const ir_node *node) {
    if (node->operation == IR_ANY || node->operation == IR_FIRST_LANE) {
        return with_stride(0);
    }
    if (node_has(node, WRITES) && node->type != TYPE_VOID) {
        return VARYING;
    }
    /* A load runs only while some lane is active, so its mask cannot make it vary. */
    uint32_t count = node->operation == IR_LOAD ? ELEMENT_MASK : node->inputs.count;
    shape_kind widest = SHAPE_UNIFORM;
    for (uint32_t i = 0; i < count; i++) {
        shape_kind kind = input(node, i)->shape.kind;
        widest = kind > widest ? kind : widest;
    }
    return widest == SHAPE_STRIDED ? combine_strides(node) : (ir_shape){widest, 0};
}

static void mark_join(analysis *self, ir_block *block) {
    self->changed |= !block->divergent_join;
    block->divergent_join = true;
}

static void pass_label(analysis *self, ir_block *to, uint32_t label) {
    uint32_t *held = &self->label[to->index];
    if (to->successors.count == 0 && to->predecessors.count == 1) {
        return;
    }
    if (*held == 0) {
        *held = label;
        self->frontier++;
    } else if (*held != label) {
        *held = ++self->label_count;
        mark_join(self, to);
    }
}

static block_vector *find_forward_frontiers(const ir_function *function) {
    block_vector *beyond = arena_array(function->memory, block_vector, function->blocks.count);
    for_each_value (join, &function->blocks) {
        for_each_value (block, &join->predecessors) {
            while (block->index < join->index && block != join->dominator &&
                   (!beyond[block->index].count || vector_last(&beyond[block->index]) != join)) {
                vector_push(function->memory, &beyond[block->index], join);
                block = block->dominator;
            }
        }
    }
    return beyond;
}

/* Carries the labels that lie beyond `origin` forward, until only one path is left. No other path
 * can enter what a block dominates, so its label skips all that. */
static void propagate_labels(analysis *self, const ir_block *origin) {
    for (uint32_t index = origin->index + 1; self->frontier > 0; index++) {
        uint32_t label = self->label[index];
        self->label[index] = 0;
        if (label == 0 || --self->frontier == 0) {
            continue;
        }
        for_each_value (join, &self->beyond[index]) {
            pass_label(self, join, label);
        }
    }
}

static void mark_loop(analysis *self, ir_loop *loop) {
    loop->divergent = true;
    for (uint32_t index = loop->header->index; index < loop->latch->index; index++) {
        for_each_value (successor, &self->function->blocks.items[index]->successors) {
            if (!loop_contains(loop, successor)) {
                mark_join(self, successor);
                pass_label(self, successor, ++self->label_count);
            }
        }
    }
    propagate_labels(self, loop->latch);
}

static void find_divergent_loops(analysis *self, ir_block *branch) {
    block_vector work = {0};
    vector_push(self->function->memory, &work, branch);
    while (work.count > 0) {
        const control_edges *edges = control_dependents(&self->dependence, vector_pop(&work));
        for_each (edge, edges) {
            ir_block *block = edge->dependent;
            ir_loop *loop = block->loop;
            if (self->explored[block->index] == branch->loop) {
                continue;
            }
            self->explored[block->index] = branch->loop;
            vector_push(self->function->memory, &work, block);
            if (loop && !loop->divergent && loop_contains(loop, branch) &&
                (block == loop->header || block == loop->latch)) {
                mark_loop(self, loop);
            }
        }
    }
}

static void mark_branch(analysis *self, ir_block *branch) {
    assert(!self->function->lanes);
    self->branch_diverges[branch->index] = true;
    for_each_value (successor, &branch->successors) {
        pass_label(self, successor, ++self->label_count);
    }
    propagate_labels(self, branch);
    if (branch->loop) {
        find_divergent_loops(self, branch);
    }
}

static ir_shape phi_shape(const ir_node *phi) {
    ir_shape shape = phi->block->divergent_join ? VARYING : phi->shape;
    for_each_value (value, &phi->inputs) {
        if (value->operation != IR_UNDEFINED) {
            shape = shape_meet(shape, value->shape);
        }
    }
    return shape;
}

static void visit_block(analysis *self, ir_block *block) {
    for_each_node (node, block) {
        ir_shape shape = node->operation == IR_PHI ? phi_shape(node) : infer_shape(node);
        self->changed |= shape.kind != node->shape.kind || shape.stride != node->shape.stride;
        node->shape = shape;
    }
    if (!is_uniform(block->terminator) && !self->branch_diverges[block->index]) {
        mark_branch(self, block);
    }
}

void analyse_divergence(ir_function *function) {
    arena *memory = function->memory;
    analysis self = {.function = function, .changed = true};
    self.branch_diverges = arena_array(memory, bool, function->blocks.count);
    if (!function->lanes) {
        self.dependence = find_control_dependence(function);
        self.explored = arena_array(memory, const ir_loop *, function->blocks.count);
        self.beyond = find_forward_frontiers(function);
        self.label = arena_array(memory, uint32_t, function->blocks.count);
    }
    for_each_value (loop, &function->loops) {
        loop->divergent = false;
    }
    for_each_value (block, &function->blocks) {
        block->divergent_join = false;
        for_each_node (node, block) {
            node->shape = (ir_shape){SHAPE_UNDECIDED, 0};
        }
    }
    while (self.changed) {
        self.changed = false;
        for_each_value (block, &function->blocks) {
            visit_block(&self, block);
        }
    }
}
