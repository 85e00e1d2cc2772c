#include "compiler/ir/objects.h"
#include "compiler/ir/text.h"

#include <inttypes.h>
#include <math.h>

ir_printer ir_printer_make(const ir_function *function, text *out) {
    ir_printer printer = {out, arena_array(function->memory, uint32_t, function->node_count)};
    uint32_t next = 0;
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            printer.numbers[node->id] = node->type == TYPE_VOID ? 0 : next++;
        }
    }
    return printer;
}

static void print_constant(text *out, const ir_node *node) {
    const char *type = ir_types[node->type].name;
    if (node->type == TYPE_BOOL) {
        text_append(out, "%s", node->immediate ? "true" : "false");
    } else if (node->type == TYPE_I32) {
        text_append(out, "%" PRId64, node->immediate);
    } else if (!type_is_float(node->type)) {
        text_append(out, "%s:%" PRId64, type, node->immediate);
    } else if (isnan(ir_float_value(node))) {
        text_append(out, "%s:#%" PRIx64, type, (uint64_t)node->immediate);
    } else {
        text_append(out, "%s:%.*g", type, node->type == TYPE_F32 ? 9 : 17, ir_float_value(node));
    }
}

static void print_operand(const ir_printer *printer, const ir_node *node) {
    const char *name = ir_operations[node->operation].name;
    if (!node_has(node, IS_LEAF)) {
        text_append(printer->out, "v%u", printer->numbers[node->id]);
    } else if (is_constant(node)) {
        print_constant(printer->out, node);
    } else if (node_has(node, IS_NUMBERED)) {
        text_append(printer->out, "%s%" PRId64, name, node->immediate);
    } else if (node->type == TYPE_VOID) {
        text_append(printer->out, "_");
    } else if (node->operation == IR_UNDEFINED) {
        text_append(printer->out, "%s:%s", ir_types[node->type].name, name);
    } else {
        text_append(printer->out, "%s", name);
    }
}

static void print_operands(const ir_printer *printer, ir_node *const *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        text_append(printer->out, i ? ", " : " ");
        print_operand(printer, operands[i]);
    }
}

static void print_blocks(text *out, const block_vector *blocks, const char *before) {
    for (uint32_t i = 0; i < blocks->count; i++) {
        text_append(out, "%s b%u", i ? "," : before, blocks->items[i]->index);
    }
}

static void print_attributes(text *out, const ir_node *node) {
    if (node_has(node, HAS_ARRAY)) {
        text_append(out, " %c", heap_element_letter((heap_class)node->immediate));
    } else if (node_has(node, IS_NUMBERED)) {
        text_append(out, " %" PRId64, node->immediate);
    }
    static const char *const flags[] = {ACCESS_FLAG_NAMES};
    for (size_t bit = 0; bit < COUNT_OF(flags); bit++) {
        if (node->access >> bit & 1) {
            text_append(out, " %s", flags[bit]);
        }
    }
    if (node->subject) {
        text_append(out, " #%u", (unsigned)node->subject);
    }
}

void print_node(const ir_printer *printer, const ir_node *node) {
    text *out = printer->out;
    if (node->type != TYPE_VOID) {
        text_append(out, "v%u = %s ", printer->numbers[node->id], ir_types[node->type].name);
    }
    text_append(out, "%s", ir_operations[node->operation].name);
    print_attributes(out, node);
    print_operands(printer, node->inputs.items, node_has(node, HAS_STATE) ? 1 : node->inputs.count);
    if (node_has(node, IS_TERMINATOR)) {
        print_blocks(out, &node->block->successors, node->inputs.count ? "," : "");
    }
    if (node->operation == IR_SWITCH) {
        for_each (entry, node->cases) {
            uint32_t target = node->block->successors.items[entry->successor]->index;
            text_append(out, " case %d b%u", entry->key, target);
        }
    }
}

/* Prints the callers first. Returns how many frames it printed, and advances `words` past them. */
static uint32_t print_frames(const ir_printer *printer, const ir_site *site,
                             const source_position *position, ir_node *const **words) {
    text *out = printer->out;
    uint32_t depth = position->caller ? print_frames(printer, site, position->caller, words) : 0;
    const char *names[] = {position->class_name, position->method_name, position->descriptor};
    text_append(out, " at");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_append(out, " ");
        text_append_quoted(out, names[i]);
    }
    text_append(out, " %u %u", position->bytecode_index, position->line);
    if (site->frame_count > 0) {
        frame_size size = site->frames[depth];
        text_append(out, " [");
        print_operands(printer, *words, size.locals);
        text_append(out, " |");
        print_operands(printer, *words + size.locals, size.stack);
        text_append(out, size.monitors ? " |" : "");
        print_operands(printer, *words + size.locals + size.stack, size.monitors);
        text_append(out, " ]");
        *words += size.locals + size.stack + size.monitors;
    }
    return depth + 1;
}

