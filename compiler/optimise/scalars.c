/* Scalar replacement. Each member of a web (see analysis/webs.h) becomes variables: an identity, a
 * class and its values. Where the object escapes it is allocated, unless it has been already, so
 * this is partial escape analysis (Stadler et al., 2014) in which "virtual" is a fact at run time.
 *
 * The identity is what makes that exact. It is the reference, if the object is null or in memory,
 * and otherwise a constant past the heap that stands for the allocation. So `==` compares
 * identities, and a deopt record can tell which of its objects are one. An allocation in a loop
 * uses its constant again, so objects that go around are renamed after the header's phis. */
#include "compiler/optimise/scalars.h"

#include "compiler/ir/control_flow.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_ROUNDS = 16
};

static uint32_t add_variables(ir_function *function, const object_web *web) {
    uint32_t first = add_variable(function, TYPE_REF);
    add_variable(function, TYPE_I32);
    for (uint32_t value = 0; value < value_count(web); value++) {
        add_variable(function, type_of_kind(kind_of_value(function->objects, web, value)));
    }
    return first;
}

/* Returns the first of the members' variables. Those before it stay until calls are lowered. */
static uint32_t declare_variables(replacer *self) {
    ir_function *function = self->at.function;
    for (uint32_t variable = 0, count = function->variables.count; variable < count; variable++) {
        const ir_node *getter = self->webs.getter[variable];
        if (getter && web_of(self, getter)) {
            self->passed[variable] = add_variables(function, web_of(self, getter));
        }
    }
    uint32_t first = function->variables.count;
    for_each_value (web, &self->webs.chosen) {
        for_each_value (member, &web->members) {
            uint32_t identity = REFERENCE_VIRTUAL + function->objects->identities++;
            self->members[member->id] = (replaced){add_variables(function, web), identity};
        }
    }
    return first;
}

static void replace_allocation(replacer *self, const ir_node *object) {
    const object_web *web = web_of(self, object);
    set_slot(self, object, OBJECT_IDENTITY, own_identity(self, object));
    set_slot(self, object, OBJECT_CLASS, ir_constant(self->at.function, TYPE_I32, object->subject));
    for (uint32_t value = 0; value < value_count(web); value++) {
        set_slot(self, object, OBJECT_VALUES + value, zero_value(self, web, value));
    }
}

static void replace_access(replacer *self, ir_node *access) {
    const ir_node *object = input(access, ELEMENT_ARRAY);
    uint32_t slot =
        OBJECT_VALUES + (access->subject
                             ? id_vector_find(&web_of(self, object)->fields, access->subject)
                             : (uint32_t)input(access, ELEMENT_INDEX)->immediate);
    if (access->operation == IR_LOAD) {
        access->replacement = get_slot(self, object, slot);
        return;
    }
    char letter = heap_element_letter((heap_class)access->immediate);
    set_slot(self, object, slot, emit_narrowing(&self->at, letter, input(access, ELEMENT_VALUE)));
}

static void describe_in_state(replacer *self, ir_node *node) {
    ir_function *function = self->at.function;
    ir_site site = *node->site;
    VECTOR(virtual_object) objects = {(virtual_object *)site.objects, site.object_count, 0};
    node_vector described = {0};
    for (uint32_t i = 1, count = node->inputs.count; i < count; i++) {
        ir_node *member = input(node, i);
        const object_web *web = web_of(self, member);
        uint32_t position = 0;
        while (position < described.count && described.items[position] != member) {
            position++;
        }
        if (web && position == described.count) {
            vector_push(function->memory, &described, member);
            vector_push(function->memory, &objects,
                        (virtual_object){web->classes, value_count(web),
                                         web->length ? NULL : web->fields.items, web->device_only});
            for (uint32_t slot = 0; slot < slot_count(web); slot++) {
                ir_add_input(function, node, get_slot(self, member, slot));
            }
        }
        if (web) {
            node->inputs.items[i] =
                ir_leaf(function, IR_VIRTUAL, TYPE_REF, site.object_count + position);
        }
    }
    if (described.count > 0) {
        site.objects = objects.items;
        site.object_count = objects.count;
        node->site = arena_copy(function->memory, &site, sizeof site);
    }
}

