/* Partial linearisation, after Moll and Hack, "Partial Control-Flow Linearization" (2018).
 *
 * Blocks are copied in order. A branch sends lanes to wait at its successors, and control then goes
 * to the earliest block where any wait. A uniform branch stays a branch, and each side has its own
 * list of waiting lanes, which is the paper's deferral relation. The order of blocks guarantees
 * that a definition still dominates its uses.
 *
 * It departs from the paper in three ways. Masks and phi values travel in the same lists, so SSA
 * form needs no repair. A divergent loop needs no rewriting first: its exits just keep waiting
 * across the back edge. And **no block runs without an active lane**: each is skipped when its mask
 * is empty, as is the rest of a block whose last lane deoptimizes. So scalar loads, stores and
 * loops are as safe here as they were for one work item. Only a little arithmetic is excepted.
 *
 * A lane is in exactly one mask at a time, so one that returns or deoptimizes has only to leave the
 * current mask. */
#include "compiler/analysis/induction.h"
#include "compiler/analysis/memory.h"
#include "compiler/ir/clone.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/objects.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/waiting.h"

#include <assert.h>

enum {
    MAX_DENSE_STRIDE = 4,
    MAX_UNTESTED_NODES = 8
};

/* A place in the linear code where paths meet, each with its list. */
typedef struct meeting {
    ir_block *block;
    waiting_lists lists;
} meeting;

/* What the linear code has for one block of the source. */
typedef struct counterpart {
    meeting test; /* for paths on which its mask may be empty */
    meeting body;
    const ir_block *same_lanes_as; /* a dominator, all of whose lanes come here together */
    bool runs_untested;            /* even if its mask is empty */
    ir_node *final_mask;
    ir_block *loop_header;
    const waiting *at_loop_header;
} counterpart;

typedef struct lineariser {
    const ir_function *source;
    const ir_node *item_x; /* both the source's */
    const ir_node *group_x;
    ir_builder at;
    node_map map;
    counterpart *counterparts;
    ir_block *group_done;
    ir_node *mask;
    const waiting *others; /* the lanes that are not in `mask` */
    bool may_decline;      /* optimistic, and no store comes earlier */
    bool on_cpu;           /* where masks are dear, and each poll reads the flag */
} lineariser;

static bool is_bare_return(const ir_block *block) {
    return block->index > 0 && block->nodes.count == 0 && block->terminator->operation == IR_RETURN;
}

static bool may_deoptimize(const ir_block *block, bool may_decline) {
    for_each_value (node, &block->nodes) {
        may_decline &= !is_side_effect(node);
        if (node->operation == IR_GUARD && !may_decline) {
            return true;
        }
    }
    return false;
}

/* The furthest block that lanes go to from this one; past all blocks if they finish. */
static uint32_t furthest_successor(const ir_block *block) {
    uint32_t furthest = block->successors.count ? 0 : UINT32_MAX;
    for_each_value (successor, &block->successors) {
        uint32_t index = is_bare_return(successor) ? UINT32_MAX : successor->index;
        furthest = index > furthest ? index : furthest;
    }
    return furthest;
}

/* Whether no lane can have stored when `block` starts, given that none can before it in order. */
static bool stays_quiet(const ir_function *source, const ir_block *block) {
    return !is_loop_header(block) || !stored_arrays(source, block, block->loop->latch).is_visible;
}

/* Assumptions are made on the way to the first store. If folding has since cut that way, their
 * block may be ordered after a store, when it is too late to decline. Then every group must at
 * once. */
static bool assumes_too_late(const ir_function *source) {
    bool quiet = true;
    for_each_value (block, &source->blocks) {
        quiet = quiet && stays_quiet(source, block);
        for_each_value (node, &block->nodes) {
            quiet &= !is_side_effect(node);
            if (!quiet && node->operation == IR_ASSUME) {
                return true;
            }
        }
    }
    return false;
}

