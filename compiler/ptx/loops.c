/* Cancellation and unrolling.
 *
 * A loop charges its work to the thread's clock, and looks for a cancellation when that runs out.
 * On the back edge that costs three instructions, which a small loop would feel. So one that counts
 * upward gets an unrolled copy in front of it, which runs in strips and pays before each:
 *
 *     strip:   if (i >= bound) goto loop, for the last few iterations
 *              stop = min(bound, i + length); poll(stop - i)
 *              do { four iterations } while (i < stop)
 *              goto strip
 *
 * A loop of a constant count pays ahead, and is unrolled even if it branches.
 */
#include "compiler/analysis/induction.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/clone.h"
#include "compiler/ir/control_flow.h"
#include "compiler/optimise/passes.h"
#include "compiler/ptx/ptx.h"

enum {
    COPIES = 4,
    MAX_UNROLLED_WORK = 48,
    MAX_UNROLLED_STEP = 1 << 16,
    SHARED_ACCESS_WORK = 64 /* it may wait for other threads, as a spin loop's does */
};

typedef struct loop_plan {
    const ir_loop *loop;
    counted_loop counted; /* has no counter if the loop does not count */
    int32_t work;         /* of one iteration, apart from inner loops; at most POLL_PERIOD */
    bool unrolls;
} loop_plan;

typedef struct unroller {
    ir_function *function;
    unrolling how;
    node_map copies[COPIES];
    bool *must_wait; /* by node: for the iteration before */
} unroller;

static loop_plan plan_loop(const ir_function *function, const ir_loop *loop, unrolling how) {
    loop_plan plan = {loop, .work = 1};
    for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
        const ir_block *block = function->blocks.items[index];
        for (uint32_t i = 0; block->loop == loop && i < block->nodes.count; i++) {
            plan.work +=
                block->nodes.items[i]->access & ACCESS_IS_VOLATILE ? SHARED_ACCESS_WORK : 1;
        }
    }
    plan.work = plan.work < POLL_PERIOD ? plan.work : POLL_PERIOD;
    plan.unrolls = find_counted_loop(function, loop, &plan.counted) && how != UNROLL_NOTHING &&
                   loop->latch->index == loop->header->index + 1 && loop->latch->phis.count == 0 &&
                   plan.work <= MAX_UNROLLED_WORK && plan.counted.step > 0 &&
                   plan.counted.step <= MAX_UNROLLED_STEP;
    return plan;
}

static void poll(ir_builder *at, ir_node *work) {
    emit_fixed(at, IR_POLL, TYPE_VOID, work);
}

/* A thread stalls at each check of a loaded value. If the copies go in step, it does so once for
 * all. That takes a loop with no effects, and stops at what needs the iteration before. */
static void find_waiting_nodes(const unroller *self, const loop_plan *plan, node_vector body) {
    bool in_step = self->how == UNROLL_IN_STEP;
    for_each_value (node, &body) {
        in_step &= is_check(node) ? node->inputs.count == 1 : !node_has(node, HAS_EFFECT);
    }
    for_each_value (phi, &plan->loop->header->phis) {
        self->must_wait[phi->id] = phi != plan->counted.counter;
    }
    for_each_value (node, &body) {
        bool waits = !in_step;
        for_each_value (operand, &node->inputs) {
            waits |= loop_contains(plan->loop, operand->block) && self->must_wait[operand->id];
        }
        self->must_wait[node->id] = waits;
        in_step &= !(waits && is_check(node));
    }
}

