/* The type rule of each instruction (JVMS 4.10.2.2). Most are a descriptor in the opcode table, and
 * are applied just as a call's is. */
#include "compiler/classfile/type_frame.h"

#include "compiler/classfile/descriptor.h"

#include <string.h>

typedef struct checker {
    verification *shared;
    const class_method *method;
    type_frame *frame;
    bytecode *instruction;
} checker;

static const word_type int_type = {.element = 'I'};
static const word_type object_type = {.element = 'L'};

static word_type described(verification *shared, const char *descriptor) {
    word_type type = type_of_descriptor(descriptor);
    type.classes = set_of_descriptor(&shared->sets, descriptor);
    return type;
}

static word_type named(verification *shared, const char *class_name) {
    word_type type = type_of_class(class_name);
    type.classes = set_of_class(&shared->sets, class_name);
    return type;
}

static bool expect(checker *self, word_type found, word_type wanted) {
    return type_is_assignable(found, wanted) ||
           reject(self->shared, "expected %s, found %s", name_of_type(wanted).text,
                  name_of_type(found).text);
}

static bool has_room(checker *self, uint32_t words) {
    return self->frame->depth + words <= self->method->max_stack ||
           reject(self->shared, "the stack exceeds max_stack, %u", self->method->max_stack);
}

static bool push(checker *self, word_type type) {
    type_frame *frame = self->frame;
    if (!has_room(self, type_words(type))) {
        return false;
    }
    frame->stack[frame->depth++] = type;
    if (type_words(type) == 2) {
        frame->stack[frame->depth++] = (word_type){.element = ELEMENT_SECOND_HALF};
    }
    return true;
}

/* The type of the value that has `above` words on top of it; unusable if there is none. */
static word_type peek(const checker *self, uint32_t above) {
    const type_frame *frame = self->frame;
    if (above >= frame->depth) {
        return (word_type){.element = ELEMENT_UNUSABLE};
    }
    const word_type *word = &frame->stack[frame->depth - above - 1];
    return word->element == ELEMENT_SECOND_HALF ? word[-1] : *word;
}

/* Of the value that has `above` words on top of it. */
static bool demand(checker *self, uint32_t above, const char *wanted) {
    enum {
        STEPS_PER_DEMAND = sizeof(type_demand) / sizeof(word_type)
    };
    name_vector names = self->shared->sets.all.items[peek(self, above).classes];
    for_each_value (found, &names) {
        if (found != wanted) {
            type_demand added = {self->frame->depth - above - 1, found, wanted,
                                 self->instruction->demands};
            self->instruction->demands = arena_copy(self->shared->memory, &added, sizeof added);
        }
    }
    return spend_steps(self->shared, (uint64_t)STEPS_PER_DEMAND * names.count);
}

static bool demand_class(checker *self, class_set_id wanted) {
    const char *name = wanted ? self->shared->sets.all.items[wanted].items[0] : NULL;
    return !name || strcmp(name, "java/lang/Object") == 0 || demand(self, 0, name);
}

/* These instructions need only its identity. */
static bool accepts_uninitialised(bytecode_opcode opcode) {
    return opcode == BC_ASTORE || opcode == BC_MONITORENTER || opcode == BC_MONITOREXIT ||
           bytecode_info(opcode)->flow == FLOW_BRANCH;
}

static bool pop(checker *self, word_type wanted) {
    if (self->frame->depth == 0) {
        return reject(self->shared, "expected %s, found an empty stack", name_of_type(wanted).text);
    }
    word_type found = peek(self, 0);
    if (found.element == ELEMENT_UNINITIALISED &&
        accepts_uninitialised(self->instruction->opcode)) {
        found = object_type;
    }
    if (!expect(self, found, wanted) || !demand_class(self, wanted.classes)) {
        return false;
    }
    self->frame->depth -= type_words(wanted);
    return true;
}

