/* A recursive-descent reader for the IR's text. */
#include "compiler/ir/objects.h"
#include "compiler/ir/text.h"
#include "compiler/ir/tokens.h"

#include <stdlib.h>

enum {
    MAX_NUMBER = 1 << 20,
    MAX_SUBJECT = 1 << 24
};

static ir_type read_type(ir_parser *self) {
    for (ir_type type = TYPE_BOOL; type < TYPE_COUNT; type++) {
        if (accept_token(self, ir_types[type].name)) {
            return type;
        }
    }
    fail_expecting(self, "a type or a value");
    return TYPE_I32;
}

static heap_class read_array_class(ir_parser *self) {
    heap_class array = heap_array_class(*self->token);
    if (strlen(self->token) != 1 || heap_element_letter(array) != *self->token) {
        fail_expecting(self, "an element's letter");
    }
    next_token(self);
    return array;
}

static ir_block *read_block(ir_parser *self) {
    uint32_t number = read_numbered(self, "b", MAX_NUMBER);
    while (self->labels.count <= number) {
        vector_push(self->function->memory, &self->labels, NULL);
    }
    if (!self->labels.items[number]) {
        self->labels.items[number] = ir_block_make(self->function);
    }
    return self->labels.items[number];
}

static ir_node *read_value(ir_parser *self) {
    uint32_t number = read_numbered(self, "v", MAX_NUMBER);
    while (self->values.count <= number) {
        vector_push(self->function->memory, &self->values, NULL);
    }
    if (!self->values.items[number]) {
        self->values.items[number] = ir_node_make(self->function, IR_PHI, TYPE_VOID);
    }
    return self->values.items[number];
}

static ir_node *read_typed_leaf(ir_parser *self) {
    ir_type type = read_type(self);
    expect_token(self, ":");
    if (accept_token(self, ir_operations[IR_UNDEFINED].name)) {
        return ir_leaf(self->function, IR_UNDEFINED, type, 0);
    }
    if (!type_is_float(type)) {
        return ir_constant(self->function, type, read_integer(self, 0, type));
    }
    bool raw = *self->token == '#';
    const char *start = self->token + raw;
    char *end = NULL;
    ir_node *constant = raw ? ir_constant(self->function, type, (int64_t)strtoull(start, &end, 16))
                            : ir_float_constant(self->function, type, strtod(start, &end));
    end_number(self, start, end);
    return constant;
}

static ir_node *read_operand(ir_parser *self) {
    ir_function *function = self->function;
    if (at_numbered(self, "v")) {
        return read_value(self);
    }
    if (at_numbered(self, "") || at_numbered(self, "-")) {
        return ir_constant(function, TYPE_I32, read_integer(self, 0, TYPE_I32));
    }
    if (at_numbered(self, "argument")) {
        uint32_t index = read_numbered(self, "argument", function->arguments.count);
        ir_type type = self->failed ? TYPE_I32 : function->arguments.items[index].type;
        return ir_leaf(function, IR_ARGUMENT, type, index);
    }
    if (accept_token(self, "_")) {
        return ir_leaf(function, IR_UNDEFINED, TYPE_VOID, 0);
    }
    bool is_true = accept_token(self, "true");
    if (is_true || accept_token(self, "false")) {
        return ir_constant(function, TYPE_BOOL, is_true);
    }
    for (ir_operation leaf = 0; leaf < IR_OPERATION_COUNT; leaf++) {
        const operation_info *info = &ir_operations[leaf];
        if ((info->flags & IS_LEAF) && info->signature[0] == 'i' &&
            accept_token(self, info->name)) {
            return ir_leaf(function, leaf, TYPE_I32, 0);
        }
        if ((info->flags & IS_LEAF) && info->signature[0] == 'r' && at_numbered(self, info->name)) {
            return ir_leaf(function, leaf, TYPE_REF, read_numbered(self, info->name, MAX_NUMBER));
        }
    }
    return read_typed_leaf(self);
}

/* Up to a bar or a closing bracket. */
static uint32_t read_words(ir_parser *self, ir_node *node) {
    uint32_t count = 0;
    for (; !self->failed && *self->token != '|' && *self->token != ']'; count++) {
        ir_add_input(self->function, node, read_operand(self));
        accept_token(self, ",");
    }
    return count;
}