/* A block has its dominator's lanes if none can leave the stretch between them. Knowing so saves
 * merging masks and testing them, and keeps a full mask constant. */
static void find_reconvergence(lineariser *self) {
    const ir_function *source = self->source;
    block_vector leaving = {0}; /* blocks that send lanes past the current one */
    uint32_t last_loss = 0;     /* the latest block in which lanes may deoptimize */
    bool may_decline = self->may_decline;
    for_each_value (block, &source->blocks) {
        while (leaving.count > 0 && furthest_successor(vector_last(&leaving)) <= block->index) {
            leaving.count--;
        }
        const ir_block *above = is_loop_header(block) ? NULL : block->dominator;
        while (above && above->loop != block->loop) {
            above = above->dominator;
        }
        if (above && last_loss <= above->index &&
            (leaving.count == 0 || vector_last(&leaving)->index < above->index)) {
            self->counterparts[block->index].same_lanes_as = above;
        }
        may_decline = may_decline && stays_quiet(source, block);
        last_loss = may_deoptimize(block, may_decline) ? block->index : last_loss;
        may_decline = may_decline && !stored_arrays(source, block, block).is_visible;
        if (!is_bare_return(block)) {
            vector_push(source->memory, &leaving, block);
        }
    }
}

/* With no lanes, such a block does nothing, and sends nothing that could be taken for some lane's.
 */
static bool is_harmless(const ir_block *block) {
    bool harmless = block->nodes.count <= MAX_UNTESTED_NODES && !is_loop_header(block) &&
                    (block->successors.count == 1 ||
                     (block->successors.count == 2 && !is_uniform(block->terminator)));
    for_each_value (node, &block->nodes) {
        harmless &= node_has(node, IS_PURE) && !node_has(node, IS_COSTLY) &&
                    node->operation != IR_LENGTH && node->operation != IR_CLASS_OF;
    }
    for_each_value (successor, &block->successors) {
        harmless &= !is_loop_header(successor) &&
                    (successor->divergent_join || successor->predecessors.count == 1);
    }
    return harmless;
}

/* A CPU runs a few instructions sooner than it recovers from guessing a mask wrongly. A block whose
 * lanes reconverge keeps its test, which serves the later block too. */
static void find_untested_blocks(lineariser *self) {
    for_each_value (block, &self->source->blocks) {
        counterpart *here = &self->counterparts[block->index];
        here->runs_untested = !here->same_lanes_as && is_harmless(block);
        if (here->same_lanes_as) {
            self->counterparts[here->same_lanes_as->index].runs_untested = false;
        }
    }
}

/* Ends `from` by going to the earliest block where lanes may wait. */
static void go_on(lineariser *self, ir_block *from, const waiting *list) {
    ir_function *function = self->at.function;
    if (!list) {
        ir_jump(function, from, self->group_done);
        return;
    }
    counterpart *next = &self->counterparts[list->block->index];
    meeting *place =
        list->occupied || next->same_lanes_as || next->runs_untested ? &next->body : &next->test;
    if (!place->block) {
        place->block = ir_block_make(function);
    }
    ir_jump(function, from, place->block);
    vector_push(function->memory, &place->lists, list);
}

typedef struct two_ways {
    ir_block *if_true;
    ir_block *if_false;
} two_ways;

/* Each side gets a block of its own, so that no edge is critical. */
static two_ways branch_on(lineariser *self, ir_node *condition) {
    ir_function *function = self->at.function;
    two_ways sides;
    sides.if_true = ir_block_make(function);
    sides.if_false = ir_block_make(function);
    sides.if_true->cold = self->at.block->cold;
    sides.if_false->cold = self->at.block->cold;
    ir_branch(function, self->at.block, condition, sides.if_true, sides.if_false);
    return sides;
}

static ir_node *active(lineariser *self, ir_node *condition) {
    return emit_binary(&self->at, IR_AND, self->mask, condition);
}

static ir_node *any(lineariser *self, ir_node *mask) {
    return emit_unary(&self->at, IR_ANY, mask);
}

