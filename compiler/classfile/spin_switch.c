/* SwitchBootstraps: given a selector and the number of a label, finds the first label from there on
 * that matches. A failed guard comes back for the next. The result is -1 for null, and the count of
 * labels if none matches. */
#include "compiler/classfile/bootstraps.h"
#include "compiler/classfile/descriptor.h"

#include <string.h>

/* The locals are the selector, then the number of the label to start at. */
typedef struct pattern_switch {
    class_builder *out;
    const char *enum_name; /* the selector's class, if strings are the names of its constants */
    code_label mismatch;   /* of the label at hand */
} pattern_switch;

static void test_class(pattern_switch *self, const char *class_name, code_label *mismatch) {
    emit_plain(self->out, BC_ALOAD_0);
    emit_with_class(self->out, BC_INSTANCEOF, class_name);
    emit_branch(self->out, BC_IFEQ, mismatch);
}

static void test_string(pattern_switch *self, const class_constant *label) {
    class_builder *out = self->out;
    emit_constant(out, *label);
    emit_plain(out, BC_ALOAD_0);
    emit_with_member(out, BC_INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
    emit_branch(out, BC_IFEQ, &self->mismatch);
}

static void unbox_selector(pattern_switch *self, const char *class_name, const char *method,
                           const char *descriptor, code_label *mismatch) {
    test_class(self, class_name, mismatch);
    emit_plain(self->out, BC_ALOAD_0);
    emit_with_class(self->out, BC_CHECKCAST, class_name);
    emit_with_member(self->out, BC_INVOKEVIRTUAL, class_name, method, descriptor);
}

static void test_integer(pattern_switch *self, const class_constant *label) {
    class_builder *out = self->out;
    code_label no_number = {0};
    code_label unboxed = {0};
    unbox_selector(self, "java/lang/Number", "intValue", "()I", &no_number);
    emit_branch(out, BC_GOTO, &unboxed);
    bind_code_label(out, &no_number);
    unbox_selector(self, "java/lang/Character", "charValue", "()C", &self->mismatch);
    bind_code_label(out, &unboxed);
    emit_constant(out, *label);
    emit_branch(out, BC_IF_ICMPNE, &self->mismatch);
}

static bool test_enum_constant(pattern_switch *self, const char *enum_name, const char *name) {
    class_builder *out = self->out;
    emit_plain(out, BC_ALOAD_0);
    emit_with_member(out, BC_GETSTATIC, enum_name, name,
                     descriptor_of_class(out->memory, enum_name));
    emit_branch(out, BC_IF_ACMPNE, &self->mismatch);
    return is_class_name(enum_name) && *enum_name != '[' && is_field_name(name);
}

/* If the dynamic constant is the result of `class_name.of(...)`, with `count` arguments of which
 * the last is a string, gives that string. */
static const char *last_argument_of(const class_constant *constant, const char *class_name,
                                    uint32_t count) {
    const class_bootstrap *bootstrap = constant->bootstrap;
    const class_constant *factory = bootstrap_argument(constant, 0, CONSTANT_METHOD_HANDLE);
    const class_constant *last = bootstrap_argument(constant, count, CONSTANT_STRING);
    bool matches =
        is_static_handle(bootstrap->method, "java/lang/invoke/ConstantBootstraps", "invoke") &&
        bootstrap->argument_count == count + 1 && factory && last &&
        is_static_handle(factory, class_name, "of");
    return matches ? last->name : NULL;
}

/* javac spells a qualified enum constant as EnumDesc.of(ClassDesc.of("a.Colour"), "RED"). */
static bool test_enum_description(pattern_switch *self, const class_constant *label) {
    const char *name = last_argument_of(label, "java/lang/Enum$EnumDesc", 2);
    const class_constant *owner = bootstrap_argument(label, 1, CONSTANT_DYNAMIC);
    const char *dotted = owner ? last_argument_of(owner, "java/lang/constant/ClassDesc", 1) : NULL;
    if (!name || !dotted) {
        return false;
    }
    char *enum_name = arena_string(self->out->memory, dotted);
    for (char *dot = strchr(enum_name, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '/';
    }
    return test_enum_constant(self, enum_name, name);
}

static bool test_label(pattern_switch *self, const class_constant *label) {
    if (label->tag == CONSTANT_CLASS) {
        test_class(self, label->class_name, &self->mismatch);
        return true;
    }
    if (self->enum_name) {
        return label->tag == CONSTANT_STRING &&
               test_enum_constant(self, self->enum_name, label->name);
    }
    switch (label->tag) {
    case CONSTANT_STRING:
        test_string(self, label);
        return true;
    case CONSTANT_INTEGER:
        test_integer(self, label);
        return true;
    case CONSTANT_DYNAMIC:
        return test_enum_description(self, label);
    default:
        return false;
    }
}

static void return_int(class_builder *out, int32_t value) {
    emit_int(out, value);
    emit_plain(out, BC_IRETURN);
}

static void check_operands(class_builder *out, int32_t label_count) {
    emit_plain(out, BC_ILOAD_1);
    emit_int(out, label_count + 1);
    emit_with_member(out, BC_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I");
    emit_plain(out, BC_POP);

    code_label not_null = {0};
    emit_plain(out, BC_ALOAD_0);
    emit_branch(out, BC_IFNONNULL, &not_null);
    return_int(out, -1);
    bind_code_label(out, &not_null);
}

static bool spin_switch(class_builder *out, const class_constant *site, bool is_over_enum) {
    method_type type = split_descriptor(out->memory, site->descriptor);
    if (type.parameters.count != 2 || !is_reference_type(type.parameters.items[0]) ||
        *type.parameters.items[1] != 'I' || *type.result != 'I') {
        return false;
    }
    const char *enum_name =
        is_over_enum ? class_of_descriptor(out->memory, type.parameters.items[0]) : NULL;
    int32_t label_count = (int32_t)site->bootstrap->argument_count;
    check_operands(out, label_count);
    for (int32_t number = 0; number < label_count; number++) {
        pattern_switch self = {.out = out, .enum_name = enum_name};
        emit_plain(out, BC_ILOAD_1);
        emit_int(out, number);
        emit_branch(out, BC_IF_ICMPGT, &self.mismatch);
        if (!test_label(&self, site->bootstrap->arguments[number]) || out->overflowed) {
            return false;
        }
        return_int(out, number);
        bind_code_label(out, &self.mismatch);
    }
    return_int(out, label_count);
    finish_method(out, ACC_STATIC, CALL_SITE_METHOD, site->descriptor);
    return true;
}

bool spin_type_switch(class_builder *out, const class_constant *site) {
    return spin_switch(out, site, false);
}

bool spin_enum_switch(class_builder *out, const class_constant *site) {
    return spin_switch(out, site, true);
}
