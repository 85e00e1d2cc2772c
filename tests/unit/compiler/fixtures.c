#include "tests/unit/compiler/fixtures.h"

#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "compiler/ir/verify.h"

#include <criterion/criterion.h>
#include <stdio.h>

arena *test_memory(void) {
    static arena memory = {.limit = SIZE_MAX};
    return &memory;
}

void assert_well_formed(const ir_function *function) {
    compile_error error;
    if (!ir_verify(function, &error)) {
        cr_assert_fail("%s in\n%s", error.message, ir_print(function));
    }
}

ir_function *parse_function(const char *source) {
    compile_error error = {0};
    ir_function *function = ir_parse(test_memory(), source, &error);
    cr_assert_not_null(function, "%s in\n%s", error.message, source);
    assert_well_formed(function);
    return function;
}

char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    cr_assert_not_null(file, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    fseek(file, 0, SEEK_SET);
    char *contents = arena_array(test_memory(), char, size + 1);
    cr_assert_eq(fread(contents, 1, size, file), size);
    fclose(file);
    return contents;
}

char *split_at(char *string, const char *separator) {
    char *found = strstr(string, separator);
    if (!found) {
        return NULL;
    }
    *found = '\0';
    return found + strlen(separator);
}

uint32_t random_below(generator *random, uint32_t limit) {
    random->state += 0x9e3779b97f4a7c15;
    uint64_t bits = (random->state ^ random->state >> 31) * 0xd6e8feb86659fd93;
    return (uint32_t)((bits >> 32) * limit >> 32);
}

static void connect_once(ir_function *function, ir_block *from, ir_block *to) {
    if (block_position(&from->successors, to) == from->successors.count) {
        ir_connect(function, from, to);
    }
}

static void add_forward_edges(ir_function *function, generator *random, uint32_t most) {
    for_each_value (block, &function->blocks) {
        uint32_t later = function->blocks.count - 1 - block->index;
        bool ends = later == 0 || (block->index > 2 && random_below(random, 10) == 0);
        for (uint32_t edges = ends ? 0 : 1 + random_below(random, most); edges > 0; edges--) {
            uint32_t reach = later < 3 || random_below(random, 5) == 0 ? later : 3;
            connect_once(function, block,
                         function->blocks.items[block->index + 1 + random_below(random, reach)]);
        }
    }
}

/* An edge to a dominator changes no dominators, and every reducible graph arises this way. */
static void add_back_edges(ir_function *function, generator *random, uint32_t most) {
    graph edges = control_flow_graph(function->memory, function);
    dominator_tree tree = graph_dominators(&edges, 0);
    for_each_value (index, &tree.order) {
        uint32_t header = index;
        while (header != 0 && random_below(random, 2)) {
            header = tree.parent[header];
        }
        ir_block *block = function->blocks.items[index];
        if (header != 0 && block->successors.count < most && random_below(random, 2)) {
            connect_once(function, block, function->blocks.items[header]);
        }
    }
}

static void terminate(ir_function *function, generator *random, ir_block *block) {
    ir_builder at = {function, block, NULL};
    ir_node *tested =
        ir_leaf(function, random_below(random, 2) ? IR_ITEM_X : IR_ARGUMENT, TYPE_I32, 0);
    if (block->successors.count < 2) {
        ir_terminate(function, block, block->successors.count ? IR_JUMP : IR_RETURN, NULL);
    } else if (block->successors.count == 2) {
        ir_terminate(function, block, IR_BRANCH, emit_with(&at, IR_LT, tested, block->index));
    } else {
        case_vector *cases = arena_new(function->memory, case_vector);
        for (uint32_t successor = 1; successor < block->successors.count; successor++) {
            vector_push(function->memory, cases, (ir_case){(int32_t)successor, successor});
        }
        ir_terminate(function, block, IR_SWITCH, tested)->cases = cases;
    }
}

ir_function *random_control_flow(generator *random, uint32_t size, bool with_switches) {
    ir_function *function = ir_function_make(test_memory());
    vector_push(function->memory, &function->arguments, (ir_argument){TYPE_I32, HEAP_NULL});
    while (function->blocks.count < size) {
        ir_block_make(function);
    }
    uint32_t most_successors = with_switches ? 3 : 2;
    add_forward_edges(function, random, most_successors);
    add_back_edges(function, random, most_successors);
    for_each_value (block, &function->blocks) {
        terminate(function, random, block);
    }
    analyse_control_flow(function);
    assert_well_formed(function);
    return function;
}