/* `values` has one for each of the header's phis: before the copies, and then after them. */
static void copy_iterations(const unroller *self, const loop_plan *plan, ir_builder *at,
                            ir_node **values) {
    const node_vector *phis = &plan->loop->header->phis;
    node_vector body = {0};
    for_each_value (node, &plan->loop->header->nodes) {
        vector_push(self->function->memory, &body, node);
    }
    for_each_value (node, &plan->loop->latch->nodes) {
        vector_push(self->function->memory, &body, node);
    }
    find_waiting_nodes(self, plan, body);
    for (uint32_t i = 0; i < phis->count; i++) {
        for (int copy = 0; phis->items[i] == plan->counted.counter && copy < COPIES; copy++) {
            self->copies[copy].copies[phis->items[i]->id] =
                emit_with(at, IR_ADD, values[i], (int64_t)copy * plan->counted.step);
        }
    }
    for_each_value (node, &body) {
        for (int copy = 0; !self->must_wait[node->id] && copy < COPIES; copy++) {
            ir_append(self->function, at->block, clone_node(&self->copies[copy], node));
        }
    }
    for (const node_map *map = self->copies; map < self->copies + COPIES; map++) {
        for (uint32_t i = 0; i < phis->count; i++) {
            map->copies[phis->items[i]->id] = values[i];
        }
        for_each_value (node, &body) {
            if (self->must_wait[node->id]) {
                ir_append(self->function, at->block, clone_node(map, node));
            }
        }
        for (uint32_t i = 0; i < phis->count; i++) {
            values[i] = mapped(map, input(phis->items[i], FROM_LATCH));
        }
    }
}

/* Charges for the strip that starts here, and returns where it stops. */
static ir_node *begin_strip(ir_builder *at, const loop_plan *plan, ir_node *start, ir_node *bound) {
    int32_t rate = (plan->work + plan->counted.step - 1) / plan->counted.step;
    int32_t length = POLL_PERIOD / rate;
    ir_node *end = emit_with(at, IR_ADD, emit_with(at, IR_MIN, start, INT32_MAX - length), length);
    ir_node *stop = emit_binary(at, IR_MIN, bound, end);
    poll(at, emit_with(at, IR_MUL, emit_binary(at, IR_SUB, stop, start), rate));
    return stop;
}

static void add_strips(const unroller *self, const loop_plan *plan) {
    ir_function *function = self->function;
    const node_vector *phis = &plan->loop->header->phis;
    /* From below this, the copies take the counter to the limit at most, so it cannot wrap. */
    ir_builder at = {function, plan->loop->preheader, NULL};
    int32_t margin = COPIES * plan->counted.step - 1;
    ir_node *limit = emit_with(&at, IR_MAX, plan->counted.limit, INT32_MIN + margin);
    ir_node *bound = emit_with(&at, IR_SUB, limit, margin);

    ir_block *strip = ir_split_edge(function, plan->loop->preheader, plan->loop->header);
    ir_block *entry = ir_block_make(function);
    ir_block *body = ir_block_make(function);
    ir_node **values = arena_array(function->memory, ir_node *, phis->count);
    uint32_t counter = 0;
    for (uint32_t i = 0; i < phis->count; i++) {
        ir_node *phi = phis->items[i];
        ir_node *outer = ir_add_phi(function, strip, phi->type);
        ir_add_input(function, outer, input(phi, FROM_PREHEADER));
        phi->inputs.items[FROM_PREHEADER] = outer;
        values[i] = ir_add_phi(function, body, phi->type);
        ir_add_input(function, values[i], outer);
        counter = phi == plan->counted.counter ? i : counter;
    }
    at.block = strip;
    ir_node *start = strip->phis.items[counter];
    ir_terminate(function, strip, IR_BRANCH, emit_not(&at, emit_binary(&at, IR_LT, start, bound)));
    ir_connect(function, strip, entry);
    at.block = entry;
    ir_node *stop = begin_strip(&at, plan, start, bound);
    ir_jump(function, entry, body);

    at.block = body;
    copy_iterations(self, plan, &at, values);
    ir_branch(function, body, emit_binary(&at, IR_LT, values[counter], stop), body, strip);
    for (uint32_t i = 0; i < phis->count; i++) {
        ir_add_input(function, body->phis.items[i], values[i]);
        ir_add_input(function, strip->phis.items[i], values[i]);
    }
}

/* A later loop that uses this one's values must get the originals. */
static void forget_copies(const unroller *self, const ir_block *block) {
    for_each_node (node, block) {
        for (int copy = 0; copy < COPIES; copy++) {
            self->copies[copy].copies[node->id] = NULL;
        }
    }
}

