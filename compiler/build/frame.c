/* The operand stack, and the frame states that guards take from it. */
#include "compiler/build/scope.h"

void push(scope *self, ir_node *value) {
    self->words[self->local_count + self->depth++] = value;
    if (type_is_wide(value->type)) {
        self->words[self->local_count + self->depth++] = NULL;
    }
}

ir_node *pop(scope *self) {
    ir_node *top = self->words[self->local_count + --self->depth];
    return top ? top : self->words[self->local_count + --self->depth];
}

const bytecode *current_instruction(const scope *self) {
    return &self->plan->code->instructions.items[self->position];
}

bool is_about_to_throw(const scope *self) {
    const verified_method *code = self->plan->code;
    const bytecode_block *block = &code->blocks.items[self->block];
    return code->instructions.items[block->first + block->count - 1].opcode == BC_ATHROW;
}

/* The scope that the JVM would take over from this one. */
static scope *resuming(scope *self) {
    while (self && self->resumes != RESUME_HERE) {
        self = self->caller;
    }
    return self;
}

const source_position *current_source(scope *self) {
    if (!self->source) {
        const verified_method *code = self->plan->code;
        uint32_t index = current_instruction(self)->index;
        scope *caller = resuming(self->caller);
        /* A lambda's class, or a refused allocation, keeps it beyond this attempt. */
        source_position *source = arena_new(self->shared->world->memory, source_position);
        *source = (source_position){
            .caller = caller ? current_source(caller) : NULL,
            .class_name = code->owner->name,
            .method_name = code->method->name,
            .descriptor = code->method->descriptor,
            .bytecode_index = index,
            .line = class_method_line(code->method, index),
        };
        self->source = source;
    }
    return self->source;
}

const source_position *resume_position(scope *self) {
    return current_source(resuming(self));
}

static uint32_t capture_monitors(const scope *frame, ir_node *node) {
    uint32_t count = 0;
    for (const held_monitor *held = frame->shared->held; held; held = held->outer) {
        if (held->nesting == frame->nesting) {
            ir_add_input(frame->shared->at.function, node, held->object);
            count++;
        }
    }
    return count;
}

typedef VECTOR(frame_size) frame_sizes;

/* Frames are most of a large function's memory, so they do not grow by doubling. */
static void reserve_frames(const scope *innermost, ir_node *node) {
    uint32_t words = node->inputs.count + innermost->resume_depth;
    for (const scope *frame = innermost; frame; frame = resuming(frame->caller)) {
        words += frame->local_count + frame->depth;
    }
    vector_reserve(innermost->shared->at.function->memory, &node->inputs, words);
}

static void capture_frames(const scope *frame, bool is_in_call, ir_node *node, frame_sizes *sizes) {
    const scope *caller = resuming(frame->caller);
    if (caller) {
        capture_frames(caller, true, node, sizes);
    }
    ir_function *function = frame->shared->at.function;
    ir_node *dead = ir_leaf(function, IR_UNDEFINED, TYPE_VOID, 0);
    uint32_t depth = is_in_call ? frame->depth : frame->resume_depth;
    bool constructs = strcmp(frame->plan->code->method->name, "<init>") == 0;
    vector_reserve(function->memory, &node->inputs,
                   node->inputs.count + frame->local_count + depth);
    for (uint32_t word = 0; word < frame->local_count + depth; word++) {
        bool live =
            word >= frame->local_count || local_is_live(frame->plan->code, frame->position, word);
        ir_node *value = live ? frame->words[word] : NULL;
        if (word == 0 && constructs && !live) {
            value = frame->parameters[0]; /* the result, if a method reference called it */
        }
        value = is_in_call && value == frame->uninitialised ? frame->constructed : value;
        node->inputs.items[node->inputs.count++] = value ? value : dead;
    }
    frame_size size = {frame->local_count, depth, capture_monitors(frame, node)};
    vector_push(function->memory, sizes, size);
}

static const char *describe_call(const scope *caller) {
    const class_constant *callee = current_instruction(caller)->constant;
    const char *owner = callee->class_name ? callee->class_name : "invokedynamic";
    return arena_format(caller->shared->at.function->memory, "%s.%s", owner, callee->name);
}

/* The JVM reports a failure in the library as its own, so only what it would not meet keeps its
 * reason there. */
static bool keeps_reason_in_call(deopt_reason reason) {
    return reason == DEOPT_ZERO_DIVISOR || reason == DEOPT_HEAP_FULL ||
           reason == DEOPT_STACK_OVERFLOW || reason == DEOPT_MONITOR;
}