/* Adds the lanes of `mask` to those that wait at `to`. */
static const waiting *send(lineariser *self, const waiting *list, const ir_block *from,
                           const ir_block *to, ir_node *mask) {
    if (is_bare_return(to)) {
        return list;
    }
    waiting entry = waiting_at(self->at.function, list, to);
    uint32_t edge = block_position(&to->predecessors, from);
    entry.occupied = (mask == self->mask && !self->counterparts[from->index].runs_untested) ||
                     (to->divergent_join && entry.occupied);
    entry.values[0] =
        to->divergent_join ? emit_binary(&self->at, IR_OR, entry.values[0], mask) : mask;
    for (uint32_t i = 0; i < to->phis.count; i++) {
        ir_node *value = mapped(&self->map, input(to->phis.items[i], edge));
        ir_node **held = &entry.values[i + 1];
        *held = to->divergent_join ? emit_select(&self->at, mask, value, *held) : value;
    }
    return waiting_with(self->at.function, list, entry);
}

static void assume(lineariser *self, ir_node *condition) {
    emit_fixed(&self->at, IR_ASSUME, TYPE_VOID, condition);
}

static void poll_cancellation(lineariser *self) {
    assume(self, emit_not(&self->at, emit_fixed(&self->at, IR_CANCELLED, TYPE_BOOL, NULL)));
}

/* The lanes that fail write a record and leave. The others rejoin the path on which none failed. */
static void deoptimize_lanes(lineariser *self, const ir_node *guard, ir_node *some_fail,
                             ir_node *failing) {
    ir_function *function = self->at.function;
    two_ways outcome = branch_on(self, some_fail);
    self->at.block = outcome.if_true;
    self->at.block->cold = true;
    ir_node *record = clone_node(&self->map, guard);
    ir_node *passes = input(record, 0);
    record->operation = IR_RECORD;
    record->inputs.items[0] = failing;
    ir_append(function, self->at.block, record);
    if (held_monitor_of(record)) {
        ir_node *abandon =
            emit_access(&self->at, IR_STORE, monitor_location(function, held_monitor_of(record)),
                        ir_constant(function, TYPE_I32, MONITOR_ABANDONED), NULL);
        abandon->inputs.items[ELEMENT_MASK] = failing;
    }
    if (is_uniform(input(guard, 0))) {
        go_on(self, self->at.block, self->others);
        self->at.block = outcome.if_false;
        return;
    }
    ir_node *survivors = active(self, passes);
    two_ways some_survive = branch_on(self, any(self, survivors));
    go_on(self, some_survive.if_false, self->others);
    self->at.block = ir_block_make(function);
    ir_node *mask = ir_add_phi(function, self->at.block, TYPE_BOOL);
    ir_jump(function, outcome.if_false, self->at.block);
    ir_add_input(function, mask, self->mask);
    ir_jump(function, some_survive.if_true, self->at.block);
    ir_add_input(function, mask, survivors);
    self->mask = mask;
}

/* Some active lane's index is in bounds, so the inactive ones' are too, except in the groups at an
 * array's ends. Declining those lets a scalar test stand for the group, and loads ignore the mask.
 */
static bool may_ignore_mask(const lineariser *self, const ir_node *index, const ir_node *bound) {
    return self->on_cpu && self->may_decline && !is_constant(self->mask) && is_uniform(bound) &&
           index->shape.kind == SHAPE_STRIDED && index->shape.stride > 0 &&
           index->shape.stride <= MAX_DENSE_STRIDE;
}

static void assume_in_all_lanes(lineariser *self, ir_node *condition) {
    assume(self, emit_not(&self->at, any(self, emit_not(&self->at, condition))));
}

