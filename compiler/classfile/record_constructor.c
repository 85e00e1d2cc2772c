/* Decides whether a record's canonical constructor can be run a second time.
 *
 * A record that is rebuilt was built once without an exception, so only the blocks that can reach a
 * return matter. If they compute from nothing that can change, the second run follows the first. */
#include "compiler/classfile/call_site.h"

#include "compiler/classfile/descriptor.h"
#include "compiler/classfile/verifier.h"
#include "compiler/support/graph.h"
#include "compiler/support/text.h"

#include <string.h>

#define NO_COMPONENT UINT32_MAX

typedef struct constructor {
    const class_file *record;
    const verified_method *code;
    id_vector locals;         /* each component's parameter */
    uint32_t parameter_words; /* `this` included */
    bool *is_assigned;        /* for each component: on every path to a return */
} constructor;

static const char *const number_classes[] = {
    "java/lang/Math",      "java/lang/StrictMath", "java/lang/Boolean", "java/lang/Byte",
    "java/lang/Character", "java/lang/Short",      "java/lang/Integer", "java/lang/Long",
    "java/lang/Float",     "java/lang/Double",
};

/* Java lets these of Math's give one result on the device and another in the JVM. */
static const char *const inexact_functions[] = {
    "acos", "asin",  "atan",  "atan2", "cbrt",   "cos", "cosh", "exp", "expm1", "hypot",
    "log",  "log10", "log1p", "pow",   "random", "sin", "sinh", "tan", "tanh",
};

static const char *const string_tests[] = {"charAt",  "endsWith", "equals",    "isBlank",
                                           "isEmpty", "length",   "startsWith"};

static const char *const object_tests[] = {
    "checkFromIndexSize", "checkFromToIndex", "checkIndex", "isNull", "nonNull", "requireNonNull"};

static bool is_listed(const char *name, const char *const *list, size_t count) {
    while (count > 0 && strcmp(name, list[count - 1]) != 0) {
        count--;
    }
    return count > 0;
}

#define IS_LISTED(name, list) is_listed(name, list, COUNT_OF(list))

static bool belongs_to(const class_constant *member, const char *class_name) {
    return strcmp(member->class_name, class_name) == 0;
}

static bool is_pure_call(const class_constant *method) {
    if (belongs_to(method, "java/lang/Record")) {
        return strcmp(method->name, "<init>") == 0;
    }
    if (belongs_to(method, "java/lang/String")) {
        return IS_LISTED(method->name, string_tests);
    }
    if (belongs_to(method, "java/util/Objects")) {
        return IS_LISTED(method->name, object_tests);
    }
    bool takes_and_gives_numbers = !strpbrk(method->descriptor, "L[V");
    return IS_LISTED(method->class_name, number_classes) && takes_and_gives_numbers &&
           !IS_LISTED(method->name, inexact_functions);
}

/* Such as the flag that an assert statement tests. */
static bool is_own_constant(const class_file *record, const class_constant *name) {
    const class_field *field = class_file_field(record, name->name, name->descriptor);
    return belongs_to(name, record->name) && field && field->flags & ACC_FINAL;
}

static bool is_null_check(const bytecode *call, const char *descriptor) {
    return call->opcode == BC_INVOKESTATIC && belongs_to(call->constant, "java/util/Objects") &&
           strcmp(call->constant->name, "requireNonNull") == 0 &&
           strcmp(call->constant->descriptor, descriptor) == 0;
}

/* The load that pushed the top of the stack as `user` finds it, looking through casts and null
 * checks; or NULL if that is no load, or is not in the block that starts at `first`. */
static const bytecode *find_load(const bytecode *first, const bytecode *user) {
    while (user > first) {
        user--;
        if (is_null_check(user, "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;") &&
            user > first && user[-1].opcode == BC_LDC) {
            user--;
        } else if (user->opcode != BC_CHECKCAST &&
                   !is_null_check(user, "(Ljava/lang/Object;)Ljava/lang/Object;")) {
            return bytecode_info(user->opcode)->format == FORMAT_LOAD ? user : NULL;
        }
    }
    return NULL;
}

/* The component that the putfield sets, in `this`, to its own parameter. */
static uint32_t assigned_component(const constructor *self, const bytecode *first,
                                   const bytecode *store) {
    const bytecode *value = find_load(first, store);
    const bytecode *object = value ? find_load(first, value) : NULL;
    if (!object || object->local != 0 || !belongs_to(store->constant, self->record->name)) {
        return NO_COMPONENT;
    }
    uint32_t position = id_vector_find(&self->locals, value->local);
    if (position == self->locals.count) {
        return NO_COMPONENT;
    }
    const class_field *component = &self->record->components[position];
    bool matches = strcmp(component->name, store->constant->name) == 0 &&
                   strcmp(component->descriptor, store->constant->descriptor) == 0;
    return matches ? position : NO_COMPONENT;
}

