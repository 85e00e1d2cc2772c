/* Cancellation. A loop charges its work to the thread's clock, which reads the host's flag when it
 * runs out. A charge on the back edge is a second way out of the loop, which keeps the driver from
 * unrolling it. So an innermost loop that counts up by one runs in strips, and pays before each:
 *
 *     strip:   stop = min(limit, i + length); poll(stop - i)
 *     header:  if (i < stop) { body; goto header }
 *              if (i < limit) goto strip
 */
#include "compiler/analysis/induction.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/optimise/passes.h"
#include "compiler/ptx/ptx.h"

enum {
    SHARED_ACCESS_WORK = 64 /* it may wait for other threads, as a spin loop's does */
};

/* Of one iteration, apart from inner loops. At most POLL_PERIOD. */
static int32_t work_of(const ir_function *function, const ir_loop *loop) {
    int32_t work = 1;
    for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
        const ir_block *block = function->blocks.items[index];
        for (uint32_t i = 0; block->loop == loop && i < block->nodes.count; i++) {
            work += block->nodes.items[i]->access & ACCESS_IS_VOLATILE ? SHARED_ACCESS_WORK : 1;
        }
    }
    return work < POLL_PERIOD ? work : POLL_PERIOD;
}

static void poll(ir_builder *at, ir_node *work) {
    emit_fixed(at, IR_POLL, TYPE_VOID, work);
}

/* The header runs twice where two strips meet, so it may have no effect. */
static bool suits_strips(const ir_function *function, const ir_loop *loop, counted_loop *counted) {
    for_each_value (node, &loop->header->nodes) {
        if (!node_has(node, IS_PURE)) {
            return false;
        }
    }
    return !loop->has_children && find_counted_loop(function, loop, counted) &&
           counted->step == 1 && !counted->inclusive &&
           counted->body == loop->header->successors.items[0] &&
           loop->header->terminator->operation == IR_BRANCH &&
           counted->body->predecessors.count == 1;
}

static void cut_into_strips(ir_function *function, const ir_loop *loop, const counted_loop *counted,
                            int32_t work) {
    ir_block *header = loop->header;
    ir_block *strip = ir_split_edge(function, loop->preheader, header);
    for_each_value (phi, &header->phis) {
        ir_node *outer = ir_add_phi(function, strip, phi->type);
        ir_add_input(function, outer, input(phi, FROM_PREHEADER));
        ir_add_input(function, outer, phi);
        phi->inputs.items[FROM_PREHEADER] = outer;
    }
    ir_builder at = {function, strip, NULL};
    int32_t length = POLL_PERIOD / work;
    ir_node *start = input(counted->counter, FROM_PREHEADER);
    ir_node *end =
        emit_with(&at, IR_ADD, emit_with(&at, IR_MIN, start, INT32_MAX - length), length);
    ir_node *stop = emit_binary(&at, IR_MIN, counted->limit, end);
    ir_node *trips = emit_binary(&at, IR_SUB, emit_binary(&at, IR_MAX, stop, start), start);
    poll(&at, emit_with(&at, IR_MUL, trips, work));

    at.block = header;
    header->terminator->inputs.items[0] = emit_binary(&at, IR_LT, counted->counter, stop);
    at.block = ir_split_edge(function, header, header->successors.items[1]);
    ir_node *is_done = emit_not(&at, emit_binary(&at, IR_LT, counted->counter, counted->limit));
    ir_terminate(function, at.block, IR_BRANCH, is_done);
    ir_connect(function, at.block, strip);
}

static void add_poll(ir_function *function, const ir_loop *loop, int32_t work,
                     const counted_loop *counted) {
    if (!counted->counter) {
        poll(&(ir_builder){function, loop->latch, NULL}, ir_constant(function, TYPE_I32, work));
        return;
    }
    int64_t trips = is_constant(counted->start) && is_constant(counted->limit)
                        ? counted->limit->immediate - counted->start->immediate
                        : 0;
    if (trips > 0 && trips <= POLL_PERIOD / work) {
        poll(&(ir_builder){function, loop->preheader, NULL},
             ir_constant(function, TYPE_I32, trips * work));
    } else {
        cut_into_strips(function, loop, counted, work);
    }
}

void add_polls(ir_function *function) {
    /* All are examined first, since new blocks have no place in the analysis. */
    uint32_t count = function->loops.count;
    counted_loop *counted = arena_array(function->memory, counted_loop, count);
    int32_t *work = arena_array(function->memory, int32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        work[i] = work_of(function, function->loops.items[i]);
        if (!suits_strips(function, function->loops.items[i], &counted[i])) {
            counted[i].counter = NULL;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        add_poll(function, function->loops.items[i], work[i], &counted[i]);
    }
    analyse_control_flow(function);
    remove_dead_code(function);
}
