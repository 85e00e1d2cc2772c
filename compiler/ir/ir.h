/* The SSA form that every target shares.
 *
 * A function first describes one work item. Linearisation turns it into one that describes a whole
 * range of them, a group of lanes at a time, with masks as ordinary values.
 *
 * Nodes keep no list of their users. A pass replaces a node by setting `replacement`, and users
 * catch up through ir_resolve_inputs, at the latest in remove_dead_code. Nodes and blocks have
 * dense 32-bit numbers for passes to index their own tables by. All lives in the function's arena.
 */
#pragma once

#include "compiler/deopt.h"
#include "compiler/heap.h"
#include "compiler/ir/operations.h"
#include "compiler/support/graph.h"

typedef struct ir_node ir_node;
typedef struct ir_block ir_block;
typedef VECTOR(ir_node *) node_vector;
typedef VECTOR(ir_block *) block_vector;

/* How a value differs between the lanes of a group. */
typedef enum shape_kind {
    SHAPE_UNDECIDED,
    SHAPE_UNIFORM,
    SHAPE_STRIDED, /* an i32: lane n holds lane zero's value plus n strides, wrapping */
    SHAPE_VARYING
} shape_kind;

typedef struct ir_shape {
    shape_kind kind;
    int32_t stride;
} ir_shape;

typedef struct frame_size {
    uint32_t locals;
    uint32_t stack;
    uint32_t monitors;
} frame_size;

/* An object that has been replaced by scalars: its identity, its class, then its values. */
typedef struct virtual_object {
    id_vector classes; /* that it may have */
    uint32_t value_count;
    const uint32_t *fields; /* NULL for an array */
    const source_position
        *device_only; /* one of its allocations that the JVM could not repeat, if any */
} virtual_object;

/* Where and why a guard fails, and how its state divides: into frames, outermost first, a result,
 * objects, and the ends of the stack. deopt.h explains each. With no frames the work item starts
 * again. Sites never change, so nodes may share them. */
typedef struct ir_site {
    deopt_reason reason;
    const char *detail;
    const source_position *position;
    uint32_t frame_count;
    const frame_size *frames;
    char result_type;
    uint32_t object_count;
    const virtual_object *objects;
    bool has_stack;
    bool is_past_branch; /* its frames are right only where the condition is false */
} ir_site;

typedef struct ir_case {
    int32_t key;
    uint32_t successor;
} ir_case;

typedef VECTOR(ir_case) case_vector;

struct ir_node {
    ir_operation operation;
    ir_type type;
    uint32_t id;
    ir_shape shape;
    uint32_t subject : 24; /* an access's field, or zero for an element; an allocation's class */
    uint32_t access : 8;   /* access_flags */
    ir_block *block;
    node_vector inputs; /* a phi's are in the order of its block's predecessors */
    union {
        int64_t immediate; /* a constant's bits, sign-extended; an argument's index */
        const ir_site *site;
        const case_vector *cases; /* by rising key */
    };
    ir_node *replacement;
};

/* A natural loop. Its header's predecessors are the preheader, then the latch, and both end in a
 * jump. Its blocks are consecutive, from the header to the latch. */
typedef struct ir_loop {
    struct ir_loop *parent;
    ir_block *preheader;
    ir_block *header;
    ir_block *latch;
    uint32_t depth; /* one for an outermost loop */
    bool has_children;
    bool divergent; /* lanes may leave it in different iterations */
} ir_loop;

enum {
    FROM_PREHEADER,
    FROM_LATCH
};

/* No two edges join the same two blocks. */
struct ir_block {
    uint32_t index; /* in the function's blocks */
    node_vector phis;
    node_vector nodes;
    ir_node *terminator;
    block_vector predecessors;
    block_vector successors;
    bool cold;
    bool divergent_join; /* lanes of one group may arrive by different edges, or at different times
                          */

    /* Set by analyse_control_flow. */
    ir_block *dominator;
    ir_loop *loop; /* the innermost */
    uint32_t subtree_first;
    uint32_t subtree_size;
};

typedef struct ir_argument {
    ir_type type;
    uint32_t class_id; /* references that have a node are distinct and not null */
} ir_argument;

/* A hash set of nodes, keyed by what they compute. */
typedef struct value_table {
    ir_node **slots;
    uint32_t capacity;
    uint32_t count;
} value_table;

typedef struct ir_function {
    arena *memory;
    VECTOR(ir_argument) arguments;
    struct object_model *objects;
    VECTOR(ir_type) variables;
    block_vector blocks;     /* the entry first */
    VECTOR(ir_loop *) loops; /* inner ones before those that hold them */
    uint32_t node_count;
    uint32_t lanes; /* zero until linearised */
    bool allocates; /* so it writes headers */
    value_table leaves;
} ir_function;

ir_function *ir_function_make(arena *memory);
ir_block *ir_block_make(ir_function *function);

