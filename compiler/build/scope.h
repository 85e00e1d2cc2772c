/* What the parts of the SSA builder share.
 *
 * The builder runs the bytecode abstractly, once, in reverse postorder, with a node for each word
 * of the frame. Exception handlers are never entered: whatever would throw deoptimizes, and the JVM
 * runs the handler. The same goes for any instruction that the device cannot execute. */
#pragma once

#include "compiler/build/build.h"
#include "compiler/classfile/verifier.h"
#include "compiler/ir/builder.h"

/* A method with the analyses that all its inlined copies share. */
typedef struct prepared_method {
    const verified_method *code;
    dominator_tree dominators;
    bool *is_loop_header;
} prepared_method;

typedef struct translation {
    ir_builder at; /* its block is NULL where control cannot reach */
    const compile_request *request;
    compile_error *error;
    bool failed;
    VECTOR(prepared_method *) methods;
    uint32_t inlined_instructions;
} translation;

/* The frames with which control arrives at a block, one for each of its predecessors. */
typedef struct arrivals {
    ir_block *block;
    VECTOR(ir_node **) frames;
    uint32_t depth;
    ir_node **phis; /* by word, once a loop header has been entered */
} arrivals;

/* One activation of a method. */
typedef struct scope {
    translation *shared;
    const struct scope *caller;
    const prepared_method *method;
    uint32_t nesting;
    bool in_library; /* a method of the JDK, inside which the JVM cannot resume */

    /* The locals, then the stack. NULL for a dead word, and after a long or a double. */
    ir_node **words;
    uint32_t local_count;
    uint32_t depth;
    uint32_t position;             /* of the current instruction */
    uint32_t resume_depth;         /* the stack's depth before it */
    const source_position *source; /* of the current instruction, once asked for */

    arrivals *blocks; /* by bytecode block */
    block_vector returns;
    node_vector results;
} scope;

void push(scope *self, ir_node *value);
ir_node *pop(scope *self);
const bytecode *current_instruction(const scope *self);
const source_position *current_source(scope *self);

/* The current instruction resumes on the JVM, so neither may be called once it has pushed. */
void guard(scope *self, ir_node *condition, deopt_reason reason, const char *detail);
void deoptimize(scope *self, deopt_reason reason, const char *detail);

/* Translates an instruction that does not end its block. */
void translate_instruction(scope *self, const bytecode *instruction);
void translate_static_call(scope *self, const class_constant *callee);

/* Cuts an int down to the type with this descriptor letter. Other types pass unchanged. */
ir_node *narrow_to(ir_builder *at, char letter, ir_node *value);

/* The result of a function of the JDK that is built directly, or NULL. */
ir_node *translate_intrinsic(ir_builder *at, const class_constant *callee, ir_node *const *words);

/* NULL, with the translation failed, if the method does not verify. */
const prepared_method *prepare_method(translation *shared, const class_file *owner,
                                      const class_method *method);

/* Builds a method's body from the builder's block on. `parameters` is `count` words. Afterwards the
 * builder stands where the method has returned. Gives the method's result, if it has one. */
ir_node *translate_method(translation *shared, const scope *caller, const prepared_method *method,
                          ir_node *const *parameters, uint32_t count);

bool is_jdk_class(const char *name);
