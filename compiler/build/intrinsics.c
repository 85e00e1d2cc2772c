/* Functions of the JDK that are native, or that the IR says better than their bytecode does. */
#include "compiler/build/scope.h"

static ir_node *parameter(ir_node *const *words, size_t index) {
    return words[type_is_wide(words[0]->type) ? 2 * index : index];
}

static ir_node *direct(ir_builder *at, ir_operation operation, ir_node *const *words) {
    size_t count = strlen(ir_operations[operation].signature) - 2;
    return emit(at, operation, words[0]->type, words[0], count > 1 ? parameter(words, 1) : NULL,
                count > 2 ? parameter(words, 2) : NULL);
}

/* Adding a half could round up by itself, so compare the exact fraction with it. */
static ir_node *round_half_up(ir_builder *at, ir_node *value) {
    ir_node *below = emit_unary(at, IR_FLOOR, value);
    ir_node *fraction = emit_binary(at, IR_SUB, value, below);
    ir_node *stays = emit_with_float(at, IR_LT, fraction, 0.5);
    ir_node *rounded = emit_select(at, stays, below, emit_with_float(at, IR_ADD, below, 1));
    return emit_convert(at, type_is_wide(value->type) ? TYPE_I64 : TYPE_I32, rounded);
}

static ir_node *canonical_bits(ir_builder *at, ir_node *value) {
    ir_node *bits = emit_bitcast(at, value);
    int64_t quiet_nan = type_is_wide(value->type) ? 0x7ff8000000000000 : 0x7fc00000;
    return emit_select(at, emit_binary(at, IR_EQ, value, value), bits,
                       ir_constant(at->function, bits->type, quiet_nan));
}

static ir_node *bit_count(ir_builder *at, ir_node *value) {
    return emit_convert(at, TYPE_I32, emit_unary(at, IR_BIT_COUNT, value));
}

static ir_node *leading_zeros(ir_builder *at, ir_node *value) {
    for (unsigned distance = 1; distance < type_bits(value->type); distance *= 2) {
        value = emit_binary(at, IR_OR, value, emit_with(at, IR_USHR, value, distance));
    }
    return bit_count(at, emit_with(at, IR_XOR, value, -1));
}

static ir_node *trailing_zeros(ir_builder *at, ir_node *value) {
    ir_node *borrowed = emit_with(at, IR_ADD, value, -1);
    return bit_count(at, emit_binary(at, IR_AND, borrowed, emit_with(at, IR_XOR, value, -1)));
}

/* Each is either one operation on its parameters, or built from its only parameter. */
typedef struct intrinsic {
    const char *classes;
    const char *name;
    const char *descriptors;
    ir_operation operation;
    ir_node *(*build)(ir_builder *at, ir_node *value);
} intrinsic;

#define MATHS "java/lang/Math java/lang/StrictMath"
#define INTEGERS "java/lang/Integer java/lang/Long"

static const intrinsic intrinsics[] = {
    {MATHS, "sqrt", "(D)D", .operation = IR_SQRT},
    {MATHS, "floor", "(D)D", .operation = IR_FLOOR},
    {MATHS, "ceil", "(D)D", .operation = IR_CEIL},
    {MATHS, "rint", "(D)D", .operation = IR_RINT},
    {MATHS, "fma", "(FFF)F (DDD)D", .operation = IR_FMA},
    {MATHS, "min", "(II)I (JJ)J (FF)F (DD)D", .operation = IR_MIN},
    {MATHS, "max", "(II)I (JJ)J (FF)F (DD)D", .operation = IR_MAX},
    {MATHS, "abs", "(I)I (J)J (F)F (D)D", .build = emit_absolute},
    {MATHS, "round", "(F)I (D)J", .build = round_half_up},
    {"java/lang/Float", "floatToRawIntBits", "(F)I", .build = emit_bitcast},
    {"java/lang/Float", "floatToIntBits", "(F)I", .build = canonical_bits},
    {"java/lang/Float", "intBitsToFloat", "(I)F", .build = emit_bitcast},
    {"java/lang/Double", "doubleToRawLongBits", "(D)J", .build = emit_bitcast},
    {"java/lang/Double", "doubleToLongBits", "(D)J", .build = canonical_bits},
    {"java/lang/Double", "longBitsToDouble", "(J)D", .build = emit_bitcast},
    {INTEGERS, "bitCount", "(I)I (J)I", .build = bit_count},
    {INTEGERS, "numberOfLeadingZeros", "(I)I (J)I", .build = leading_zeros},
    {INTEGERS, "numberOfTrailingZeros", "(I)I (J)I", .build = trailing_zeros},
};

/* Whether `word` is one of the list's, which spaces divide. */
static bool lists(const char *list, const char *word) {
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == strlen(word) && strncmp(list, word, length) == 0) {
            return true;
        }
        list += length + (list[length] == ' ');
    }
    return false;
}

bool translate_intrinsic(ir_builder *at, const class_constant *callee, ir_node *const *words,
                         ir_node **result) {
    for (const intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
        if (strcmp(row->name, callee->name) == 0 && lists(row->classes, callee->class_name) &&
            lists(row->descriptors, callee->descriptor)) {
            *result = row->build ? row->build(at, words[0]) : direct(at, row->operation, words);
            return true;
        }
    }
    return false;
}
