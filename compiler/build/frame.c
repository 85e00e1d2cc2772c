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
    return &self->method->code->instructions.items[self->position];
}

const source_position *current_source(scope *self) {
    if (!self->source) {
        const verified_method *code = self->method->code;
        uint32_t index = current_instruction(self)->index;
        source_position *source = arena_new(self->shared->at.function->memory, source_position);
        *source = (source_position){
            .caller = self->caller ? self->caller->source : NULL,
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

static void capture_frames(const scope *frame, uint32_t depth, ir_node *node, frame_size *sizes) {
    if (frame->caller) {
        capture_frames(frame->caller, frame->caller->depth, node, sizes);
    }
    ir_function *function = frame->shared->at.function;
    ir_node *dead = ir_leaf(function, IR_UNDEFINED, TYPE_VOID, 0);
    for (uint32_t word = 0; word < frame->local_count + depth; word++) {
        bool live =
            word >= frame->local_count || local_is_live(frame->method->code, frame->position, word);
        ir_add_input(function, node, live && frame->words[word] ? frame->words[word] : dead);
    }
    sizes[frame->nesting] = (frame_size){frame->local_count, depth};
}

static const char *describe_call(const scope *caller) {
    const class_constant *callee = current_instruction(caller)->constant;
    return arena_format(caller->shared->at.function->memory, "%s.%s", callee->class_name,
                        callee->name);
}

void guard(scope *self, ir_node *condition, deopt_reason reason, const char *detail) {
    if (is_constant_of(condition, true)) {
        return;
    }
    arena *memory = self->shared->at.function->memory;
    ir_site *site = arena_new(memory, ir_site);
    *site = (ir_site){.reason = reason, .detail = detail, .position = current_source(self)};

    /* The JDK's methods that are inlined have no effects, so the JVM can make the call again. */
    const scope *resumed = self;
    while (resumed->in_library && resumed->caller) {
        resumed = resumed->caller;
    }
    if (resumed != self) {
        site->reason = reason == DEOPT_ZERO_DIVISOR ? reason : DEOPT_CALL;
        site->detail = describe_call(resumed);
        site->position = resumed->source;
    }
    ir_node *node = emit_fixed(&self->shared->at, IR_GUARD, TYPE_VOID, condition);
    frame_size *sizes = arena_array(memory, frame_size, resumed->nesting + 1);
    capture_frames(resumed, resumed->resume_depth, node, sizes);
    site->frame_count = resumed->nesting + 1;
    site->frames = sizes;
    node->site = site;
}

void deoptimize(scope *self, deopt_reason reason, const char *detail) {
    ir_builder *at = &self->shared->at;
    guard(self, ir_constant(at->function, TYPE_BOOL, false), reason, detail);
    ir_terminate(at->function, at->block, IR_UNREACHABLE, NULL);
    at->block = NULL;
}