/* There is no masked store of bytes or shorts, so a full group takes a path of its own. */
static void store_small_elements(lineariser *self, const ir_node *store) {
    ir_function *function = self->at.function;
    two_ways sides = branch_on(self, any(self, emit_not(&self->at, self->mask)));
    ir_node *masked = clone_node(&self->map, store);
    ir_node *whole = clone_node(&self->map, store);
    masked->inputs.items[ELEMENT_MASK] = self->mask;
    ir_append(function, sides.if_true, masked);
    ir_append(function, sides.if_false, whole);
    self->at.block = ir_block_make(function);
    ir_jump(function, sides.if_true, self->at.block);
    ir_jump(function, sides.if_false, self->at.block);
}

static void copy_access(lineariser *self, const ir_node *access) {
    const ir_node *array = input(access, ELEMENT_ARRAY);
    const ir_node *index = input(access, ELEMENT_INDEX);
    if (access->operation == IR_STORE && self->on_cpu && !is_constant(self->mask) &&
        is_uniform(array) && index->shape.stride == 1 &&
        heap_element_shift((heap_class)access->immediate) < 2) {
        store_small_elements(self, access);
        return;
    }
    ir_node *copy = clone_node(&self->map, access);
    /* A reference must be null in an inactive lane, since headers are read in all. */
    if (access->operation == IR_LOAD && access->type != TYPE_REF &&
        may_ignore_mask(self, index, array)) {
        ir_node *length = emit_length(&self->at, input(copy, ELEMENT_ARRAY));
        assume_in_all_lanes(self,
                            emit_binary(&self->at, IR_ULT, input(copy, ELEMENT_INDEX), length));
    } else {
        copy->inputs.items[ELEMENT_MASK] = self->mask;
    }
    ir_append(self->at.function, self->at.block, copy);
}

static void copy_check(lineariser *self, const ir_node *check) {
    if (!self->may_decline && check->operation == IR_ASSUME) {
        return; /* no group gets here: see assumes_too_late */
    }
    ir_node *test = input(check, 0);
    if (test->operation == IR_ULT && may_ignore_mask(self, input(test, 0), input(test, 1))) {
        assume_in_all_lanes(self, mapped(&self->map, test));
        return;
    }
    ir_node *fails = emit_not(&self->at, mapped(&self->map, input(check, 0)));
    ir_node *failing = is_uniform(input(check, 0)) ? self->mask : active(self, fails);
    ir_node *some_fail = is_uniform(input(check, 0)) ? fails : any(self, failing);
    if (self->may_decline) {
        assume(self, emit_not(&self->at, some_fail));
    } else {
        deoptimize_lanes(self, check, some_fail, failing);
    }
}

static void copy_node(lineariser *self, const ir_node *node) {
    if (node->operation == IR_GUARD || node->operation == IR_ASSUME) {
        copy_check(self, node);
        return;
    }
    if (node_has(node, HAS_ARRAY)) {
        copy_access(self, node);
        self->may_decline &= !is_side_effect(node);
        return;
    }
    ir_node *copy = clone_node(&self->map, node);
    if (node->operation == IR_REFERENCE) { /* headers are read in inactive lanes too */
        ir_node *null = ir_constant(self->at.function, TYPE_I32, 0);
        copy->inputs.items[0] = is_uniform(node)
                                    ? input(copy, 0)
                                    : emit_select(&self->at, self->mask, input(copy, 0), null);
    }
    ir_append(self->at.function, self->at.block, copy);
}

/* Makes the block's entry in the list a set of phis, for the back edge to complete. */
static const waiting *carry_around(lineariser *self, const waiting *list, const ir_block *block) {
    ir_function *function = self->at.function;
    waiting entry = waiting_at(function, list, block);
    if (entry.values[0]->block == self->at.block) {
        return list;
    }
    for (uint32_t i = 0; i <= block->phis.count; i++) {
        ir_node *phi = ir_add_phi(function, self->at.block, entry.values[i]->type);
        ir_add_input(function, phi, entry.values[i]);
        entry.values[i] = phi;
    }
    return waiting_with(function, list, entry);
}

