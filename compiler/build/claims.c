/* Safety of types, at no cost to code that has it.
 *
 * The invariant is that wherever a reference has a type, in a frame, a field or an array, it is
 * null or its class may be a subtype of that. The verifier lists the places where bytecode takes
 * one type for another. Each is a **claim** about the classes that have instances, which the
 * builder grants, and reviews once the attempt is over and they are all known. If a claim is false,
 * the next attempt tests the object there, and deoptimizes unless it fits.
 *
 * So nothing here trusts the class files to agree with each other, or the JVM to have verified
 * them, and no class is loaded only to be verified. javac's code gets a test only if a class file
 * is missing, or it has a subclass of one of the library's concrete classes. */
#include "compiler/build/scope.h"

static bool is_any_object(const java_class *type) {
    return strcmp(type->name, "java/lang/Object") == 0;
}

static bool fits(java_world *world, java_class *actual, const type_claim *claim) {
    return claim->kind == CLAIM_HAS_FIELDS
               ? inherits_fields(world->model, actual->number, claim->wanted->number)
               : may_be(world, actual, claim->wanted);
}

static bool holds_for_instances(java_world *world, java_class *type, const type_claim *claim) {
    for_each_value (actual, &world->instantiated) {
        if (!fits(world, actual, claim) && may_be(world, actual, type)) {
            return false;
        }
    }
    return true;
}

/* Class files can make an A a B and a B a C, and yet no A a C, so covariance needs a proof too. */
static bool holds(java_world *world, const type_claim *claim) {
    if (claim->kind != CLAIM_HOLDS) {
        return holds_for_instances(world, claim->found, claim);
    }
    for_each_value (array, &world->instantiated) {
        if (array != claim->found && may_be(world, array, claim->found) &&
            !holds_for_instances(world, array->element, claim)) {
            return false;
        }
    }
    return true;
}

void review_claims(java_world *world) {
    for_each_value (claim, &world->claims) {
        if (!claim->is_false && !holds(world, claim)) {
            claim->is_false = true;
            world->is_stale = true;
        }
    }
}

static bool is_granted(java_world *world, type_claim claim) {
    uintptr_t key[] = {claim.kind, (uintptr_t)claim.found, (uintptr_t)claim.wanted};
    type_claim **known = (type_claim **)table_entry(&world->claims_by_types, key);
    if (!*known) {
        *known = arena_copy(world->memory, &claim, sizeof claim);
        vector_push(world->memory, &world->claims, *known);
    }
    return !(*known)->is_false;
}

static const char MISFIT[] = "an object is not of the type that its bytecode needs";

static void test_object(scope *self, ir_node *object, const type_claim *claim) {
    java_world *world = self->shared->world;
    ir_builder *at = &self->shared->at;
    id_vector numbers = {0};
    class_vector candidates = instances_of(world, claim->wanted);
    for_each_value (candidate, &candidates) {
        if (fits(world, candidate, claim)) {
            vector_push(world->memory, &numbers, candidate->number);
        }
    }
    ir_node *matches = emit_class_test(at, object, numbers);
    guard(self, emit_binary(at, IR_OR, matches, emit_with(at, IR_EQ, object, 0)), DEOPT_UNSUPPORTED,
          MISFIT);
}

bool require_type(scope *self, ir_node *object, claim_kind kind, java_class *found,
                  java_class *wanted) {
    java_world *world = self->shared->world;
    type_claim claim = {kind, found, wanted, false};
    if (is_constant(object) || (kind == CLAIM_IS && (found == wanted || is_any_object(wanted)))) {
        return true;
    }
    java_class *exact = exact_class(self->shared, object);
    if (exact && !fits(world, exact, &claim)) {
        deoptimize(self, DEOPT_UNSUPPORTED, MISFIT);
        return false;
    }
    if (!exact && !is_granted(world, claim)) {
        test_object(self, object, &claim);
    }
    return true;
}

bool meet_demands(scope *self) {
    java_world *world = self->shared->world;
    const bytecode *instruction = current_instruction(self);
    for (const type_demand *demand = instruction->demands; demand; demand = demand->next) {
        if (demand->wanted &&
            !require_type(self, self->words[self->local_count + demand->word], CLAIM_IS,
                          class_named(world, demand->found), class_named(world, demand->wanted))) {
            return false;
        }
    }
    return true;
}

static void require_element_of(scope *self, ir_node *element, java_class *array) {
    if (array && array->element && !is_any_object(array->element)) {
        require_type(self, element, CLAIM_HOLDS, array, array->element);
    }
}

void require_element(scope *self, const ir_node *array, ir_node *element) {
    const bytecode *load = current_instruction(self);
    for (const type_demand *demand = load->demands; demand; demand = demand->next) {
        require_element_of(self, element, class_named(self->shared->world, demand->found));
    }
    require_element_of(self, element, declared_type(self->shared, array));
}

static class_bits misfits_of(java_world *world, java_class *type) {
    if (!type || is_any_object(type)) {
        return (class_bits){0};
    }
    uint32_t size = world->numbered.count / 8 + 1;
    uint8_t *bytes = arena_array(world->memory, uint8_t, size);
    for_each_value (actual, &world->instantiated) {
        bytes[actual->number / 8] |= !may_be(world, actual, type) << actual->number % 8;
    }
    return (class_bits){size, bytes};
}

void find_misfits(java_world *world) {
    if (world->is_stale) {
        return;
    }
    for_each_value (field, &world->fields) {
        const char *descriptor = field_at(world->model, field->number)->name.descriptor;
        java_class *type = field->is_loaded ? class_of_type(world, descriptor) : NULL;
        field_at(world->model, field->number)->misfits = misfits_of(world, type);
    }
    for_each_value (array, &world->instantiated) {
        class_bits misfits = misfits_of(world, world->loads_elements ? array->element : NULL);
        class_at(world->model, array->number)->misfits = misfits;
    }
}
