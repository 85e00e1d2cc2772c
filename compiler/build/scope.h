/* What the parts of the SSA builder share.
 *
 * The builder runs the bytecode abstractly, once, in reverse postorder, with a node for each word
 * of the frame. Exception handlers are never entered: whatever would throw deoptimizes, and the JVM
 * runs the handler. The same goes for any instruction that the device cannot execute. */
#pragma once

#include "compiler/build/build.h"
#include "compiler/build/world.h"
#include "compiler/ir/variables.h"

/* A method's analyses, which all its inlined copies share, and how it is to be called. */
typedef struct method_plan {
    java_method *method;
    const verified_method *code;
    dominator_tree dominators;
    bool **assigned; /* by block, of a loop's header alone: the locals that the loop stores to */

    bool is_subroutine; /* it gets real calls */
    bool *varies;       /* by parameter word: those calls do not all pass one argument */
    bool *nests;        /* by position: another monitor may be entered inside this one */

    /* Of the current attempt. */
    uint32_t copies;
    uint64_t instructions; /* in all its copies, with what they inlined */
    uint32_t subroutine;   /* its number, or zero */
    ir_node **parameters;  /* of its first real call */
    uint32_t references;   /* the first of its own variables: for the result, then by word */
} method_plan;

typedef VECTOR(method_plan *) plan_vector;
typedef VECTOR(argument_origin) origin_vector;

/* The monitors that have been entered, innermost first. All are one object's. */
typedef struct held_monitor {
    ir_node *object;
    uint32_t nesting; /* of the scope that entered it */
    struct monitor_region *region;
    const struct held_monitor *outer;
} held_monitor;

/* One attempt at building a kernel. */
typedef struct translation {
    ir_builder at; /* its block is NULL where control cannot reach */
    kernel_builder *builder;
    java_world *world;
    bool is_abandoned; /* for an error, or for its size */
    uint64_t instructions;
    const held_monitor *held;
    class_vector declared; /* by node id: a type that the reference has, if one is known */
    table final_values;    /* of new objects' fields */
    origin_vector wanted;
    plan_vector subroutines;
    variable_pool passed; /* to and from them */
} translation;

/* What lasts from one attempt to the next. */
struct kernel_builder {
    java_world world;
    compile_error *error;
    method_plan *kernel;
    plan_vector plans;
    uint64_t inlining_budget;
    uint32_t attempts;
    uint64_t instructions;                   /* in all of them */
    arena attempt_memory;                    /* has the latest function */
    VECTOR(const source_position *) refused; /* allocations */

    VECTOR(kernel_argument) arguments; /* the captured, then the derived */
    uint32_t captured_count;
    origin_vector derived;
};

/* The frames with which control arrives at a block, one for each of its predecessors. */
typedef struct arrivals {
    ir_block *block;
    VECTOR(ir_node **) frames;
    uint32_t depth;
    const held_monitor *held;
    ir_node **phis; /* by word, once a loop header has been entered */
} arrivals;

/* Where the JVM takes over from a guard in a method. */
typedef enum resumption {
    RESUME_HERE,
    RESUME_AROUND, /* in the caller; but its own callees resume, with its frame left out */
    RESUME_BEFORE  /* in the caller, which makes the call again; and likewise for its callees */
} resumption;

/* One activation of a method. */
typedef struct scope {
    translation *shared;
    struct scope *caller;
    method_plan *plan;
    uint32_t nesting;
    ir_node *const *parameters;
    bool is_subroutine;

    resumption resumes;
    uint32_t first_node;              /* objects from this node on are its own */
    bool has_effects;                 /* on any others, so far */
    const struct scope *must_be_pure; /* since the JVM may run this scope again; or NULL */
    char result_type;                 /* if RESUME_AROUND: a callee has had effects, and returned */
    ir_node *result;

    /* The locals, then the stack. NULL for a dead word, and after a long or a double. */
    ir_node **words;
    uint32_t local_count;
    uint32_t depth;

    uint32_t block;                /* of the bytecode */
    uint32_t position;             /* of the current instruction */
    uint32_t resume_depth;         /* the stack's depth before it */
    const source_position *source; /* of the current instruction, once asked for */
    ir_node *uninitialised;        /* while it calls a constructor: the word that stands for */
    ir_node *constructed;          /* this object */

    arrivals *blocks; /* by bytecode block */
    const held_monitor *held_on_entry;
    block_vector returns;
    node_vector results;
} scope;

/* frame.c */

void push(scope *self, ir_node *value);
ir_node *pop(scope *self);
const bytecode *current_instruction(const scope *self);
const source_position *current_source(scope *self);
/* Of the instruction that the JVM would resume at. */
const source_position *resume_position(scope *self);
/* Whether the current block ends by throwing. */
bool is_about_to_throw(const scope *self);

/* The current instruction resumes on the JVM, so none of these may be called once it has pushed. */
void guard(scope *self, ir_node *condition, deopt_reason reason, const char *detail);
void deoptimize(scope *self, deopt_reason reason, const char *detail);
/* Returns false, with control unable to go on, if the object is certainly null. */
bool check_not_null(scope *self, ir_node *object);
ir_node *allocate_object(scope *self, java_class *type, ir_node *length);
/* Goes before a step that lets `value` escape. */
void prepare_escape(scope *self, const ir_node *value);
/* Appends the IR_CALL, whose state is in the middle of the current instruction. */
void emit_real_call(scope *self, uint32_t subroutine);
/* Goes before a write to `object`. Returns false, having deoptimized, if none is allowed here. */
bool begin_effect(scope *self, const ir_node *object);

