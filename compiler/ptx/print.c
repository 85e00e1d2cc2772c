/* The module: a prologue, the optimistic version if there is one, the exact one, then cold code.
 * A thread that has had no effect yet may leave the first version for the start of the second. */
#include "compiler/ptx/launch.h"
#include "compiler/ptx/printer.h"

#include <assert.h>

/* The first that has sm_80 and min.NaN. */
#define PTX_VERSION "7.0"

/* The limits of .maxnreg. */
enum {
    FEWEST_REGISTERS = 24,
    MOST_REGISTERS = 255
};

/* One version of the kernel. */
typedef struct version {
    const char *name;     /* with a block's index, its label */
    const char *fallback; /* the exact version's start, if this is the other */
} version;

static void print_branch(ptx_printer *self, const ir_node *condition, bool sense,
                         const char *label) {
    if (!is_constant(condition)) {
        print_line(self, "@%s%s bra %s", sense ? "" : "!", operand_of(self, condition), label);
    } else if ((condition->immediate != 0) == sense) {
        print_line(self, "bra %s", label);
    }
}

static void print_guard(ptx_printer *self, const ir_node *guard) {
    const char *label = new_label(self, "deopt");
    print_branch(self, input(guard, 0), false, label);
    self->out = &self->cold;
    print_label(self, label);
    print_deoptimization(self, guard);
    self->out = &self->hot;
}

static void print_poll(ptx_printer *self, const ir_node *poll) {
    const char *look = new_label(self, "poll");
    const char *resume = new_label(self, "resume");
    print_line(self, "sub.s32 %s, %s, %s", self->clock, self->clock,
               operand_of(self, input(poll, 0)));
    const char *is_due = compute(self, TYPE_BOOL, "setp.lt.s32", "%s, 0", self->clock);
    print_line(self, "@%s bra %s", is_due, look);
    print_label(self, resume);

    self->out = &self->cold;
    print_label(self, look);
    print_cancel_check(self);
    print_line(self, "mov.b32 %s, %d", self->clock, POLL_PERIOD);
    print_line(self, "bra %s", resume);
    self->out = &self->hot;
}

/* `fallback` is NULL unless the thread may still start again. */
static void print_node(ptx_printer *self, const ir_node *node, const char *fallback) {
    if (node->operation == IR_ASSUME || (node->operation == IR_GUARD && fallback)) {
        assert(fallback);
        print_branch(self, input(node, 0), false, fallback);
    } else if (node->operation == IR_GUARD) {
        print_guard(self, node);
    } else if (node->operation == IR_POLL) {
        print_poll(self, node);
    } else if (node->operation == IR_FENCE) {
        print_fence(self, (fence_kind)node->immediate);
    } else if (node_has(node, HAS_ARRAY) || node->operation == IR_LENGTH ||
               node->operation == IR_CLASS_OF) {
        print_access(self, node);
    } else {
        print_arithmetic(self, node);
    }
}

/* The copies are parallel, which matters on a back edge, where one phi may feed another. On any
 * other edge the phis hold nothing yet, so they may be set before a branch that goes elsewhere. */
static void print_phi_copies(ptx_printer *self, const ir_block *from, const ir_block *to) {
    uint32_t edge = to->phis.count ? block_position(&to->predecessors, from) : 0;
    const char **sources = arena_array(self->memory, const char *, to->phis.count);
    for (uint32_t i = 0; i < to->phis.count; i++) {
        const ir_node *value = input(to->phis.items[i], edge);
        sources[i] = operand_of(self, value);
        if (value->operation == IR_PHI && value->block == to) {
            const char *saved = new_register(self, value->type);
            print_line(self, "mov.%s %s, %s", ptx_types[value->type].plain, saved, sources[i]);
            sources[i] = saved;
        }
    }
    for (uint32_t i = 0; i < to->phis.count; i++) {
        const ir_node *phi = to->phis.items[i];
        print_line(self, "mov.%s %s, %s", ptx_types[phi->type].plain, operand_of(self, phi),
                   sources[i]);
    }
}

static const char *label_of(ptx_printer *self, version which, const ir_block *block) {
    return arena_format(self->memory, "$%s%u", which.name, block->index);
}

static void print_terminator(ptx_printer *self, version which, const ir_block *block) {
    for_each_value (successor, &block->successors) {
        print_phi_copies(self, block, successor);
    }
    if (block->successors.count == 0) {
        print_line(self, "%s", "ret");
        return;
    }
    ir_block *const *sides = block->successors.items;
    uint32_t last = 0;
    if (block->terminator->operation == IR_BRANCH) {
        last = sides[0]->index != block->index + 1;
        print_branch(self, input(block->terminator, 0), last, label_of(self, which, sides[!last]));
    }
    if (sides[last]->index != block->index + 1) {
        print_line(self, "bra %s", label_of(self, which, sides[last]));
    }
}

static void print_block(ptx_printer *self, version which, const ir_block *block, bool is_quiet) {
    print_label(self, label_of(self, which, block));
    for_each_value (node, &block->nodes) {
        is_quiet &= !is_side_effect(node);
        print_node(self, node, is_quiet ? which.fallback : NULL);
    }
    print_terminator(self, which, block);
}