/* `receiver` is the name of its class, or NULL if there is none. */
static bool apply_descriptor(checker *self, const char *descriptor, const char *receiver) {
    word_type parameters[MAX_PARAMETER_WORDS + 1];
    uint32_t count = 0;
    if (receiver) {
        parameters[count++] = named(self->shared, receiver);
    }
    const char *type = descriptor + 1;
    for (; *type != ')'; type = descriptor_next(type)) {
        parameters[count++] = described(self->shared, type);
    }
    if (!spend_steps(self->shared, (uint64_t)(type - descriptor))) {
        return false;
    }
    while (count > 0) {
        if (!pop(self, parameters[--count])) {
            return false;
        }
    }
    return type[1] == 'V' || push(self, described(self->shared, type + 1));
}

/* Checks that the top `words` of the stack are there, and are whole values. */
static bool can_cut(checker *self, uint32_t words) {
    const type_frame *frame = self->frame;
    if (words > frame->depth) {
        return reject(self->shared, "stack underflow");
    }
    return frame->stack[frame->depth - words].element != ELEMENT_SECOND_HALF ||
           reject(self->shared, "splits a long or double");
}

static bool discard(checker *self, uint32_t words) {
    if (!can_cut(self, words)) {
        return false;
    }
    self->frame->depth -= words;
    return true;
}

/* Copies the top `words` to below the `skipped` words that lie under them. */
static bool duplicate(checker *self, uint32_t words, uint32_t skipped) {
    if (!can_cut(self, words) || !can_cut(self, words + skipped) || !has_room(self, words)) {
        return false;
    }
    word_type *top = self->frame->stack + self->frame->depth;
    word_type *gap = top - words - skipped;
    memmove(gap + words, gap, (words + skipped) * sizeof *gap);
    memcpy(gap, top, words * sizeof *gap);
    self->frame->depth += words;
    return true;
}

static bool swap(checker *self) {
    if (!can_cut(self, 1) || !can_cut(self, 2)) {
        return false;
    }
    word_type *pair = self->frame->stack + self->frame->depth - 2;
    word_type lower = pair[0];
    pair[0] = pair[1];
    pair[1] = lower;
    return true;
}

static void write_local(type_frame *frame, uint32_t local, word_type type) {
    if (local > 0 && type_words(frame->locals[local - 1]) == 2) {
        frame->locals[local - 1] = (word_type){.element = ELEMENT_UNUSABLE};
    }
    frame->locals[local] = type;
    if (type_words(type) == 2) {
        frame->locals[local + 1] = (word_type){.element = ELEMENT_SECOND_HALF};
    }
}

static bool load(checker *self, const bytecode *instruction) {
    word_type found = self->frame->locals[instruction->local];
    word_type checked = found.element == ELEMENT_UNINITIALISED ? object_type : found;
    return expect(self, checked, type_of_descriptor(moved_type(instruction->opcode))) &&
           push(self, found);
}

static bool store(checker *self, const bytecode *instruction) {
    word_type found = peek(self, 0);
    if (!pop(self, type_of_descriptor(moved_type(instruction->opcode)))) {
        return false;
    }
    write_local(self->frame, instruction->local, found);
    return true;
}

static bool leave_method(checker *self, bytecode_opcode opcode) {
    const char *descriptor = self->method->descriptor;
    const char *type = descriptor + 1;
    while (*type != ')') {
        type = descriptor_next(type);
    }
    word_type declared = described(self->shared, type + 1);
    word_type returned = type_of_descriptor(opcode == BC_RETURN ? "V" : moved_type(opcode));
    if (!type_is_assignable(declared, returned)) {
        return reject(self->shared, "the method returns %s", name_of_type(declared).text);
    }
    return spend_steps(self->shared, (uint64_t)(type - descriptor)) &&
           (opcode == BC_RETURN || pop(self, declared));
}

static word_type type_of_constant(verification *shared, const class_constant *constant) {
    switch (constant->tag) {
    case CONSTANT_INTEGER:
        return int_type;
    case CONSTANT_LONG:
        return (word_type){.element = 'J'};
    case CONSTANT_FLOAT:
        return (word_type){.element = 'F'};
    case CONSTANT_DOUBLE:
        return (word_type){.element = 'D'};
    case CONSTANT_DYNAMIC:
        return described(shared, constant->descriptor);
    case CONSTANT_STRING:
        return named(shared, "java/lang/String");
    case CONSTANT_CLASS:
        return named(shared, "java/lang/Class");
    default:
        return object_type; /* of no class, since only the JVM can load it */
    }
}

