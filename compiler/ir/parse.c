/* A recursive-descent reader for the IR's text. After an error every token is the end of the text,
 * so the parser winds down without further checks. */
#include "compiler/ir/objects.h"
#include "compiler/ir/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum {
    MAX_NUMBER = 1 << 20,
    MAX_SUBJECT = 1 << 24
};

typedef struct parser {
    ir_function *function;
    compile_error *error;
    const char *at;
    const char *token; /* empty at the end of the text */
    uint32_t line;
    bool failed;
    node_vector values;  /* by number; a value used before its definition has no block yet */
    block_vector labels; /* by number */
    block_vector order;
} parser;

static void fail(parser *self, const char *expected) {
    if (!self->failed) {
        compile_fail(self->error, COMPILE_BAD_REQUEST, "line %u: expected %s, found '%s'",
                     self->line, expected, self->token);
    }
    self->failed = true;
    self->token = "";
}

static size_t token_length(const char *at) {
    if (*at == '"') {
        size_t length = 1 + strcspn(at + 1, "\"\n");
        return length + (at[length] == '"');
    }
    size_t length = strcspn(at, " \t\r\n,:;=[]|");
    return length == 0 && *at ? 1 : length;
}

static void advance(parser *self) {
    self->line += *self->token == '\n';
    self->at += strspn(self->at, " \t\r");
    if (*self->at == ';') {
        self->at += strcspn(self->at, "\n");
    }
    size_t length = self->failed ? 0 : token_length(self->at);
    self->token = arena_format(self->function->memory, "%.*s", (int)length, self->at);
    self->at += length;
}

static bool accept(parser *self, const char *token) {
    bool found = strcmp(self->token, token) == 0;
    if (found) {
        advance(self);
    }
    return found;
}

static void expect(parser *self, const char *token) {
    if (!accept(self, token)) {
        fail(self, token);
    }
}

static bool at_line_end(const parser *self) {
    return *self->token == '\n' || *self->token == '\0';
}

static void end_line(parser *self) {
    if (!at_line_end(self)) {
        fail(self, "the end of the line");
    }
    while (accept(self, "\n")) {
    }
}

static bool at_numbered(const parser *self, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(self->token, prefix, length) == 0 && isdigit((unsigned char)self->token[length]);
}

/* `end` is where the conversion of the token from `start` stopped. */
static void end_number(parser *self, const char *start, const char *end) {
    if (*end || end == start) {
        fail(self, "a number");
    }
    advance(self);
}

static int64_t read_integer(parser *self, size_t skip, ir_type type) {
    char *end = NULL;
    const char *start = self->token + skip;
    errno = 0;
    int64_t value = strtoll(start, &end, 10);
    if (errno == ERANGE || (!type_is_wide(type) && value != (int32_t)value)) {
        fail(self, "a number that fits its type");
    }
    end_number(self, start, end);
    return value;
}

static uint32_t read_numbered(parser *self, const char *prefix, uint32_t limit) {
    if (!at_numbered(self, prefix) || strtoull(self->token + strlen(prefix), NULL, 10) >= limit) {
        fail(self, arena_format(self->function->memory, "%sN, with N below %u", prefix, limit));
        return 0;
    }
    return (uint32_t)read_integer(self, strlen(prefix), TYPE_I32);
}

static const char *read_string(parser *self) {
    size_t length = strlen(self->token);
    if (length < 2 || self->token[0] != '"' || self->token[length - 1] != '"') {
        fail(self, "a string");
        return "";
    }
    char *string = arena_array(self->function->memory, char, length);
    for (size_t from = 1, to = 0; from < length - 1; from++, to++) {
        string[to] = self->token[from];
        if (string[to] == '\\' && from + 3 < length - 1) {
            char digits[] = {self->token[from + 2], self->token[from + 3], '\0'};
            string[to] = (char)strtoul(digits, NULL, 16);
            from += 3;
        }
    }
    advance(self);
    return string;
}

static ir_type read_type(parser *self) {
    for (ir_type type = TYPE_BOOL; type < TYPE_COUNT; type++) {
        if (accept(self, ir_types[type].name)) {
            return type;
        }
    }
    fail(self, "a type or a value");
    return TYPE_I32;
}

static heap_class read_array_class(parser *self) {
    heap_class array = heap_array_class(*self->token);
    if (strlen(self->token) != 1 || heap_element_letter(array) != *self->token) {
        fail(self, "an element's letter");
    }
    advance(self);
    return array;
}

static ir_block *read_block(parser *self) {
    uint32_t number = read_numbered(self, "b", MAX_NUMBER);
    while (self->labels.count <= number) {
        vector_push(self->function->memory, &self->labels, NULL);
    }
    if (!self->labels.items[number]) {
        self->labels.items[number] = ir_block_make(self->function);
    }
    return self->labels.items[number];
}