static ir_node *emit_at_checkpoint(replacer *self, ir_operation operation, ir_type type,
                                   ir_node *operand) {
    ir_node *node = emit_fixed(&self->at, operation, type, operand);
    node->site = self->checkpoint->site;
    for (uint32_t i = 1; i < self->checkpoint->inputs.count; i++) {
        ir_add_input(self->at.function, node, input(self->checkpoint, i));
    }
    return node;
}

void repeat_checkpoint(replacer *self) {
    emit_at_checkpoint(self, IR_CHECKPOINT, TYPE_VOID, input(self->checkpoint, 0));
}

static ir_node *allocate_as(replacer *self, const ir_node *member, uint32_t number) {
    ir_function *function = self->at.function;
    const id_vector *fields = &web_of(self, member)->fields;
    ir_node *object =
        emit_at_checkpoint(self, IR_ALLOCATE, TYPE_REF, ir_constant(function, TYPE_I32, 0));
    object->subject = number;
    object->access = ALLOCATION_IS_PLACED;
    for (uint32_t i = 0; i < fields->count; i++) {
        if (class_has_field(function->objects, number, fields->items[i])) {
            ir_node *value = get_slot(self, member, OBJECT_VALUES + i);
            if (value->type == TYPE_REF) {
                repeat_checkpoint(self);
            }
            emit_access(&self->at, IR_STORE, field_location(function, object, fields->items[i]),
                        value, NULL);
        }
    }
    return object;
}

static void arrive_with(replacer *self, ir_node *phi, ir_node *value) {
    ir_jump(self->at.function, self->at.block, phi->block);
    ir_add_input(self->at.function, phi, value);
}

/* Afterwards every name of the object has the reference for its identity. */
static ir_node *materialise(replacer *self, const ir_node *member) {
    ir_builder *at = &self->at;
    const object_web *web = web_of(self, member);
    ir_node *reference = ir_add_phi(at->function, ir_block_make(at->function), TYPE_REF);
    ir_node *identity = get_slot(self, member, OBJECT_IDENTITY);
    ir_node *bits = emit(at, IR_ADDRESS, TYPE_I32, identity, NULL, NULL);
    ir_block *otherwise = begin_if(at, emit_with(at, IR_ULT, bits, REFERENCE_VIRTUAL));
    arrive_with(self, reference, emit_fixed(at, IR_REFERENCE, TYPE_REF, bits));
    for_each_value (number, &web->classes) {
        at->block = otherwise;
        if (number != vector_last(&web->classes)) {
            otherwise =
                begin_if(at, emit_with(at, IR_EQ, get_slot(self, member, OBJECT_CLASS), number));
        }
        arrive_with(self, reference, allocate_as(self, member, number));
    }
    at->block = reference->block;
    for_each_value (name, &web->members) {
        if (dominates(name->block, self->block)) {
            ir_node *own = get_slot(self, name, OBJECT_IDENTITY);
            set_slot(self, name, OBJECT_IDENTITY,
                     emit_select(at, emit_binary(at, IR_EQ, own, identity), reference, own));
        }
    }
    return reference;
}

static bool tests_for_null(const replacer *self, const ir_node *node) {
    return node->operation == IR_EQ && is_constant_of(input(node, 1), 0) &&
           web_of(self, input(node, 0)) && !self->webs.may_be_null[input(node, 0)->id];
}