static bool access_field(checker *self, const bytecode *instruction) {
    bytecode_opcode opcode = instruction->opcode;
    word_type value = described(self->shared, instruction->constant->descriptor);
    bool writes = opcode == BC_PUTFIELD || opcode == BC_PUTSTATIC;
    bool has_object = opcode == BC_PUTFIELD || opcode == BC_GETFIELD;
    return (!writes || pop(self, value)) &&
           (!has_object || pop(self, named(self->shared, instruction->constant->class_name))) &&
           (writes || push(self, value));
}

static bool allocate_array(checker *self, word_type array, uint32_t lengths) {
    for (uint32_t i = 0; i < lengths; i++) {
        if (!pop(self, int_type)) {
            return false;
        }
    }
    return push(self, array);
}

static bool allocate_vector(checker *self, const char *element, bool is_class) {
    const char *name = arena_format(self->shared->memory, is_class ? "[L%s;" : "[%s", element);
    return spend_steps(self->shared, strlen(name)) &&
           allocate_array(self, named(self->shared, name), 1);
}

static void replace_type(word_type *words, uint32_t count, word_type old, word_type new) {
    for (uint32_t i = 0; i < count; i++) {
        words[i] = types_equal(words[i], old) ? new : words[i];
    }
}

/* A constructor's own receiver has been allocated, so it is an object like any other. */
static bool call_constructor(checker *self, const class_constant *constructor) {
    if (!apply_descriptor(self, constructor->descriptor, NULL)) {
        return false;
    }
    word_type receiver = peek(self, 0);
    word_type made = named(self->shared, constructor->class_name);
    if (receiver.element != ELEMENT_UNINITIALISED) {
        return pop(self, made);
    }
    const bytecode *maker = &self->shared->result->instructions.items[receiver.made_at];
    if (strcmp(maker->constant->class_name, constructor->class_name) != 0) {
        return reject(self->shared, "constructs a new %.50s as a %.50s",
                      maker->constant->class_name, constructor->class_name);
    }
    type_frame *frame = self->frame;
    frame->depth--;
    replace_type(frame->locals, self->method->max_locals, receiver, made);
    replace_type(frame->stack, frame->depth, receiver, made);
    return spend_steps(self->shared, self->method->max_locals + frame->depth);
}

static bool call_on_object(checker *self, const class_constant *callee) {
    if (strcmp(callee->name, "<init>") != 0) {
        return apply_descriptor(self, callee->descriptor, callee->class_name);
    }
    size_t length = strlen(callee->descriptor);
    return strcmp(callee->descriptor + length - 2, ")V") == 0
               ? call_constructor(self, callee)
               : reject(self->shared, "a constructor cannot have a result");
}

static bool measure_array(checker *self) {
    word_type array = peek(self, 0);
    if (array.dimensions == 0 && array.element != ELEMENT_NULL) {
        return reject(self->shared, "expected an array, found %s", name_of_type(array).text);
    }
    return pop(self, array) && push(self, int_type);
}

/* An element of null is null: the load throws, so any type would do, and null fits every use. */
static bool load_reference_element(checker *self) {
    word_type type = peek(self, 1);
    if ((type.dimensions > 0 && !demand(self, 1, NULL)) ||
        !apply_descriptor(self, bytecode_info(BC_AALOAD)->effect, NULL)) {
        return false;
    }
    if (type.element != ELEMENT_NULL) {
        type.dimensions--;
        type.classes = set_of_elements(&self->shared->sets, type.classes);
    }
    self->frame->stack[self->frame->depth - 1] = type;
    return true;
}