static uint32_t read_bracketed_words(ir_parser *self, ir_node *node) {
    expect_token(self, "[");
    uint32_t count = read_words(self, node);
    expect_token(self, "]");
    return count;
}

static id_vector read_subjects(ir_parser *self, uint32_t limit) {
    id_vector numbers = {0};
    while (at_numbered(self, "#")) {
        vector_push(self->function->memory, &numbers, read_numbered(self, "#", limit));
    }
    return numbers;
}

static void read_after_frames(ir_parser *self, ir_node *node, ir_site *site) {
    const object_model *model = self->function->objects;
    if (accept_token(self, "result")) {
        site->result_type = *self->token;
        next_token(self);
        read_bracketed_words(self, node);
    }
    VECTOR(virtual_object) objects = {0};
    while (accept_token(self, "object")) {
        virtual_object object = {.classes = read_subjects(self, model->classes.count)};
        object.fields =
            accept_token(self, "fields") ? read_subjects(self, model->fields.count).items : NULL;
        object.value_count = read_bracketed_words(self, node) - OBJECT_VALUES;
        vector_push(self->function->memory, &objects, object);
    }
    site->objects = objects.items;
    site->object_count = objects.count;
    site->has_stack = accept_token(self, "stack") && read_bracketed_words(self, node);
}

static void read_site(ir_parser *self, ir_node *node) {
    arena *memory = self->function->memory;
    ir_site *site = arena_new(memory, ir_site);
    while (site->reason < DEOPT_REASON_COUNT &&
           !accept_token(self, deopt_reason_name(site->reason))) {
        site->reason++;
    }
    if (site->reason == DEOPT_REASON_COUNT) {
        fail_expecting(self, "a deopt reason");
    }
    site->detail = read_string(self);
    VECTOR(frame_size) frames = {0};
    expect_token(self, "at");
    do {
        source_position *position = arena_new(memory, source_position);
        position->caller = site->position;
        position->class_name = read_string(self);
        position->method_name = read_string(self);
        position->descriptor = read_string(self);
        position->bytecode_index = (uint32_t)read_integer(self, 0, TYPE_I32);
        position->line = (uint32_t)read_integer(self, 0, TYPE_I32);
        site->position = position;
        if (accept_token(self, "[")) {
            frame_size size = {.locals = read_words(self, node)};
            expect_token(self, "|");
            size.stack = read_words(self, node);
            size.monitors = accept_token(self, "|") ? read_words(self, node) : 0;
            expect_token(self, "]");
            vector_push(memory, &frames, size);
        }
    } while (accept_token(self, "at"));
    site->frames = frames.items;
    site->frame_count = frames.count;
    read_after_frames(self, node, site);
    node->site = site;
}

static void read_cases(ir_parser *self, ir_node *node) {
    case_vector *cases = arena_new(self->function->memory, case_vector);
    while (accept_token(self, "case")) {
        int32_t key = (int32_t)read_integer(self, 0, TYPE_I32);
        uint32_t successor = block_position(&node->block->successors, read_block(self));
        vector_push(self->function->memory, cases, (ir_case){key, successor});
    }
    node->cases = cases;
}

static ir_operation read_operation(ir_parser *self) {
    for (ir_operation operation = 0; operation < IR_OPERATION_COUNT; operation++) {
        const operation_info *info = &ir_operations[operation];
        if (!(info->flags & IS_LEAF) && accept_token(self, info->name)) {
            return operation;
        }
    }
    fail_expecting(self, "an operation");
    return IR_RETURN;
}

static void read_operands(ir_parser *self, ir_node *node) {
    do {
        if (at_numbered(self, "b")) {
            vector_push(self->function->memory, &node->block->successors, read_block(self));
        } else if (node_has(node, HAS_STATE) && node->inputs.count == 1) {
            read_site(self, node);
        } else {
            ir_add_input(self->function, node, read_operand(self));
        }
    } while (accept_token(self, ","));
}

static void read_attributes(ir_parser *self, ir_node *node) {
    if (node_has(node, HAS_ARRAY)) {
        node->immediate = read_array_class(self);
    } else if (node_has(node, IS_NUMBERED)) {
        node->immediate = read_integer(self, 0, TYPE_I64);
    }
    static const char *const flags[] = {ACCESS_FLAG_NAMES};
    for (size_t bit = 0; bit < COUNT_OF(flags); bit++) {
        node->access |= accept_token(self, flags[bit]) << bit;
    }
    if (at_numbered(self, "#")) {
        node->subject = read_numbered(self, "#", MAX_SUBJECT);
    }
}