/* A node that is in no block yet. */
ir_node *ir_node_make(ir_function *function, ir_operation operation, ir_type type);
void ir_add_input(ir_function *function, ir_node *node, ir_node *input);
void ir_append(ir_function *function, ir_block *block, ir_node *node);
ir_node *ir_add_phi(ir_function *function, ir_block *block, ir_type type);

ir_node *ir_leaf(ir_function *function, ir_operation operation, ir_type type, int64_t immediate);
/* An integer, a bool, a reference, or the bits of a floating-point number. */
ir_node *ir_constant(ir_function *function, ir_type type, int64_t bits);
ir_node *ir_float_constant(ir_function *function, ir_type type, double value);
double ir_float_value(const ir_node *constant);

/* The slot that holds a node equal to `node`, or else the empty one where it belongs. */
ir_node **value_table_slot(arena *memory, value_table *table, const ir_node *node);

/* Sets the terminator. Its edges are added apart. */
ir_node *ir_terminate(ir_function *function, ir_block *block, ir_operation operation,
                      ir_node *input);
/* The caller gives each phi of `to` an input for the new edge. */
void ir_connect(ir_function *function, ir_block *from, ir_block *to);
void ir_jump(ir_function *function, ir_block *from, ir_block *to);
void ir_branch(ir_function *function, ir_block *from, ir_node *condition, ir_block *if_true,
               ir_block *if_false);
/* Removes the edge, with the phi inputs that it carried. */
void ir_disconnect(ir_block *from, ir_block *to);
/* Ends `block` with an operation that has no successors, or with a jump to its successor `kept`. */
void ir_cut_edges(ir_function *function, ir_block *block, ir_operation operation, ir_block *kept);
/* Puts an empty block on the edge. */
ir_block *ir_split_edge(ir_function *function, ir_block *from, ir_block *to);
/* Gives `heir` the terminator and the outgoing edges of `block`. */
void ir_move_exit(ir_block *block, ir_block *heir);

/* The position of `block`, or the vector's count if it is absent. */
uint32_t block_position(const block_vector *blocks, const ir_block *block);

/* Empties the block's body and returns it, for a pass to put back node by node. */
node_vector ir_take_nodes(ir_block *block);

bool ir_contains(const ir_function *function, ir_operation operation);
/* Needs analyse_control_flow. */
bool is_in_subroutine(const ir_function *function, const ir_block *block);

/* The exact class of a reference that is an argument or an allocation; else zero. */
uint32_t known_class(const ir_function *function, const ir_node *object);

/* The words of a state's frames and its result, which the objects follow. */
uint32_t frame_words(const ir_site *site);
/* The object whose monitor a node's state holds, or NULL. */
ir_node *held_monitor_of(const ir_node *node);

ir_node *ir_resolve(ir_node *node);
void ir_resolve_inputs(ir_node *node);

/* The phis, the body and the terminator in turn; NULL past the end. */
static inline ir_node *block_node_at(const ir_block *block, uint32_t position) {
    if (position < block->phis.count) {
        return block->phis.items[position];
    }
    position -= block->phis.count;
    if (position < block->nodes.count) {
        return block->nodes.items[position];
    }
    return position == block->nodes.count ? block->terminator : NULL;
}

/* Declares `node` as each of them. The body may not use `break`. */
#define for_each_node(node, block)                                                                 \
    for (uint32_t node##_position = 0; block_node_at(block, node##_position); node##_position++)   \
        for (ir_node * (node) = block_node_at(block, node##_position); (node); (node) = NULL)

static inline ir_node *input(const ir_node *node, uint32_t position) {
    return node->inputs.items[position];
}

/* A phi uses each input at the end of a predecessor. */
static inline ir_block *block_of_use(const ir_node *node, uint32_t position) {
    return node->operation == IR_PHI ? node->block->predecessors.items[position] : node->block;
}

static inline bool node_has(const ir_node *node, unsigned flags) {
    return (ir_operations[node->operation].flags & flags) != 0;
}

static inline bool is_constant(const ir_node *node) {
    return node->operation == IR_CONSTANT;
}

static inline bool is_constant_of(const ir_node *node, int64_t bits) {
    return is_constant(node) && node->immediate == bits;
}

/* Whether the node is plainly an int that is not negative. */
static inline bool is_natural(const ir_node *node) {
    const ir_node *floor = node->operation == IR_MAX ? input(node, 1) : node;
    return node->type == TYPE_I32 &&
           (node->operation == IR_LENGTH || (is_constant(floor) && floor->immediate >= 0));
}

static inline bool is_uniform(const ir_node *node) {
    return node->shape.kind == SHAPE_UNIFORM;
}

/* A block dominates itself. */
static inline bool dominates(const ir_block *above, const ir_block *below) {
    return below->subtree_first - above->subtree_first < above->subtree_size;
}

/* False for NULL, the block of a leaf. */
static inline bool loop_contains(const ir_loop *loop, const ir_block *block) {
    return block && block->index >= loop->header->index && block->index <= loop->latch->index;
}

static inline bool is_loop_header(const ir_block *block) {
    return block->loop && block->loop->header == block;
}