static void rewrite_node(replacer *self, ir_node *node) {
    bool on_member = node->inputs.count > 0 && web_of(self, input(node, 0));
    if (web_of(self, node)) {
        (node->operation == IR_GET ? receive_object : replace_allocation)(self, node);
    } else if (node->operation == IR_SET &&
               (self->passed[node->immediate] ||
                (on_member && web_of(self, input(node, 0))->crosses_calls))) {
        pass_object(self, node);
    } else if (on_member && node_has(node, HAS_ARRAY)) {
        replace_access(self, node);
    } else if (on_member && node->operation == IR_CLASS_OF) {
        node->replacement = get_slot(self, input(node, 0), OBJECT_CLASS);
    } else if (tests_for_null(self, node)) {
        node->replacement = ir_constant(self->at.function, TYPE_BOOL, false);
    } else {
        if (node_has(node, HAS_STATE)) {
            describe_in_state(self, node);
        }
        for_each (operand, &node->inputs) {
            if (web_of(self, *operand)) {
                *operand = node->operation == IR_EQ ? get_slot(self, *operand, OBJECT_IDENTITY)
                                                    : materialise(self, *operand);
            }
        }
        self->checkpoint = node->operation == IR_CHECKPOINT ? node : self->checkpoint;
        ir_append(self->at.function, self->at.block, node);
    }
}

static void rewrite_block(replacer *self, ir_block *block) {
    ir_block *next = block->successors.count == 1 ? block->successors.items[0] : NULL;
    uint32_t edge = next && next->phis.count ? block_position(&next->predecessors, block) : 0;
    ir_block exit = {0};
    ir_move_exit(block, &exit);
    self->block = block;
    self->at.block = block;
    node_vector nodes = ir_take_nodes(block);
    for_each_value (node, &nodes) {
        rewrite_node(self, node);
    }
    if (next) {
        supply_object_phis(self, next, edge);
    }
    ir_move_exit(&exit, self->at.block);
}

/* Phis are supplied at the ends of their predecessors, which must lead nowhere else. */
static void split_edges_to_objects(ir_function *function) {
    bool has_split = false;
    for_each_value (block, &function->blocks) {
        bool merges_objects = false;
        for_each_value (phi, &block->phis) {
            merges_objects |= phi->type == TYPE_REF;
        }
        for_each_value (predecessor, &block->predecessors) {
            if (merges_objects && predecessor->successors.count > 1) {
                ir_split_edge(function, predecessor, block);
                has_split = true;
            }
        }
    }
    if (has_split) {
        analyse_control_flow(function);
    }
}

static bool replace_once(ir_function *function, web_scope scope) {
    replacer self = {{function, NULL, NULL},
                     choose_webs(function, scope),
                     .members = arena_array(function->memory, replaced, function->node_count),
                     .passed = arena_array(function->memory, uint32_t, function->variables.count)};
    if (self.webs.chosen.count == 0) {
        return false;
    }
    uint32_t first_variable = declare_variables(&self);
    for (uint32_t index = 0, count = function->blocks.count; index < count; index++) {
        rewrite_block(&self, function->blocks.items[index]);
    }
    analyse_control_flow(function);
    promote_variables(function, first_variable);
    remove_dead_code(function);
    simplify(function);
    merge_blocks(function);
    return true;
}

/* The less that is left to escape, the later a scope comes. */
static bool replace_next(ir_function *function) {
    split_edges_to_objects(function);
    return replace_once(function, WEBS_LOCAL) ||
           (ir_contains(function, IR_CALL) && replace_once(function, WEBS_ACROSS_CALLS)) ||
           replace_once(function, WEBS_ESCAPING);
}

void replace_objects(ir_function *function) {
    uint32_t rounds = 0;
    while (rounds++ < MAX_ROUNDS && ir_contains(function, IR_ALLOCATE) && replace_next(function)) {
    }
    for_each_value (block, &function->blocks) {
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            if (node->operation != IR_CHECKPOINT) {
                ir_append(function, block, node);
            }
        }
    }
    remove_dead_code(function);
}

void replace_lone_objects(ir_function *function) {
    uint32_t rounds = 0;
    while (rounds++ < MAX_ROUNDS && ir_contains(function, IR_ALLOCATE) &&
           replace_once(function, WEBS_LONE)) {
    }
}
