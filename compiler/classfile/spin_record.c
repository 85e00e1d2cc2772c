/* ObjectMethods: a record's equals. Its hashCode and toString are left to the JVM, because Java
 * specifies neither the algorithm of the one nor the format of the other. */
#include "compiler/classfile/bootstraps.h"

#include <string.h>

enum {
    ARGUMENT_RECORD,
    ARGUMENT_NAMES,
    ARGUMENT_FIRST_GETTER
};

/* Takes two values off the stack. */
static void branch_unless_equal(class_builder *out, const char *type, code_label *target) {
    switch (*type) {
    case 'L':
    case '[':
        emit_with_member(out, BC_INVOKESTATIC, "java/util/Objects", "equals",
                         "(Ljava/lang/Object;Ljava/lang/Object;)Z");
        emit_branch(out, BC_IFEQ, target);
        return;
    case 'F':
        emit_with_member(out, BC_INVOKESTATIC, "java/lang/Float", "compare", "(FF)I");
        break;
    case 'D':
        emit_with_member(out, BC_INVOKESTATIC, "java/lang/Double", "compare", "(DD)I");
        break;
    case 'J':
        emit_plain(out, BC_LCMP);
        break;
    default:
        emit_branch(out, BC_IF_ICMPNE, target);
        return;
    }
    emit_branch(out, BC_IFNE, target);
}

static void compare_component(class_builder *out, const class_constant *getter,
                              code_label *unequal) {
    emit_plain(out, BC_ALOAD_0);
    emit_with_member(out, BC_GETFIELD, getter->class_name, getter->name, getter->descriptor);
    emit_plain(out, BC_ALOAD_1);
    emit_with_class(out, BC_CHECKCAST, getter->class_name);
    emit_with_member(out, BC_GETFIELD, getter->class_name, getter->name, getter->descriptor);
    branch_unless_equal(out, getter->descriptor, unequal);
}

bool spin_record_method(class_builder *out, const class_constant *site) {
    const class_constant *record = bootstrap_argument(site, ARGUMENT_RECORD, CONSTANT_CLASS);
    if (strcmp(site->name, "equals") != 0 || !record ||
        !bootstrap_argument(site, ARGUMENT_NAMES, CONSTANT_STRING) ||
        strcmp(site->descriptor,
               arena_format(out->memory, "(L%s;Ljava/lang/Object;)Z", record->class_name)) != 0) {
        return false;
    }
    code_label equal = {0};
    code_label unequal = {0};
    emit_plain(out, BC_ALOAD_0);
    emit_plain(out, BC_ALOAD_1);
    emit_branch(out, BC_IF_ACMPEQ, &equal);
    emit_plain(out, BC_ALOAD_1);
    emit_with_class(out, BC_INSTANCEOF, record->class_name);
    emit_branch(out, BC_IFEQ, &unequal);

    /* The JDK starts at the last component, which a component's own equals could notice. */
    for (uint32_t i = site->bootstrap->argument_count - 1; i >= ARGUMENT_FIRST_GETTER; i--) {
        const class_constant *getter = site->bootstrap->arguments[i];
        if (getter->kind != HANDLE_GET_FIELD ||
            strcmp(getter->class_name, record->class_name) != 0) {
            return false;
        }
        compare_component(out, getter, &unequal);
    }
    bind_code_label(out, &equal);
    emit_plain(out, BC_ICONST_1);
    emit_plain(out, BC_IRETURN);
    bind_code_label(out, &unequal);
    emit_plain(out, BC_ICONST_0);
    emit_plain(out, BC_IRETURN);
    finish_method(out, ACC_STATIC, CALL_SITE_METHOD, site->descriptor);
    return true;
}