static ir_node *read_value(parser *self) {
    uint32_t number = read_numbered(self, "v", MAX_NUMBER);
    while (self->values.count <= number) {
        vector_push(self->function->memory, &self->values, NULL);
    }
    if (!self->values.items[number]) {
        self->values.items[number] = ir_node_make(self->function, IR_PHI, TYPE_VOID);
    }
    return self->values.items[number];
}

static ir_node *read_typed_leaf(parser *self) {
    ir_type type = read_type(self);
    expect(self, ":");
    if (accept(self, ir_operations[IR_UNDEFINED].name)) {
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

static ir_node *read_operand(parser *self) {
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
    if (accept(self, "_")) {
        return ir_leaf(function, IR_UNDEFINED, TYPE_VOID, 0);
    }
    bool is_true = accept(self, "true");
    if (is_true || accept(self, "false")) {
        return ir_constant(function, TYPE_BOOL, is_true);
    }
    for (ir_operation leaf = 0; leaf < IR_OPERATION_COUNT; leaf++) {
        const operation_info *info = &ir_operations[leaf];
        if ((info->flags & IS_LEAF) && info->signature[0] == 'i' && accept(self, info->name)) {
            return ir_leaf(function, leaf, TYPE_I32, 0);
        }
        if ((info->flags & IS_LEAF) && info->signature[0] == 'r' && at_numbered(self, info->name)) {
            return ir_leaf(function, leaf, TYPE_REF, read_numbered(self, info->name, MAX_NUMBER));
        }
    }
    return read_typed_leaf(self);
}

/* Up to a bar or a closing bracket. */
static uint32_t read_words(parser *self, ir_node *node) {
    uint32_t count = 0;
    for (; !self->failed && *self->token != '|' && *self->token != ']'; count++) {
        ir_add_input(self->function, node, read_operand(self));
        accept(self, ",");
    }
    return count;
}

static uint32_t read_bracketed_words(parser *self, ir_node *node) {
    expect(self, "[");
    uint32_t count = read_words(self, node);
    expect(self, "]");
    return count;
}

static id_vector read_subjects(parser *self, uint32_t limit) {
    id_vector numbers = {0};
    while (at_numbered(self, "#")) {
        vector_push(self->function->memory, &numbers, read_numbered(self, "#", limit));
    }
    return numbers;
}

static void read_after_frames(parser *self, ir_node *node, ir_site *site) {
    const object_model *model = self->function->objects;
    if (accept(self, "result")) {
        site->result_type = *self->token;
        advance(self);
        read_bracketed_words(self, node);
    }
    VECTOR(virtual_object) objects = {0};
    while (accept(self, "object")) {
        virtual_object object = {.classes = read_subjects(self, model->classes.count)};
        object.fields =
            accept(self, "fields") ? read_subjects(self, model->fields.count).items : NULL;
        object.value_count = read_bracketed_words(self, node) - OBJECT_VALUES;
        vector_push(self->function->memory, &objects, object);
    }
    site->objects = objects.items;
    site->object_count = objects.count;
    site->has_stack = accept(self, "stack") && read_bracketed_words(self, node);
}

static void read_site(parser *self, ir_node *node) {
    arena *memory = self->function->memory;
    ir_site *site = arena_new(memory, ir_site);
    while (site->reason < DEOPT_REASON_COUNT && !accept(self, deopt_reason_name(site->reason))) {
        site->reason++;
    }
    if (site->reason == DEOPT_REASON_COUNT) {
        fail(self, "a deopt reason");
    }
    site->detail = read_string(self);
    VECTOR(frame_size) frames = {0};
    expect(self, "at");
    do {
        source_position *position = arena_new(memory, source_position);
        position->caller = site->position;
        position->class_name = read_string(self);
        position->method_name = read_string(self);
        position->descriptor = read_string(self);
        position->bytecode_index = (uint32_t)read_integer(self, 0, TYPE_I32);
        position->line = (uint32_t)read_integer(self, 0, TYPE_I32);
        site->position = position;
        if (accept(self, "[")) {
            frame_size size = {.locals = read_words(self, node)};
            expect(self, "|");
            size.stack = read_words(self, node);
            size.monitors = accept(self, "|") ? read_words(self, node) : 0;
            expect(self, "]");
            vector_push(memory, &frames, size);
        }
    } while (accept(self, "at"));
    site->frames = frames.items;
    site->frame_count = frames.count;
    read_after_frames(self, node, site);
    node->site = site;
}

static void read_cases(parser *self, ir_node *node) {
    case_vector *cases = arena_new(self->function->memory, case_vector);
    while (accept(self, "case")) {
        int32_t key = (int32_t)read_integer(self, 0, TYPE_I32);
        uint32_t successor = block_position(&node->block->successors, read_block(self));
        vector_push(self->function->memory, cases, (ir_case){key, successor});
    }
    node->cases = cases;
}

static ir_operation read_operation(parser *self) {
    for (ir_operation operation = 0; operation < IR_OPERATION_COUNT; operation++) {
        const operation_info *info = &ir_operations[operation];
        if (!(info->flags & IS_LEAF) && accept(self, info->name)) {
            return operation;
        }
    }
    fail(self, "an operation");
    return IR_RETURN;
}

static void read_operands(parser *self, ir_node *node) {
    do {
        if (at_numbered(self, "b")) {
            vector_push(self->function->memory, &node->block->successors, read_block(self));
        } else if (node_has(node, HAS_STATE) && node->inputs.count == 1) {
            read_site(self, node);
        } else {
            ir_add_input(self->function, node, read_operand(self));
        }
    } while (accept(self, ","));
}

static void read_attributes(parser *self, ir_node *node) {
    if (node_has(node, HAS_ARRAY)) {
        node->immediate = read_array_class(self);
    } else if (node_has(node, IS_NUMBERED)) {
        node->immediate = read_integer(self, 0, TYPE_I64);
    }
    static const char *const flags[] = {ACCESS_FLAG_NAMES};
    for (size_t bit = 0; bit < COUNT_OF(flags); bit++) {
        node->access |= accept(self, flags[bit]) << bit;
    }
    if (at_numbered(self, "#")) {
        node->subject = read_numbered(self, "#", MAX_SUBJECT);
    }
}

static void read_node(parser *self, ir_block *block) {
    ir_function *function = self->function;
    bool defines = at_numbered(self, "v");
    ir_node *node = defines ? read_value(self) : ir_node_make(function, IR_PHI, TYPE_VOID);
    if (defines) {
        if (node->block) {
            fail(self, "a value that is not yet defined");
        }
        expect(self, "=");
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

static void read_block_body(parser *self) {
    ir_block *block = read_block(self);
    if (block->terminator) {
        fail(self, "a block that is not yet defined");
    }
    block->index = self->order.count;
    vector_push(self->function->memory, &self->order, block);
    block->cold = accept(self, "cold");
    for (bool more = accept(self, "<-"); more; more = accept(self, ",")) {
        vector_push(self->function->memory, &block->predecessors, read_block(self));
    }
    expect(self, ":");
    end_line(self);
    while (!block->terminator) {
        read_node(self, block);
    }
}

static uint32_t read_argument_class(parser *self) {
    return at_numbered(self, "#") ? read_numbered(self, "#", MAX_SUBJECT) : read_array_class(self);
}

static void expect_subject(parser *self, uint32_t number) {
    expect(self, arena_format(self->function->memory, "#%u", number));
}

static void read_declarations(parser *self) {
    ir_function *function = self->function;
    object_model *model = function->objects;
    for (; accept(self, "class"); end_line(self)) {
        expect_subject(self, model->classes.count);
        const char *name = read_string(self);
        uint32_t super =
            accept(self, "extends") ? read_numbered(self, "#", model->classes.count) : 0;
        uint32_t number = add_class(model, name, *name == '[' ? FORM_ARRAY : FORM_OBJECT, super);
        class_at(model, number)->is_instantiated = true;
    }
    for (; accept(self, "field"); end_line(self)) {
        expect_subject(self, model->fields.count);
        expect(self, "of");
        uint32_t owner = read_numbered(self, "#", model->classes.count);
        field_name name = {class_at(model, owner)->name, read_string(self), self->token};
        read_array_class(self);
        add_field(model, owner, name);
    }
    for (; accept(self, "variable"); end_line(self)) {
        vector_push(function->memory, &function->variables, read_type(self));
    }
}

static void read_header(parser *self) {
    expect(self, "arguments");
    for (bool more = !at_line_end(self); more; more = accept(self, ",")) {
        ir_argument argument = {read_type(self), HEAP_NULL};
        if (argument.type == TYPE_REF) {
            argument.class_id = accept(self, ":") ? read_argument_class(self) : HEAP_REFERENCE;
        }
        vector_push(self->function->memory, &self->function->arguments, argument);
    }
    end_line(self);
    if (accept(self, "allocates")) {
        self->function->allocates = true;
        end_line(self);
    }
    if (accept(self, "lanes")) {
        self->function->lanes = (uint32_t)read_integer(self, 0, TYPE_I32);
        end_line(self);
    }
}

ir_function *ir_parse(arena *memory, const char *source, compile_error *error) {
    parser self = {ir_function_make(memory), error, source, .token = "\n"};
    end_line(&self);
    read_header(&self);
    read_declarations(&self);
    do {
        read_block_body(&self);
    } while (*self.token);
    if (self.order.count != self.function->blocks.count) {
        fail(&self, "a definition of every block");
    }
    self.function->blocks = self.order;
    return self.failed ? NULL : self.function;
}
