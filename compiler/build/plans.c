/* What the builder needs to know of a method before it builds a copy. */
#include "compiler/build/scope.h"

static void note_stores(const verified_method *code, uint32_t index, bool *assigned) {
    const bytecode_block *block = &code->blocks.items[index];
    for (uint32_t position = block->first; position < block->first + block->count; position++) {
        const bytecode *instruction = &code->instructions.items[position];
        bytecode_format format = bytecode_info(instruction->opcode)->format;
        assigned[instruction->local] |= format == FORMAT_STORE || format == FORMAT_INCREMENT;
    }
}

/* Walks back from the latches. `seen` holds one more than the latest header to reach a block. */
static bool *assigned_in_loop(const method_plan *plan, const graph *edges, uint32_t header,
                              uint32_t *seen) {
    const dominator_tree *dominators = &plan->dominators;
    id_vector work = {0};
    for_each_value (from, &edges->predecessors[header]) {
        if (dominators->rank[from] != NO_VERTEX && tree_dominates(dominators, header, from)) {
            vector_push(edges->memory, &work, from);
        }
    }
    if (work.count == 0) {
        return NULL;
    }
    bool *assigned = arena_array(edges->memory, bool, plan->code->method->max_locals + 1);
    note_stores(plan->code, header, assigned);
    seen[header] = header + 1;
    while (work.count > 0) {
        uint32_t block = vector_pop(&work);
        if (seen[block] != header + 1 && dominators->rank[block] != NO_VERTEX) {
            seen[block] = header + 1;
            note_stores(plan->code, block, assigned);
            for_each_value (from, &edges->predecessors[block]) {
                vector_push(edges->memory, &work, from);
            }
        }
    }
    return assigned;
}

static void analyse_blocks(arena *memory, method_plan *plan) {
    const verified_method *code = plan->code;
    graph edges = graph_make(memory, code->blocks.count);
    for (uint32_t from = 0; from < code->blocks.count; from++) {
        for_each_value (to, &code->blocks.items[from].successors) {
            graph_connect(&edges, from, to);
        }
    }
    plan->dominators = graph_dominators(&edges, 0);
    plan->assigned = arena_array(memory, bool *, code->blocks.count);
    uint32_t *seen = arena_array(memory, uint32_t, code->blocks.count);
    for_each_value (header, &plan->dominators.order) {
        plan->assigned[header] = assigned_in_loop(plan, &edges, header, seen);
    }
}

method_plan *plan_of(kernel_builder *builder, java_method *method) {
    arena *memory = builder->world.memory;
    const verified_method *code =
        method->plan ? NULL : verify_method(memory, method->file, method->declared, builder->error);
    if (code) {
        method->plan = arena_new(memory, method_plan);
        *method->plan = (method_plan){
            method, code, .varies = arena_array(memory, bool, parameter_words(code->method)),
            .nests = arena_array(memory, bool, code->instructions.count)};
        analyse_blocks(memory, method->plan);
        vector_push(memory, &builder->plans, method->plan);
    }
    return method->plan;
}