static bool spares_parameters(const constructor *self, const bytecode *first,
                              const bytecode *store) {
    const bytecode *value = store->opcode == BC_IINC ? NULL : find_load(first, store);
    return store->local >= self->parameter_words || (value && value->local == store->local);
}

static bool is_repeatable(const constructor *self, const bytecode *first,
                          const bytecode *instruction) {
    bytecode_opcode opcode = instruction->opcode;
    switch (bytecode_info(opcode)->format) {
    case FORMAT_STORE:
    case FORMAT_INCREMENT:
        return spares_parameters(self, first, instruction);
    case FORMAT_NEAR_CONSTANT:
        return instruction->constant->tag != CONSTANT_DYNAMIC;
    case FORMAT_FIELD:
        return opcode == BC_GETSTATIC && is_own_constant(self->record, instruction->constant);
    case FORMAT_VIRTUAL_CALL:
    case FORMAT_DIRECT_CALL:
        return is_pure_call(instruction->constant);
    case FORMAT_CLASS:
        return opcode == BC_CHECKCAST || opcode == BC_INSTANCEOF;
    case FORMAT_NONE:
        return !(opcode >= BC_IALOAD && opcode <= BC_SALOAD) &&
               !(opcode >= BC_IASTORE && opcode <= BC_SASTORE) && opcode != BC_MONITORENTER &&
               opcode != BC_MONITOREXIT;
    case FORMAT_LOAD:
    case FORMAT_OFFSET:
    case FORMAT_PAIRS:
        return true;
    default:
        return false;
    }
}

static bool check_block(constructor *self, const bytecode_block *block, bool is_on_every_path) {
    const bytecode *first = &self->code->instructions.items[block->first];
    for (const bytecode *instruction = first; instruction < first + block->count; instruction++) {
        if (instruction->opcode == BC_PUTFIELD) {
            uint32_t component = assigned_component(self, first, instruction);
            if (component == NO_COMPONENT) {
                return false;
            }
            self->is_assigned[component] |= is_on_every_path;
        } else if (!is_repeatable(self, first, instruction)) {
            return false;
        }
    }
    return true;
}

/* Its root stands for all returns, so it covers just the blocks that can reach one. */
static dominator_tree find_post_dominators(arena *memory, const verified_method *code) {
    uint32_t exit = code->blocks.count;
    graph reversed = graph_make(memory, exit + 1);
    for (uint32_t id = 0; id < exit; id++) {
        const bytecode_block *block = &code->blocks.items[id];
        if (code->instructions.items[block->first + block->count - 1].opcode == BC_RETURN) {
            graph_connect(&reversed, exit, id);
        }
        for_each_value (successor, &block->successors) {
            graph_connect(&reversed, successor, id);
        }
    }
    return graph_dominators(&reversed, exit);
}

static bool check_blocks(arena *memory, constructor *self) {
    dominator_tree tree = find_post_dominators(memory, self->code);
    if (tree.rank[0] == NO_VERTEX) {
        return false;
    }
    for (uint32_t id = 0; id < self->code->blocks.count; id++) {
        if (tree.rank[id] != NO_VERTEX &&
            !check_block(self, &self->code->blocks.items[id], tree_dominates(&tree, id, 0))) {
            return false;
        }
    }
    return !memchr(self->is_assigned, false, self->record->component_count);
}

static const class_method *find_canonical_constructor(arena *memory, const class_file *record) {
    text descriptor = {.memory = memory};
    text_append(&descriptor, "(");
    for (uint32_t i = 0; i < record->component_count; i++) {
        text_append(&descriptor, "%s", record->components[i].descriptor);
    }
    text_append(&descriptor, ")V");
    return class_file_method(record, "<init>", text_string(&descriptor));
}

bool record_is_rebuildable(arena *memory, const class_file *record) {
    if (!record->is_record || record->component_count > MAX_PARAMETER_WORDS) {
        return false;
    }
    const class_method *method = find_canonical_constructor(memory, record);
    if (!method || !method->code || method->flags & ACC_STATIC || method->handler_count > 0) {
        return false;
    }
    compile_error error;
    constructor self = {.record = record,
                        .code = verify_method(memory, record, method, &error),
                        .parameter_words = 1,
                        .is_assigned = arena_array(memory, bool, record->component_count)};
    for (uint32_t i = 0; i < record->component_count; i++) {
        vector_push(memory, &self.locals, self.parameter_words);
        self.parameter_words += descriptor_words(*record->components[i].descriptor);
    }
    return self.code && check_blocks(memory, &self);
}