static ir_node *emit_with_state(scope *self, ir_node *node, ir_site site, bool is_in_call) {
    ir_function *function = self->shared->at.function;
    ir_node *result = NULL;
    scope *resumed = self;
    for (; resumed->resumes != RESUME_HERE; resumed = resumed->caller) {
        if (resumed->result_type && !is_in_call) {
            site.result_type = resumed->result_type;
            result = resumed->result;
        }
    }
    if (resumed != self && !keeps_reason_in_call(site.reason)) {
        site.reason = DEOPT_CALL;
        site.detail =
            self->resumes == RESUME_AROUND && *site.detail ? site.detail : describe_call(resumed);
    }
    frame_sizes sizes = {0};
    if (resumed->parameters) { /* else a synchronized kernel has yet to start */
        reserve_frames(resumed, node);
        capture_frames(resumed, is_in_call || site.result_type, node, &sizes);
    }
    if (site.result_type) {
        ir_add_input(function, node,
                     result ? result : ir_leaf(function, IR_UNDEFINED, TYPE_VOID, 0));
    }
    site.position = current_source(resumed);
    site.frame_count = sizes.count;
    site.frames = sizes.items;
    node->site = arena_copy(function->memory, &site, sizeof site);
    return node;
}

void guard(scope *self, ir_node *condition, deopt_reason reason, const char *detail) {
    if (!is_constant_of(condition, true)) {
        emit_with_state(self, emit_fixed(&self->shared->at, IR_GUARD, TYPE_VOID, condition),
                        (ir_site){.reason = reason, .detail = detail}, false);
    }
}

void deoptimize(scope *self, deopt_reason reason, const char *detail) {
    ir_builder *at = &self->shared->at;
    guard(self, ir_constant(at->function, TYPE_BOOL, false), reason, detail);
    if (self->shared->held) {
        leave_region(self->shared);
    } else {
        ir_terminate(at->function, at->block, IR_UNREACHABLE, NULL);
    }
    at->block = NULL;
}

bool check_not_null(scope *self, ir_node *object) {
    ir_builder *at = &self->shared->at;
    if (is_constant(object)) {
        deoptimize(self, DEOPT_NULL_CHECK, "");
        return false;
    }
    guard(self, emit_not(at, emit_with(at, IR_EQ, object, 0)), DEOPT_NULL_CHECK, "");
    return true;
}

static const ir_site OUT_OF_MEMORY = {.reason = DEOPT_HEAP_FULL, .detail = ""};

ir_node *allocate_object(scope *self, java_class *type, ir_node *length) {
    instantiate(self->shared->world, type);
    ir_node *object = emit_fixed(&self->shared->at, IR_ALLOCATE, TYPE_REF, length);
    object->subject = type->number;
    return emit_with_state(self, object, OUT_OF_MEMORY, false);
}

void prepare_escape(scope *self, const ir_node *value) {
    ir_builder *at = &self->shared->at;
    if (value && value->type == TYPE_REF) {
        ir_node *always = ir_constant(at->function, TYPE_BOOL, true);
        emit_with_state(self, emit_fixed(at, IR_CHECKPOINT, TYPE_VOID, always), OUT_OF_MEMORY,
                        false);
    }
}

void emit_real_call(scope *self, uint32_t subroutine) {
    ir_builder *at = &self->shared->at;
    guard(self, emit_fixed(at, IR_STACK_ROOM, TYPE_BOOL, NULL), DEOPT_STACK_OVERFLOW, "");
    ir_node *callee = ir_constant(at->function, TYPE_I32, subroutine);
    emit_with_state(self, emit_fixed(at, IR_CALL, TYPE_VOID, callee),
                    (ir_site){.reason = DEOPT_CALL, .detail = ""}, true);
}

static bool owns(const scope *self, const ir_node *object) {
    return object && object->operation == IR_ALLOCATE && object->id >= self->first_node;
}

bool begin_effect(scope *self, const ir_node *object) {
    if (self->must_be_pure && !owns(self->must_be_pure, object)) {
        deoptimize(self, DEOPT_CALL, "");
        return false;
    }
    for (; self && !owns(self, object); self = self->caller) {
        self->has_effects = true;
    }
    return true;
}

void decline(scope *self, const char *why) {
    const verified_method *code = self->plan->code;
    compile_fail(self->shared->builder->error, COMPILE_UNSUPPORTED, "%s.%s %s", code->owner->name,
                 code->method->name, why);
    self->shared->is_abandoned = true;
    self->shared->at.block = NULL;
}
