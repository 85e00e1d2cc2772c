/* What the two halves of scalar replacement share: scalars.c and scalar_merges.c. */
#pragma once

#include "compiler/analysis/webs.h"
#include "compiler/ir/variables.h"

typedef struct replaced {
    uint32_t variables; /* the first; they are in the order of a deopt_object's slots */
    uint32_t identity;
} replaced;

typedef struct replacer {
    ir_builder at;
    web_choice webs;
    replaced *members;         /* by node id */
    uint32_t *passed;          /* by variable: the first of those that stand for it */
    const ir_block *block;     /* the one being rewritten, before any splitting */
    const ir_node *checkpoint; /* the latest */
} replacer;

static inline const object_web *web_of(const replacer *self, const ir_node *node) {
    const object_web *web = node->id < self->webs.node_count ? self->webs.web_of[node->id] : NULL;
    return web && web->is_chosen ? web : NULL;
}

static inline uint32_t value_count(const object_web *web) {
    return web->length ? web->length : web->fields.count;
}

static inline uint32_t slot_count(const object_web *web) {
    return OBJECT_VALUES + value_count(web);
}

static inline heap_class kind_of_value(const object_model *model, const object_web *web,
                                       uint32_t value) {
    return web->length ? element_kind(model, web->classes.items[0])
                       : field_at(model, web->fields.items[value])->kind;
}

static inline ir_node *get_slot(replacer *self, const ir_node *member, uint32_t slot) {
    return emit_get(&self->at, self->members[member->id].variables + slot);
}

static inline void set_slot(replacer *self, const ir_node *member, uint32_t slot, ir_node *value) {
    emit_set(&self->at, self->members[member->id].variables + slot, value);
}

static inline ir_node *own_identity(const replacer *self, const ir_node *member) {
    return ir_constant(self->at.function, TYPE_REF, self->members[member->id].identity);
}

static inline ir_node *zero_value(const replacer *self, const object_web *web, uint32_t value) {
    ir_function *function = self->at.function;
    return ir_constant(function, type_of_kind(kind_of_value(function->objects, web, value)), 0);
}

/* For what an object holds, which now escapes in its place. */
void repeat_checkpoint(replacer *self);

void pass_object(replacer *self, const ir_node *assignment);
void receive_object(replacer *self, const ir_node *member);
void supply_object_phis(replacer *self, const ir_block *to, uint32_t edge);