/* Bytes and booleans share their opcodes. The instruction's last visit has the final say. */
static bool access_byte_element(checker *self, bytecode *instruction) {
    bool loads = instruction->opcode == BC_BALOAD;
    if (peek(self, loads ? 1 : 2).element == 'Z') {
        instruction->array = HEAP_BOOLEAN_ARRAY;
        return apply_descriptor(self, loads ? "([ZI)Z" : "([ZIZ)V", NULL);
    }
    return apply_descriptor(self, bytecode_info(instruction->opcode)->effect, NULL);
}

static bool apply_from_table(checker *self, const bytecode *instruction) {
    const opcode_info *info = bytecode_info(instruction->opcode);
    if (info->flow == FLOW_RETURN) {
        return leave_method(self, instruction->opcode);
    }
    switch (info->format) {
    case FORMAT_LOAD:
        return load(self, instruction);
    case FORMAT_STORE:
        return store(self, instruction);
    case FORMAT_INCREMENT:
        return expect(self, self->frame->locals[instruction->local], int_type);
    case FORMAT_FIELD:
        return access_field(self, instruction);
    default:
        return apply_descriptor(self, info->effect, NULL);
    }
}

bool apply_instruction(verification *shared, type_frame *frame, bytecode *instruction) {
    checker *self = &(checker){shared, shared->result->method, frame, instruction};
    instruction->demands = NULL; /* its last visit has the widest types */
    const class_constant *constant = instruction->constant;
    bytecode_opcode opcode = instruction->opcode;
    switch (opcode) {
    case BC_ACONST_NULL:
        return push(self, (word_type){.element = ELEMENT_NULL});
    case BC_LDC:
        return push(self, type_of_constant(shared, constant));
    case BC_AALOAD:
        return load_reference_element(self);
    case BC_BALOAD:
    case BC_BASTORE:
        return access_byte_element(self, instruction);
    case BC_POP:
    case BC_POP2:
        return discard(self, 1 + opcode - BC_POP);
    case BC_DUP:
    case BC_DUP_X1:
    case BC_DUP_X2:
        return duplicate(self, 1, opcode - BC_DUP);
    case BC_DUP2:
    case BC_DUP2_X1:
    case BC_DUP2_X2:
        return duplicate(self, 2, opcode - BC_DUP2);
    case BC_SWAP:
        return swap(self);
    case BC_INVOKEVIRTUAL:
    case BC_INVOKESPECIAL:
    case BC_INVOKEINTERFACE:
        return call_on_object(self, constant);
    case BC_INVOKESTATIC:
    case BC_INVOKEDYNAMIC:
        return apply_descriptor(self, constant->descriptor, NULL);
    case BC_NEW:
        return push(self, (word_type){ELEMENT_UNINITIALISED,
                                      .made_at = instruction - shared->result->instructions.items});
    case BC_NEWARRAY:
        return allocate_vector(self, (char[]){heap_element_letter(instruction->array), 0}, false);
    case BC_ANEWARRAY:
        return allocate_vector(self, constant->class_name, *constant->class_name != '[');
    case BC_MULTIANEWARRAY:
        return allocate_array(self, named(shared, constant->class_name), instruction->dimensions);
    case BC_ARRAYLENGTH:
        return measure_array(self);
    case BC_CHECKCAST:
        return pop(self, object_type) && push(self, named(shared, constant->class_name));
    default:
        return apply_from_table(self, instruction);
    }
}

static bool add_parameter(verification *shared, type_frame *frame, uint32_t *local,
                          word_type type) {
    uint32_t max_locals = shared->result->method->max_locals;
    if (*local + type_words(type) > max_locals) {
        return reject(shared, "the parameters exceed max_locals, %u", max_locals);
    }
    write_local(frame, *local, type);
    *local += type_words(type);
    return true;
}

bool enter_method(verification *shared, type_frame *frame) {
    const class_method *method = shared->result->method;
    uint32_t local = 0;
    if (!(method->flags & ACC_STATIC) &&
        !add_parameter(shared, frame, &local, named(shared, shared->result->owner->name))) {
        return false;
    }
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        if (!add_parameter(shared, frame, &local, described(shared, type))) {
            return false;
        }
    }
    return true;
}