/* The most times that the loop goes around, if constants tell that; else zero. */
static int64_t constant_trips(const counted_loop *counted) {
    if (counted->step <= 0 || counted->inclusive || !is_constant(counted->start) ||
        !is_constant(counted->limit)) {
        return 0;
    }
    int64_t distance = counted->limit->immediate - counted->start->immediate;
    return distance > 0 && distance % counted->step == 0 ? distance / counted->step : 0;
}

static bool repeats_evenly(const loop_plan *plan) {
    const ir_block *header = plan->loop->header;
    int64_t trips = constant_trips(&plan->counted);
    return !plan->unrolls && !plan->loop->has_children && plan->work <= MAX_UNROLLED_WORK &&
           trips > 0 && trips % COPIES == 0 && plan->counted.body->predecessors.count == 1 &&
           plan->counted.body->predecessors.items[0] == header;
}

/* Chains copies of the blocks into the back edge. Only the original has to test the counter. */
static void repeat_blocks(const node_map *map, ir_block *const *blocks, uint32_t count) {
    ir_block *header = blocks[0];
    ir_block *const *copies[COPIES] = {blocks};
    for (int copy = 1; copy < COPIES; copy++) {
        uint32_t edge = block_position(&header->predecessors, copies[copy - 1][count - 1]);
        for_each_value (phi, &header->phis) {
            map->copies[phi->id] = input(phi, edge);
        }
        copies[copy] = clone_blocks(map, blocks, count);
        copies[copy][0]->terminator->inputs.items[0] = ir_constant(map->target, TYPE_BOOL, true);
    }
    for (int copy = 1; copy < COPIES; copy++) {
        ir_disconnect(copies[copy - 1][count - 1], header);
        ir_connect(map->target, copies[copy - 1][count - 1], copies[copy][0]);
    }
}

static void unroll_branching_loops(ir_function *function, unrolling how) {
    close_loops(function);
    VECTOR(const ir_loop *) chosen = {0};
    for_each_value (loop, &function->loops) {
        loop_plan plan = plan_loop(function, loop, how);
        if (repeats_evenly(&plan)) {
            vector_push(function->memory, &chosen, loop);
        }
    }
    node_map map = node_map_make(function, function);
    ir_block *const *blocks = function->blocks.items;
    for_each_value (loop, &chosen) {
        uint32_t first = loop->header->index;
        repeat_blocks(&map, &blocks[first], loop->latch->index - first + 1);
    }
    analyse_control_flow(function);
    simplify(function);
}

static void add_poll(ir_function *function, const loop_plan *plan) {
    if (plan->unrolls && plan->counted.step == 1 && !plan->counted.inclusive) {
        return; /* the strips leave it fewer than COPIES iterations */
    }
    int64_t all_work = plan->unrolls ? 0 : constant_trips(&plan->counted) * plan->work;
    bool pays_ahead = all_work > 0 && all_work <= POLL_PERIOD;
    ir_builder at = {function, pays_ahead ? plan->loop->preheader : plan->loop->latch, NULL};
    poll(&at, ir_constant(function, TYPE_I32, pays_ahead ? all_work : plan->work));
}

void prepare_loops(ir_function *function, unrolling how) {
    if (how != UNROLL_NOTHING && function->loops.count > 0) {
        unroll_branching_loops(function, how);
    }
    /* All are planned first, since new blocks have no place in the analysis. */
    VECTOR(loop_plan) plans = {0};
    for_each_value (loop, &function->loops) {
        vector_push(function->memory, &plans, plan_loop(function, loop, how));
    }
    unroller self = {function, how,
                     .must_wait = arena_array(function->memory, bool, function->node_count)};
    for (int copy = 0; copy < COPIES; copy++) {
        self.copies[copy] = node_map_make(function, function);
    }
    for_each (plan, &plans) {
        if (plan->unrolls) {
            add_strips(&self, plan);
            forget_copies(&self, plan->loop->header);
            forget_copies(&self, plan->loop->latch);
        }
    }
    for_each (plan, &plans) {
        add_poll(function, plan);
    }
    analyse_control_flow(function);
    simplify(function);
}
