/* Turns a method's bytes into instructions of one regular form, as the opcode table directs, and
 * checks each one's operands against the constant pool, max_locals and the code's length. */
#include "compiler/classfile/byte_reader.h"
#include "compiler/classfile/descriptor.h"
#include "compiler/classfile/verification.h"

#include <inttypes.h>
#include <string.h>

#define TAG(name) (1U << CONSTANT_##name)

enum {
    ONE_WORD_TAGS = TAG(INTEGER) | TAG(FLOAT) | TAG(CLASS) | TAG(STRING) | TAG(METHOD_HANDLE) |
                    TAG(METHOD_TYPE) | TAG(DYNAMIC),
    TWO_WORD_TAGS = TAG(LONG) | TAG(DOUBLE) | TAG(DYNAMIC)
};

typedef struct decoder {
    verification *shared;
    byte_reader code;
    bytecode instruction; /* the one being decoded */
} decoder;

static bool set_number(decoder *self, constant_tag tag, uint64_t bits) {
    class_constant *constant = arena_new(self->shared->memory, class_constant);
    *constant = (class_constant){.tag = tag, .bits = bits};
    self->instruction.constant = constant;
    return true;
}

static uint32_t bits_of_float(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t bits_of_double(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool set_local(decoder *self, uint32_t local) {
    bytecode_opcode opcode = self->instruction.opcode;
    uint32_t words = opcode == BC_IINC ? 1 : descriptor_words(*moved_type(opcode));
    uint32_t max_locals = self->shared->result->method->max_locals;
    self->instruction.local = local;
    return local + words <= max_locals ||
           reject(self->shared, "local %u exceeds max_locals, %u", local + words - 1, max_locals);
}

static bool read_local(decoder *self, size_t width) {
    uint32_t local = (uint32_t)read_unsigned(&self->code, width);
    if (self->instruction.opcode == BC_IINC) {
        self->instruction.increment = read_signed(&self->code, width);
    }
    return set_local(self, local);
}

static bool refuse_subroutine(decoder *self) {
    return verification_fail(self->shared, COMPILE_UNSUPPORTED,
                             "subroutines (jsr and ret) are not supported");
}

static bool read_widened(decoder *self) {
    uint8_t opcode = read_u1(&self->code);
    if (opcode == BC_RET) {
        return refuse_subroutine(self);
    }
    bytecode_format format =
        opcode < BYTECODE_OPCODE_COUNT ? bytecode_info(opcode)->format : FORMAT_NONE;
    if (format != FORMAT_LOAD && format != FORMAT_STORE && format != FORMAT_INCREMENT) {
        return reject(self->shared, "opcode %u has no wide form", opcode);
    }
    self->instruction.opcode = opcode;
    return read_local(self, 2);
}

/* `tags` has a bit for each kind of constant that the instruction takes. */
static bool read_constant(decoder *self, size_t width, uint32_t tags) {
    const class_file *owner = self->shared->result->owner;
    uint32_t index = (uint32_t)read_unsigned(&self->code, width);
    if (index >= owner->constant_count || !(tags & 1U << owner->constants[index].tag)) {
        reject(self->shared, "constant %u is missing or of the wrong kind", index);
        return false;
    }
    self->instruction.constant = &owner->constants[index];
    return true;
}

static bool read_loadable(decoder *self, size_t width, unsigned words) {
    if (!read_constant(self, width, words == 2 ? TWO_WORD_TAGS : ONE_WORD_TAGS)) {
        return false;
    }
    const class_constant *constant = self->instruction.constant;
    return constant->tag != CONSTANT_DYNAMIC ||
           descriptor_words(constant->descriptor[0]) == words ||
           reject(self->shared, "the dynamic constant has the wrong size");
}

/* Two calls have two more bytes, which repeat what the descriptor says or are zero. */
static bool read_call(decoder *self, uint32_t tags, size_t unused_bytes) {
    if (!read_constant(self, 2, tags)) {
        return false;
    }
    read_bytes(&self->code, unused_bytes);
    const char *name = self->instruction.constant->name;
    return name[0] != '<' ||
           (self->instruction.opcode == BC_INVOKESPECIAL && strcmp(name, "<init>") == 0) ||
           reject(self->shared, "cannot call %s", name);
}

static bool read_class(decoder *self) {
    if (!read_constant(self, 2, TAG(CLASS))) {
        return false;
    }
    size_t dimensions = strspn(self->instruction.constant->class_name, "[");
    switch (self->instruction.opcode) {
    case BC_NEW:
        return dimensions == 0 || reject(self->shared, "expected a class, found an array");
    case BC_ANEWARRAY:
        return dimensions < MAX_ARRAY_DIMENSIONS ||
               reject(self->shared, "more than %d dimensions", MAX_ARRAY_DIMENSIONS);
    case BC_MULTIANEWARRAY:
        self->instruction.dimensions = read_u1(&self->code);
        return (self->instruction.dimensions > 0 && self->instruction.dimensions <= dimensions) ||
               reject(self->shared, "cannot allocate %u of %zu dimensions",
                      self->instruction.dimensions, dimensions);
    default:
        return true;
    }
}

static bool read_element_type(decoder *self) {
    static const char letters[] = {[4] = 'Z', 'C', 'F', 'D', 'B', 'S', 'I', 'J'};
    uint8_t type = read_u1(&self->code);
    if (type >= sizeof letters || !letters[type]) {
        return reject(self->shared, "unknown element type %u", type);
    }
    self->instruction.array = heap_array_class(letters[type]);
    return true;
}

static bool add_jump(decoder *self, int32_t offset, int32_t key) {
    verification *shared = self->shared;
    int64_t target = (int64_t)self->instruction.index + offset;
    if (self->code.truncated || target < 0 || target >= (int64_t)self->code.size) {
        return reject(shared, "the target %" PRId64 " is outside the code", target);
    }
    bytecode_jump jump = {shared->result->instructions.count, (uint32_t)target, key};
    vector_push(shared->memory, &shared->jumps, jump);
    return true;
}

static bool read_default(decoder *self) {
    read_bytes(&self->code, -self->code.offset % 4);
    return add_jump(self, read_signed(&self->code, 4), 0);
}

static bool read_table(decoder *self) {
    int32_t low = read_signed(&self->code, 4);
    int32_t high = read_signed(&self->code, 4);
    if (low > high) {
        return reject(self->shared, "the lowest key, %d, is above the highest, %d", low, high);
    }
    for (int64_t key = low; key <= high; key++) {
        if (!add_jump(self, read_signed(&self->code, 4), (int32_t)key)) {
            return false;
        }
    }
    return true;
}

static bool read_pairs(decoder *self) {
    int32_t count = read_signed(&self->code, 4);
    if (count < 0) {
        return reject(self->shared, "a negative number of cases");
    }
    int64_t previous = INT64_MIN;
    for (int32_t i = 0; i < count; i++) {
        int32_t key = read_signed(&self->code, 4);
        if (key <= previous) {
            return reject(self->shared, "the key %d is out of order", key);
        }
        if (!add_jump(self, read_signed(&self->code, 4), key)) {
            return false;
        }
        previous = key;
    }
    return true;
}

static bool read_operands(decoder *self, const opcode_info *info) {
    switch (info->format) {
    case FORMAT_NONE:
        break;
    case FORMAT_IMPLIED_INT:
        return set_number(self, CONSTANT_INTEGER, (uint32_t)info->implied);
    case FORMAT_IMPLIED_LONG:
        return set_number(self, CONSTANT_LONG, (uint64_t)info->implied);
    case FORMAT_IMPLIED_FLOAT:
        return set_number(self, CONSTANT_FLOAT, bits_of_float((float)info->implied));
    case FORMAT_IMPLIED_DOUBLE:
        return set_number(self, CONSTANT_DOUBLE, bits_of_double(info->implied));
    case FORMAT_IMPLIED_LOCAL:
        return set_local(self, (uint32_t)info->implied);
    case FORMAT_BYTE:
        return set_number(self, CONSTANT_INTEGER, (uint32_t)read_signed(&self->code, 1));
    case FORMAT_SHORT:
        return set_number(self, CONSTANT_INTEGER, (uint32_t)read_signed(&self->code, 2));
    case FORMAT_NEAR_CONSTANT:
        return read_loadable(self, 1, 1);
    case FORMAT_CONSTANT:
        return read_loadable(self, 2, 1);
    case FORMAT_TWO_WORD_CONSTANT:
        return read_loadable(self, 2, 2);
    case FORMAT_LOAD:
    case FORMAT_STORE:
    case FORMAT_INCREMENT:
        return read_local(self, 1);
    case FORMAT_PREFIX:
        return read_widened(self);
    case FORMAT_OFFSET:
        return add_jump(self, read_signed(&self->code, 2), 0);
    case FORMAT_FAR_OFFSET:
        return add_jump(self, read_signed(&self->code, 4), 0);
    case FORMAT_TABLE:
        return read_default(self) && read_table(self);
    case FORMAT_PAIRS:
        return read_default(self) && read_pairs(self);
    case FORMAT_FIELD:
        return read_constant(self, 2, TAG(FIELD));
    case FORMAT_VIRTUAL_CALL:
        return read_call(self, TAG(METHOD), 0);
    case FORMAT_DIRECT_CALL:
        return read_call(self, TAG(METHOD) | TAG(INTERFACE_METHOD), 0);
    case FORMAT_INTERFACE_CALL:
        return read_call(self, TAG(INTERFACE_METHOD), 2);
    case FORMAT_DYNAMIC_CALL:
        return read_call(self, TAG(INVOKE_DYNAMIC), 2);
    case FORMAT_CLASS:
    case FORMAT_DIMENSIONS:
        return read_class(self);
    case FORMAT_ELEMENT_TYPE:
        return read_element_type(self);
    case FORMAT_SUBROUTINE:
        return refuse_subroutine(self);
    }
    return true;
}

/* The primitive array that an effect takes first, if any. */
static heap_class accessed_array(const char *effect) {
    heap_class array = effect ? heap_class_of_descriptor(effect + 1) : HEAP_REFERENCE;
    return array == HEAP_REFERENCE ? HEAP_NULL : array;
}

bool decode_instructions(verification *self) {
    const class_method *method = self->result->method;
    decoder reader = {.shared = self, .code = {.bytes = method->code, .size = method->code_length}};
    while (bytes_left(&reader.code) > 0) {
        self->index = (uint32_t)reader.code.offset;
        uint8_t opcode = read_u1(&reader.code);
        if (opcode >= BYTECODE_OPCODE_COUNT) {
            return reject(self, "unknown opcode %u", opcode);
        }
        const opcode_info *info = bytecode_info(opcode);
        reader.instruction = (bytecode){
            .opcode = info->regular, .index = self->index, .array = accessed_array(info->effect)};
        bool valid = read_operands(&reader, info);
        if (reader.code.truncated) {
            /* This replaces any complaint about the zeros that stood in for the missing bytes. */
            return reject(self, "truncated instruction");
        }
        if (!valid) {
            return false;
        }
        vector_push(self->memory, &self->result->instructions, reader.instruction);
    }
    return true;
}
