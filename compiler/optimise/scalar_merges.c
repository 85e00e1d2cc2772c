/* Where objects that are scalars meet each other, null and objects in memory: at phis, and in the
 * variables that carry them to and from subroutines. */
#include "compiler/optimise/scalars.h"

static id_vector classes_with_field(const object_model *model, uint32_t field) {
    id_vector found = {0};
    for (uint32_t number = HEAP_FIRST_OWN_CLASS; number < model->classes.count; number++) {
        if (class_at(model, number)->is_instantiated && class_has_field(model, number, field)) {
            vector_push(model->memory, &found, number);
        }
    }
    return found;
}

/* The slots of an object in memory, which may be null or lack some of the fields. */
static void read_real(replacer *self, const object_web *web, ir_node *object, ir_node **slots) {
    ir_builder *at = &self->at;
    const object_model *model = at->function->objects;
    slots[OBJECT_IDENTITY] = object;
    slots[OBJECT_CLASS] = emit(at, IR_CLASS_OF, TYPE_I32, object, NULL, NULL);
    for (uint32_t i = 0; i < web->fields.count; i++) {
        if (slots[OBJECT_VALUES + i]) {
            continue;
        }
        uint32_t owner = field_at(model, web->fields.items[i])->owner;
        ir_node *has_them =
            emit_class_test(at, object, classes_with_field(model, web->fields.items[i]));
        ir_block *join = ir_block_make(at->function);
        ir_jump(at->function, begin_if(at, has_them), join);
        for (uint32_t j = i; j < web->fields.count; j++) {
            if (field_at(model, web->fields.items[j])->owner == owner) {
                ir_location field = field_location(at->function, object, web->fields.items[j]);
                ir_node *phi = ir_add_phi(at->function, join, type_of_kind(field.kind));
                ir_add_input(at->function, phi, zero_value(self, web, j));
                ir_add_input(at->function, phi, emit_access(at, IR_LOAD, field, NULL, NULL));
                slots[OBJECT_VALUES + j] = phi;
            }
        }
        ir_jump(at->function, at->block, join);
        at->block = join;
    }
}

static ir_node **read_slots(replacer *self, const object_web *web, ir_node *object) {
    ir_node **slots = arena_array(self->at.function->memory, ir_node *, slot_count(web));
    if (!web_of(self, object)) {
        read_real(self, web, object, slots);
        return slots;
    }
    for (uint32_t slot = 0; slot < slot_count(web); slot++) {
        slots[slot] = get_slot(self, object, slot);
    }
    return slots;
}

/* To or from a subroutine. If nothing gets the variable, there is nothing to do. */
void pass_object(replacer *self, const ir_node *assignment) {
    const ir_node *getter = self->webs.getter[assignment->immediate];
    if (!getter) {
        return;
    }
    ir_node **slots = read_slots(self, web_of(self, getter), input(assignment, 0));
    for (uint32_t slot = 0; slot < slot_count(web_of(self, getter)); slot++) {
        if (slots[slot]->type == TYPE_REF) {
            repeat_checkpoint(self);
        }
        emit_set(&self->at, self->passed[assignment->immediate] + slot, slots[slot]);
    }
}

void receive_object(replacer *self, const ir_node *member) {
    for (uint32_t slot = 0; slot < slot_count(web_of(self, member)); slot++) {
        set_slot(self, member, slot, emit_get(&self->at, self->passed[member->immediate] + slot));
    }
}

/* What one phi is about to hold. */
typedef struct arrival {
    const ir_node *phi;
    ir_node **slots;
    ir_node *identity; /* before any renaming */
} arrival;

typedef VECTOR(arrival) arrivals;

static ir_node *is_from_loop(replacer *self, const object_web *web, const ir_loop *loop,
                             ir_node *identity) {
    ir_builder *at = &self->at;
    uint32_t first = 0;
    uint32_t count = 0;
    for_each_value (member, &web->members) {
        if (loop_contains(loop, member->block) && count++ == 0) {
            first = self->members[member->id].identity;
        }
    }
    ir_node *bits = emit(at, IR_ADDRESS, TYPE_I32, identity, NULL, NULL);
    return emit_with(at, IR_ULT, emit_with(at, IR_SUB, bits, first), count);
}

/* An object that the loop has made takes the identity of the first phi that holds it. */
static void rename_for_next_iteration(replacer *self, const ir_loop *loop, const arrivals *all) {
    ir_builder *at = &self->at;
    for_each (one, all) {
        const object_web *web = web_of(self, one->phi);
        ir_node *renamed = own_identity(self, one->phi);
        for (const arrival *earlier = one; earlier-- > all->items;) {
            if (web_of(self, earlier->phi) == web) {
                renamed = emit_select(at, emit_binary(at, IR_EQ, one->identity, earlier->identity),
                                      own_identity(self, earlier->phi), renamed);
            }
        }
        one->slots[OBJECT_IDENTITY] =
            emit_select(at, is_from_loop(self, web, loop, one->identity), renamed, one->identity);
    }
}

/* Phis act at once, so all are read before any is set. */
void supply_object_phis(replacer *self, const ir_block *to, uint32_t edge) {
    arena *memory = self->at.function->memory;
    arrivals all = {0};
    for_each_value (phi, &to->phis) {
        const object_web *web = web_of(self, phi);
        if (!web) {
            continue;
        }
        ir_node **slots = read_slots(self, web, input(phi, edge));
        vector_push(memory, &all, (arrival){phi, slots, slots[OBJECT_IDENTITY]});
    }
    if (is_loop_header(to) && edge == FROM_LATCH) {
        rename_for_next_iteration(self, to->loop, &all);
    }
    for_each (one, &all) {
        for (uint32_t slot = 0; slot < slot_count(web_of(self, one->phi)); slot++) {
            set_slot(self, one->phi, slot, one->slots[slot]);
        }
    }
}