static const waiting *open_loop(lineariser *self, const ir_loop *loop, const waiting *list) {
    counterpart *header = &self->counterparts[loop->header->index];
    header->loop_header = ir_block_make(self->at.function);
    ir_jump(self->at.function, self->at.block, header->loop_header);
    self->at.block = header->loop_header;
    list = carry_around(self, list, loop->header);
    for (uint32_t index = loop->header->index; loop->divergent && index < loop->latch->index;
         index++) {
        for_each_value (exit, &self->source->blocks.items[index]->successors) {
            if (!loop_contains(loop, exit) && !is_bare_return(exit)) {
                list = carry_around(self, list, exit);
            }
        }
    }
    header->at_loop_header = list;
    return list;
}

static void close_loop(lineariser *self, const ir_loop *loop) {
    const counterpart *header = &self->counterparts[loop->header->index];
    const waiting *now = send(self, self->others, loop->latch, loop->header, self->mask);
    for (const waiting *then = header->at_loop_header; then || now; then = then->next) {
        assert(then && now && then->block == now->block);
        bool is_carried = then->values[0]->block == header->loop_header;
        for (uint32_t i = 0; is_carried && i <= then->block->phis.count; i++) {
            ir_add_input(self->at.function, then->values[i], now->values[i]);
        }
        now = now->next;
    }
    if (!is_brief(self->source, loop, self->on_cpu)) {
        poll_cancellation(self);
    }
    ir_jump(self->at.function, self->at.block, header->loop_header);
}

static void enter_block(lineariser *self, const ir_block *block) {
    ir_function *function = self->at.function;
    counterpart *here = &self->counterparts[block->index];
    if (here->test.block) {
        self->at.block = here->test.block;
        waiting entry = *waiting_merge(function, self->at.block, here->test.lists);
        two_ways has_lanes = branch_on(self, any(self, entry.values[0]));
        entry.occupied = true;
        go_on(self, has_lanes.if_true, arena_copy(function->memory, &entry, sizeof entry));
        go_on(self, has_lanes.if_false, entry.next);
    }
    self->at.block = here->body.block;
    const waiting *list = waiting_merge(function, self->at.block, here->body.lists);
    if (is_loop_header(block)) {
        list = open_loop(self, block->loop, list);
    }
    self->others = list->next;
    self->mask = here->same_lanes_as ? self->counterparts[here->same_lanes_as->index].final_mask
                                     : list->values[0];
    for (uint32_t i = 0; i < block->phis.count; i++) {
        self->map.copies[block->phis.items[i]->id] = list->values[i + 1];
    }
}

static void leave_by_branch(lineariser *self, const ir_block *block) {
    ir_block *const *targets = block->successors.items;
    ir_node *condition = mapped(&self->map, input(block->terminator, 0));
    if (is_uniform(block->terminator)) {
        two_ways sides = branch_on(self, condition);
        self->at.block = sides.if_true;
        go_on(self, sides.if_true, send(self, self->others, block, targets[0], self->mask));
        self->at.block = sides.if_false;
        go_on(self, sides.if_false, send(self, self->others, block, targets[1], self->mask));
        return;
    }
    const waiting *list = send(self, self->others, block, targets[0], active(self, condition));
    list = send(self, list, block, targets[1], active(self, emit_not(&self->at, condition)));
    go_on(self, self->at.block, list);
}

static void copy_block(lineariser *self, const ir_block *block) {
    if (block->index > 0) {
        enter_block(self, block);
    }
    self->may_decline = self->may_decline && stays_quiet(self->source, block);
    for_each_value (node, &block->nodes) {
        copy_node(self, node);
    }
    self->counterparts[block->index].final_mask = self->mask;
    if (block->successors.count == 2) {
        leave_by_branch(self, block);
    } else if (block->successors.count == 0) {
        go_on(self, self->at.block, self->others);
    } else if (block->loop && block->loop->latch == block) {
        close_loop(self, block->loop);
    } else {
        go_on(self, self->at.block,
              send(self, self->others, block, block->successors.items[0], self->mask));
    }
}