static void print_words(const ir_printer *printer, ir_node *const **words, uint32_t count) {
    text_append(printer->out, " [");
    print_operands(printer, *words, count);
    text_append(printer->out, " ]");
    *words += count;
}

static void print_numbers(text *out, const char *title, const uint32_t *numbers, uint32_t count) {
    text_append(out, "%s", numbers ? title : "");
    for (uint32_t i = 0; numbers && i < count; i++) {
        text_append(out, " #%u", numbers[i]);
    }
}

static void print_site(const ir_printer *printer, const ir_node *node) {
    ir_node *const *words = node->inputs.items + 1;
    text_append(printer->out, ", %s ", deopt_reason_name(node->site->reason));
    text_append_quoted(printer->out, node->site->detail);
    const ir_site *site = node->site;
    print_frames(printer, site, site->position, &words);
    if (site->result_type) {
        text_append(printer->out, " result %c", site->result_type);
        print_words(printer, &words, 1);
    }
    for (const virtual_object *object = site->objects;
         object && object < site->objects + site->object_count; object++) {
        print_numbers(printer->out, " object", object->classes.items, object->classes.count);
        print_numbers(printer->out, " fields", object->fields, object->value_count);
        print_words(printer, &words, OBJECT_VALUES + object->value_count);
    }
    if (site->has_stack) {
        text_append(printer->out, " stack");
        print_words(printer, &words, 2);
    }
}

static void print_shape(text *out, const ir_node *node) {
    if (node->shape.kind == SHAPE_STRIDED) {
        text_append(out, " ; stride %d", node->shape.stride);
    } else if (node->shape.kind == SHAPE_VARYING) {
        text_append(out, " ; varying");
    }
}

static void print_header(text *out, const ir_function *function) {
    text_append(out, "arguments");
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        ir_argument argument = function->arguments.items[i];
        text_append(out, "%s %s", i ? "," : "", ir_types[argument.type].name);
        if (argument.class_id > HEAP_REFERENCE) {
            text_append(out, ":#%u", argument.class_id);
        } else if (argument.class_id != HEAP_NULL && argument.class_id < HEAP_REFERENCE) {
            text_append(out, ":%c", heap_element_letter(argument.class_id));
        }
    }
    text_append(out, "%s", function->allocates ? "\nallocates" : "");
    text_append(out, function->lanes ? "\nlanes %u\n" : "\n", function->lanes);
}

static void print_declarations(text *out, const ir_function *function) {
    const object_model *model = function->objects;
    for (uint32_t number = HEAP_FIRST_OWN_CLASS; number < model->classes.count; number++) {
        text_append(out, "class #%u ", number);
        text_append_quoted(out, class_at(model, number)->name);
        uint32_t super = class_at(model, number)->super;
        text_append(out, super ? " extends #%u\n" : "\n", super);
    }
    for (uint32_t number = FIRST_OWN_FIELD; number < model->fields.count; number++) {
        const ir_field *field = field_at(model, number);
        text_append(out, "field #%u of #%u ", number, field->owner);
        text_append_quoted(out, field->name.name);
        text_append(out, " %c\n", heap_element_letter(field->kind));
    }
    for_each_value (type, &function->variables) {
        text_append(out, "variable %s\n", ir_types[type].name);
    }
}

const char *ir_print(const ir_function *function) {
    text out = {.memory = function->memory};
    ir_printer printer = ir_printer_make(function, &out);
    print_header(&out, function);
    print_declarations(&out, function);
    for_each_value (block, &function->blocks) {
        text_append(&out, "b%u%s", block->index, block->cold ? " cold" : "");
        print_blocks(&out, &block->predecessors, " <-");
        text_append(&out, ":\n");
        for_each_node (node, block) {
            text_append(&out, "    ");
            print_node(&printer, node);
            if (node_has(node, HAS_STATE)) {
                print_site(&printer, node);
            } else if (node->type != TYPE_VOID) {
                print_shape(&out, node);
            }
            text_append(&out, "\n");
        }
    }
    return text_string(&out);
}
