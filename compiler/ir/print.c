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

void print_operand(const ir_printer *printer, const ir_node *node) {
    const char *name = ir_operations[node->operation].name;
    if (!node_has(node, IS_LEAF)) {
        text_append(printer->out, "v%u", printer->numbers[node->id]);
    } else if (is_constant(node)) {
        print_constant(printer->out, node);
    } else if (node->operation == IR_ARGUMENT) {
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
    text_append(out, "%s%s", node->access & ACCESS_IS_VOLATILE ? " volatile" : "",
                node->access & ACCESS_IS_PRIVATE ? " private" : "");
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
        text_append(out, " ]");
        *words += size.locals + size.stack;
    }
    return depth + 1;
}

static void print_site(const ir_printer *printer, const ir_node *node) {
    ir_node *const *words = node->inputs.items + 1;
    text_append(printer->out, ", %s ", deopt_reason_name(node->site->reason));
    text_append_quoted(printer->out, node->site->detail);
    print_frames(printer, node->site, node->site->position, &words);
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
        if (argument.class_id != HEAP_NULL && argument.class_id < HEAP_REFERENCE) {
            text_append(out, ":%c", heap_element_letter(argument.class_id));
        }
    }
    text_append(out, "%s", function->allocates ? "\nallocates" : "");
    text_append(out, function->lanes ? "\nlanes %u\n" : "\n", function->lanes);
}

const char *ir_print(const ir_function *function) {
    text out = {.memory = function->memory};
    ir_printer printer = ir_printer_make(function, &out);
    print_header(&out, function);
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