/* Binds the work item's x, and returns how many work items the group has. */
static ir_node *start_group(lineariser *self, ir_node *first_x, bool may_be_empty) {
    ir_builder *at = &self->at;
    ir_function *function = at->function;
    ir_node *lane = ir_leaf(function, IR_LANE, TYPE_I32, 0);
    ir_node *left = emit_binary(at, IR_SUB, ir_leaf(function, IR_RANGE_END, TYPE_I32, 0), first_x);
    if (self->may_decline || may_be_empty) {
        assume(self,
               emit_not(at, emit_with(at, IR_LT, left, self->may_decline ? function->lanes : 1)));
    }
    self->map.copies[self->item_x->id] = emit_binary(at, IR_ADD, first_x, lane);
    self->map.copies[self->group_x->id] = first_x;
    if (self->may_decline) {
        self->mask = ir_constant(function, TYPE_BOOL, true);
        return ir_constant(function, TYPE_I32, function->lanes);
    }
    self->mask = emit_binary(at, IR_LT, lane, left);
    return emit_with(at, IR_MIN, left, function->lanes);
}

/* The loop ends as it may be declined or cancelled: by a failed assumption. */
static void loop_over_groups(lineariser *self) {
    ir_builder *at = &self->at;
    ir_function *function = at->function;
    ir_block *header = ir_block_make(function);
    ir_node *first_x = ir_add_phi(function, header, TYPE_I32);
    ir_jump(function, at->block, header);
    ir_add_input(function, first_x, ir_leaf(function, IR_RANGE_START, TYPE_I32, 0));
    at->block = header;
    emit_fixed(at, IR_PROGRESS, TYPE_VOID, first_x);
    ir_node *count = start_group(self, first_x, true);

    at->block = self->group_done;
    ir_add_input(function, first_x, emit_binary(at, IR_ADD, first_x, count));
    poll_cancellation(self);
    ir_jump(function, self->group_done, header);
    at->block = header;
}

static void run_one_group(lineariser *self) {
    start_group(self, ir_leaf(self->at.function, IR_RANGE_START, TYPE_I32, 0), false);
    ir_terminate(self->at.function, self->group_done, IR_RETURN, NULL);
}

static ir_function *linearise_within(void (*surround)(lineariser *), ir_function *function,
                                     uint32_t lanes, bool optimistic) {
    ir_function *linear = ir_function_make(function->memory);
    linear->arguments = function->arguments;
    linear->objects = function->objects;
    linear->lanes = lanes;
    linear->allocates = function->allocates;
    lineariser self = {
        .source = function,
        .item_x = ir_leaf(function, IR_ITEM_X, TYPE_I32, 0),
        .group_x = ir_leaf(function, IR_GROUP_X, TYPE_I32, 0),
        .at = {linear, ir_block_make(linear), NULL},
        .counterparts = arena_array(function->memory, counterpart, function->blocks.count),
        .may_decline = optimistic,
        .on_cpu = surround == loop_over_groups,
    };
    self.map = node_map_make(function, linear);
    self.group_done = ir_block_make(linear);
    find_reconvergence(&self);
    if (self.on_cpu) {
        find_untested_blocks(&self);
    }
    surround(&self);
    if (optimistic && assumes_too_late(function)) {
        assume(&self, ir_constant(linear, TYPE_BOOL, false));
    }
    for_each_value (block, &function->blocks) {
        if (!is_bare_return(block)) {
            copy_block(&self, block);
        }
    }
    analyse_control_flow(linear);
    return linear;
}

ir_function *linearise(ir_function *function, uint32_t lanes, bool optimistic) {
    return linearise_within(loop_over_groups, function, lanes, optimistic);
}

ir_function *linearise_one_group(ir_function *function, uint32_t lanes, bool optimistic) {
    return linearise_within(run_one_group, function, lanes, optimistic);
}
