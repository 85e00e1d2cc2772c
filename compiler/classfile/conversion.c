#include "compiler/classfile/conversion.h"

#include <string.h>

typedef struct primitive {
    const char *type;
    const char *box;
    const char *unboxing_method;
    const char *widens_to; /* JLS 5.1.2 */
    bool is_number;
} primitive;

static const primitive primitives[] = {
    {"Z", "Ljava/lang/Boolean;", "booleanValue", "", false},
    {"C", "Ljava/lang/Character;", "charValue", "IJFD", false},
    {"B", "Ljava/lang/Byte;", "byteValue", "SIJFD", true},
    {"S", "Ljava/lang/Short;", "shortValue", "IJFD", true},
    {"I", "Ljava/lang/Integer;", "intValue", "JFD", true},
    {"J", "Ljava/lang/Long;", "longValue", "FD", true},
    {"F", "Ljava/lang/Float;", "floatValue", "D", true},
    {"D", "Ljava/lang/Double;", "doubleValue", "", true},
};

/* The row for a primitive type or its box; NULL for any other type. */
static const primitive *find_primitive(const char *type) {
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (strcmp(type, primitives[i].type) == 0 || strcmp(type, primitives[i].box) == 0) {
            return &primitives[i];
        }
    }
    return NULL;
}

static bool widen(class_builder *out, const primitive *from, const primitive *to) {
    if (from == to) {
        return true;
    }
    char source = *from->type;
    switch (*to->type) {
    case 'J':
        emit_plain(out, BC_I2L);
        break;
    case 'F':
        emit_plain(out, source == 'J' ? BC_L2F : BC_I2F);
        break;
    case 'D':
        emit_plain(out, source == 'J' ? BC_L2D : source == 'F' ? BC_F2D : BC_I2D);
        break;
    default:
        break;
    }
    return strchr(from->widens_to, *to->type);
}

static void cast(class_builder *out, const char *from, const char *to) {
    if (strcmp(from, to) != 0 && strcmp(to, "Ljava/lang/Object;") != 0) {
        emit_with_class(out, BC_CHECKCAST, class_of_descriptor(out->memory, to));
    }
}

static bool box(class_builder *out, const primitive *from, const char *to) {
    const primitive *named = find_primitive(to);
    emit_with_member(out, BC_INVOKESTATIC, class_of_descriptor(out->memory, from->box), "valueOf",
                     arena_format(out->memory, "(%s)%s", from->type, from->box));
    cast(out, from->box, to);
    return !named || named == from;
}

/* What is not known to be a box may be any Number, and does the conversion itself. */
static bool unbox(class_builder *out, const char *from, const primitive *to) {
    const primitive *known = find_primitive(from);
    const primitive *taken = known ? known : to;
    const char *holder = known || !to->is_number ? taken->box : "Ljava/lang/Number;";
    cast(out, from, holder);
    emit_with_member(out, BC_INVOKEVIRTUAL, class_of_descriptor(out->memory, holder),
                     taken->unboxing_method, arena_format(out->memory, "()%s", taken->type));
    return widen(out, taken, to);
}

bool emit_conversion(class_builder *out, const char *from, const char *promised, const char *to) {
    if (*from == 'V' || *to == 'V') {
        return *to == 'V';
    }
    if (!is_reference_type(from)) {
        return is_reference_type(to) ? box(out, find_primitive(from), to)
                                     : widen(out, find_primitive(from), find_primitive(to));
    }
    if (is_reference_type(promised)) {
        cast(out, from, promised);
        from = promised;
    }
    if (!is_reference_type(to)) {
        return unbox(out, from, find_primitive(to));
    }
    cast(out, from, to);
    return true;
}