static bool treats_nans_alike(const ir_node *user) {
    switch (user->operation) {
    case IR_NEG:
    case IR_ABS:
    case IR_BITCAST:
    case IR_SELECT:
        return false;
    default:
        return node_has(user, IS_PURE);
    }
}

static void print_version(ptx_printer *self, const ir_function *function, version which) {
    self->function = function;
    self->registers = arena_array(self->memory, const char *, function->node_count);
    self->shows_bits = arena_array(self->memory, bool, function->node_count);
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            for_each_value (operand, &node->inputs) {
                self->shows_bits[operand->id] |= !treats_nans_alike(node);
            }
        }
    }
    const bool *after_stores = blocks_after_stores(function, false);
    for_each_value (block, &function->blocks) {
        print_block(self, which, block, !after_stores[block->index]);
    }
}

static const char *special_register(ptx_printer *self, const char *name) {
    return compute(self, TYPE_I32, "mov.u32", "%%%s", name);
}

/* Distances from first_x are compared, as unsigned numbers, because x itself may overflow. */
static void find_work_item(ptx_printer *self) {
    const char *block = special_register(self, "ctaid.x");
    const char *width = special_register(self, "ntid.x");
    const char *thread = special_register(self, "tid.x");
    const char *distance =
        compute(self, TYPE_I32, "mad.lo.s32", "%s, %s, %s", block, width, thread);
    const char *first_x = LAUNCH_FIELD(self, TYPE_I32, first_x);
    const char *end_x = LAUNCH_FIELD(self, TYPE_I32, end_x);
    const char *count = compute(self, TYPE_I32, "sub.s32", "%s, %s", end_x, first_x);
    const char *has_work = compute(self, TYPE_BOOL, "setp.lt.u32", "%s, %s", distance, count);
    print_line(self, "@!%s ret", has_work);
    self->x = compute(self, TYPE_I32, "add.s32", "%s, %s", first_x, distance);
    self->y = print_row(self);
}

/* The driver drops what goes unused. */
static void print_prologue(ptx_printer *self, const ir_function *function, uint32_t given_count) {
    find_work_item(self);
    self->heap = LAUNCH_FIELD(self, TYPE_I64, heap);
    self->clock = compute(self, TYPE_I32, "mov.b32", "%d", POLL_PERIOD);
    self->truth[true] = compute(self, TYPE_BOOL, "setp.eq.s32", "%s, %s", self->x, self->x);
    self->truth[false] = compute(self, TYPE_BOOL, "not.pred", "%s", self->truth[true]);
    self->arguments = arena_array(self->memory, const char *, function->arguments.count);
    self->argument_addresses = arena_array(self->memory, const char *, function->arguments.count);
    self->argument_lengths = arena_array(self->memory, const char *, function->arguments.count);
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        size_t offset = sizeof(gpu_launch) + i * sizeof(uint64_t);
        ir_type type = function->arguments.items[i].type;
        self->arguments[i] = load_parameter(self, type, offset);
        if (type == TYPE_REF) {
            self->argument_addresses[i] = print_address(self, self->arguments[i]);
        }
        if (type == TYPE_REF && i < given_count) {
            self->argument_lengths[i] = load_parameter(self, TYPE_I32, offset + sizeof(uint32_t));
        }
    }
}

static void print_heading(text *module, const compilation *job) {
    size_t arguments = job->kernel->argument_count + HIDDEN_ARGUMENT_COUNT;
    text_append(module, ".version " PTX_VERSION "\n.target " PTX_TARGET "\n.address_size 64\n\n");
    text_append(module, ".visible .entry " PTX_KERNEL "(.param .align 8 .b8 launch[%zu])\n",
                sizeof(gpu_launch) + arguments * sizeof(uint64_t));
    text_append(module, ".maxntid %d\n", PTX_MOST_BLOCK_SIZE);
    uint32_t limit = job->request->max_registers;
    if (limit > 0 && limit < MOST_REGISTERS) {
        text_append(module, ".maxnreg %u\n", limit > FEWEST_REGISTERS ? limit : FEWEST_REGISTERS);
    }
}

text print_ptx(compilation *job, const ir_function *optimistic, const ir_function *exact) {
    arena *memory = &job->memory;
    ptx_printer self = {memory, &job->sites, .hot = {.memory = memory}, .cold = {.memory = memory}};
    self.out = &self.hot;
    /* The optimistic version may have lost stores that other threads make in the exact one. */
    self.stored = stored_arrays(exact, exact->blocks.items[0], vector_last(&exact->blocks));
    print_prologue(&self, exact, job->kernel->argument_count);
    if (optimistic) {
        print_version(&self, optimistic, (version){"optimistic", "$exact0"});
    }
    print_version(&self, exact, (version){"exact", NULL});

    text module = {.memory = memory};
    print_heading(&module, job);
    text_append(&module, "{\n");
    for (ir_type type = TYPE_BOOL; type < TYPE_COUNT; type++) {
        if (self.register_counts[type] > 0) {
            text_append(&module, "\t.reg .%s %%%c<%u>;\n", ptx_types[type].plain,
                        ptx_types[type].letter, self.register_counts[type]);
        }
    }
    text_append(&module, "%s%s}\n", text_string(&self.hot), text_string(&self.cold));
    return module;
}