/* Ends the compilation: the kernel runs on the JVM. */
void decline(scope *self, const char *why);

/* plans.c, control.c */

/* NULL, with the error set, if the method does not verify. */
method_plan *plan_of(kernel_builder *builder, java_method *method);
/* Readies a scope for the method. Objects made from now on are its own. */
scope *open_scope(translation *shared, scope *caller, method_plan *plan);
/* Builds the body from the builder's block on. Afterwards the builder stands where the method has
 * returned. Gives its result, if it has one. */
ir_node *translate_method(scope *self, ir_node *const *parameters);
/* Leads the blocks to a new one, where the builder then stands, and merges their values if any. */
ir_node *join_paths(translation *shared, const block_vector *blocks, const node_vector *values);

/* instructions.c: all that does not end its block */

void translate_instruction(scope *self, const bytecode *instruction);
/* Deoptimizes, naming the instruction. */
void give_up(scope *self, const bytecode *instruction);

/* types.c */

ir_node *declare_type(translation *shared, ir_node *value, java_class *type);
void forget_type(translation *shared, const ir_node *value);
/* NULL unless it is known. */
java_class *exact_class(const translation *shared, const ir_node *object);
java_class *declared_type(const translation *shared, const ir_node *value);
/* The classes that the object may have, given that it is a `type`, if that is not NULL. */
class_vector possible_classes(translation *shared, const ir_node *object, java_class *type);
/* Whether it is an instance, which null is not. */
ir_node *test_instance(scope *self, ir_node *object, java_class *type);
void translate_type_test(scope *self, const bytecode *instruction);

/* claims.c: those with a result return false, having deoptimized, if the object cannot fit */

bool require_type(scope *self, ir_node *object, claim_kind kind, java_class *found,
                  java_class *wanted);
/* Goes before each instruction. */
bool meet_demands(scope *self);
/* Goes after a load from an array of references. */
void require_element(scope *self, const ir_node *array, ir_node *element);
/* Both come after an attempt. The second says what the client's graph must not hold. */
void review_claims(java_world *world);
void find_misfits(java_world *world);

/* arrays.c */

void translate_element_access(scope *self, const bytecode *instruction);
void translate_array_length(scope *self);
void translate_new_array(scope *self, const bytecode *instruction);
ir_node *new_array_like(scope *self, ir_node *model, ir_node *length);

/* fields.c */

void translate_field_access(scope *self, const bytecode *instruction);
ir_node *load_literal(scope *self, const char *text, const char *descriptor);
ir_node *class_literal(scope *self, const char *name);
/* The place that a load has read, which may now be written. */
ir_location location_of_load(const translation *shared, const ir_node *load);
/* A sequentially consistent access. */
ir_node *access_in_order(ir_builder *at, ir_operation operation, ir_location location,
                         ir_node *value, ir_node *expected);

/* arguments.c */

/* Checks the request's facts, and fills in the builder's arguments. */
bool describe_arguments(kernel_builder *builder);
void declare_arguments(const kernel_builder *builder, ir_function *function);
ir_node *argument_node(const translation *shared, uint32_t index);
/* The argument that holds this field of `object`, or of no object; or else NULL. */
ir_node *derived_argument(translation *shared, const ir_node *object, java_field *field);
/* Tells the client of the others that could be. Without one it adds them itself, and returns false.
 */
bool offer_arguments(translation *shared);

/* calls.c */

uint32_t parameter_words(const class_method *method);
char result_letter(const char *descriptor);
void translate_call(scope *self, const bytecode *instruction);
void translate_new(scope *self, const bytecode *instruction);

/* inlining.c */

/* Inlines the method or calls it, and gives its result. `object` is a constructor's class, if the
 * receiver is yet to be allocated. */
ir_node *invoke(scope *self, java_method *method, ir_node **parameters, java_class *object);
void return_from_subroutine(scope *self, ir_node *result);
/* Builds the methods that have been called, each from a successor of `root`. */
void translate_subroutines(translation *shared, ir_block *root);
/* After an attempt that grew too large: chooses a method to call, or else allows more inlining. */
void shrink_next_attempt(kernel_builder *builder);

/* intrinsics.c, device_methods.c: each returns whether the function is one that it builds */

bool translate_intrinsic(ir_builder *at, const class_constant *callee, ir_node *const *words,
                         ir_node **result);
bool translate_device_method(scope *self, const class_constant *callee, ir_node *const *words,
                             ir_node **result);

/* monitors.c */

/* translate_method, within the method's monitor if it has one. `self` calls it, or is the kernel.
 */
ir_node *translate_synchronized(scope *self, scope *callee, ir_node *const *parameters);
/* `self` is where a failure resumes, and `owner` the scope that is to hold the monitor. */
void enter_monitor(scope *self, const scope *owner, ir_node *object);
void exit_monitor(scope *self, const ir_node *object);
/* For code in a monitor that goes on in the JVM, where it might enter any other. */
void suspect_nesting(translation *shared);
/* Ends the block of a work item that has deoptimized in a monitor. */
void leave_region(translation *shared);
