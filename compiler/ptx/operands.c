/* Registers, labels and constants. */
#include "compiler/ptx/printer.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_SOURCES_BYTES = 128
};

const ptx_type ptx_types[TYPE_COUNT] = {
    [TYPE_BOOL] = {"pred", "pred", "pred", 'p'}, [TYPE_I32] = {"s32", "b32", "b32", 'r'},
    [TYPE_I64] = {"s64", "b64", "b64", 'l'},     [TYPE_F32] = {"f32", "b32", "f32", 'f'},
    [TYPE_F64] = {"f64", "b64", "f64", 'd'},     [TYPE_REF] = {"s32", "b32", "b32", 'r'},
};

const char *new_register(ptx_printer *self, ir_type type) {
    uint32_t number = self->register_counts[type == TYPE_REF ? TYPE_I32 : type]++;
    return arena_format(self->memory, "%%%c%u", ptx_types[type].letter, number);
}

const char *new_label(ptx_printer *self, const char *purpose) {
    return arena_format(self->memory, "$%s%u", purpose, self->label_count++);
}

void print_label(ptx_printer *self, const char *label) {
    text_append(self->out, "%s:\n", label);
}

static const char *constant(ptx_printer *self, ir_type type, int64_t bits) {
    switch (type) {
    case TYPE_BOOL:
        return self->truth[bits != 0];
    case TYPE_F32:
        return arena_format(self->memory, "0f%08" PRIX32, (uint32_t)bits);
    case TYPE_F64:
        return arena_format(self->memory, "0d%016" PRIX64, (uint64_t)bits);
    default:
        /* A minus sign is an operator, and the least long has no positive twin. */
        return bits == INT64_MIN ? "0x8000000000000000"
                                 : arena_format(self->memory, "%" PRId64, bits);
    }
}

static const char *first_mention(ptx_printer *self, const ir_node *node) {
    switch (node->operation) {
    case IR_CONSTANT:
        return constant(self, node->type, node->immediate);
    case IR_UNDEFINED: /* as a reference it must have a header to read */
        return constant(self, node->type, 0);
    case IR_ARGUMENT:
        return self->arguments[node->immediate];
    case IR_ITEM_X:
    case IR_GROUP_X:
        return self->x;
    case IR_ITEM_Y:
        return self->y;
    default:
        assert(!node_has(node, IS_LEAF));
        return new_register(self, node->type);
    }
}

const char *operand_of(ptx_printer *self, const ir_node *node) {
    const char **name = &self->registers[node->id];
    *name = *name ? *name : first_mention(self, node);
    return *name;
}

const char *compute(ptx_printer *self, ir_type type, const char *opcode, const char *format, ...) {
    char sources[MAX_SOURCES_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sources, sizeof sources, format, arguments);
    va_end(arguments);
    const char *result = new_register(self, type);
    print_line(self, "%s %s, %s", opcode, result, sources);
    return result;
}

const char *load_parameter(ptx_printer *self, ir_type type, size_t offset) {
    const char *result = new_register(self, type);
    print_line(self, "ld.param.%s %s, [launch+%zu]", ptx_types[type].plain, result, offset);
    return result;
}

const char *print_row(ptx_printer *self) {
    const char *row = compute(self, TYPE_I32, "mov.u32", "%s", "%ctaid.y");
    return compute(self, TYPE_I32, "add.s32", "%s, %s", LAUNCH_FIELD(self, TYPE_I32, first_y), row);
}