static void read_node(ir_parser *self, ir_block *block) {
    ir_function *function = self->function;
    bool defines = at_numbered(self, "v");
    ir_node *node = defines ? read_value(self) : ir_node_make(function, IR_PHI, TYPE_VOID);
    if (defines) {
        if (node->block) {
            fail_expecting(self, "a value that is not yet defined");
        }
        expect_token(self, "=");
        node->type = read_type(self);
    }
    node->block = block;
    node->operation = read_operation(self);
    read_attributes(self, node);
    if (!at_line_end(self)) {
        read_operands(self, node);
    }
    if (node->operation == IR_SWITCH) {
        read_cases(self, node);
    }
    if (node_has(node, IS_TERMINATOR)) {
        block->terminator = node;
    } else {
        node_vector *list = node->operation == IR_PHI ? &block->phis : &block->nodes;
        vector_push(function->memory, list, node);
    }
    end_line(self);
}

static void read_block_body(ir_parser *self) {
    ir_block *block = read_block(self);
    if (block->terminator) {
        fail_expecting(self, "a block that is not yet defined");
    }
    block->index = self->order.count;
    vector_push(self->function->memory, &self->order, block);
    block->cold = accept_token(self, "cold");
    for (bool more = accept_token(self, "<-"); more; more = accept_token(self, ",")) {
        vector_push(self->function->memory, &block->predecessors, read_block(self));
    }
    expect_token(self, ":");
    end_line(self);
    while (!block->terminator) {
        read_node(self, block);
    }
}

static uint32_t read_argument_class(ir_parser *self) {
    return at_numbered(self, "#") ? read_numbered(self, "#", MAX_SUBJECT) : read_array_class(self);
}

static void expect_subject(ir_parser *self, uint32_t number) {
    expect_token(self, arena_format(self->function->memory, "#%u", number));
}

static void read_declarations(ir_parser *self) {
    ir_function *function = self->function;
    object_model *model = function->objects;
    for (; accept_token(self, "class"); end_line(self)) {
        expect_subject(self, model->classes.count);
        const char *name = read_string(self);
        uint32_t super =
            accept_token(self, "extends") ? read_numbered(self, "#", model->classes.count) : 0;
        uint32_t number = add_class(model, name, *name == '[' ? FORM_ARRAY : FORM_OBJECT, super);
        class_at(model, number)->is_instantiated = true;
    }
    for (; accept_token(self, "field"); end_line(self)) {
        expect_subject(self, model->fields.count);
        expect_token(self, "of");
        uint32_t owner = read_numbered(self, "#", model->classes.count);
        field_name name = {class_at(model, owner)->name, read_string(self), self->token};
        read_array_class(self);
        add_field(model, owner, name);
    }
    for (; accept_token(self, "variable"); end_line(self)) {
        vector_push(function->memory, &function->variables, read_type(self));
    }
}

static void read_header(ir_parser *self) {
    expect_token(self, "arguments");
    for (bool more = !at_line_end(self); more; more = accept_token(self, ",")) {
        ir_argument argument = {read_type(self), HEAP_NULL};
        if (argument.type == TYPE_REF) {
            argument.class_id =
                accept_token(self, ":") ? read_argument_class(self) : HEAP_REFERENCE;
        }
        vector_push(self->function->memory, &self->function->arguments, argument);
    }
    end_line(self);
    if (accept_token(self, "allocates")) {
        self->function->allocates = true;
        end_line(self);
    }
    if (accept_token(self, "lanes")) {
        self->function->lanes = (uint32_t)read_integer(self, 0, TYPE_I32);
        end_line(self);
    }
}

ir_function *ir_parse(arena *memory, const char *source, compile_error *error) {
    ir_parser self = {ir_function_make(memory), error, source, .token = "\n"};
    end_line(&self);
    read_header(&self);
    read_declarations(&self);
    do {
        read_block_body(&self);
    } while (*self.token);
    if (self.order.count != self.function->blocks.count) {
        fail_expecting(&self, "a definition of every block");
    }
    self.function->blocks = self.order;
    return self.failed ? NULL : self.function;
}
