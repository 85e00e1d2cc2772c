/* The classes spun for javac's lambdas, and for sites that the JDK would refuse to link. */
#include "tests/unit/classfile/samples.h"

#include "compiler/support/vector.h"

#include <criterion/criterion.h>

#define OBJECT "Ljava/lang/Object;"

static const class_constant *site_in(const char *method_name) {
    return find_site(load_sample("Lambdas"), method_name);
}

static const class_file *spin_in(const char *method_name) {
    const class_file *spun = spin(site_in(method_name));
    cr_assert_not_null(spun, "%s", method_name);
    return spun;
}

/* Spins the method's site with one of its bootstrap arguments replaced. */
static const class_file *spin_altered(const char *method_name, uint32_t position,
                                      class_constant replacement) {
    class_constant site = *site_in(method_name);
    class_bootstrap bootstrap = *site.bootstrap;
    const class_constant **arguments =
        arena_copy(&test_memory, bootstrap.arguments, bootstrap.argument_count * sizeof *arguments);
    arguments[position] = &replacement;
    bootstrap.arguments = arguments;
    site.bootstrap = &bootstrap;
    return spin(&site);
}

static const class_file *spin_with_handle(const char *method_name, handle_kind kind,
                                          const char *descriptor) {
    return spin_altered(method_name, 1,
                        (class_constant){.tag = CONSTANT_METHOD_HANDLE,
                                         .kind = kind,
                                         .class_name = "java/lang/String",
                                         .name = "other",
                                         .descriptor = descriptor});
}

Test(lambda, keeps_captured_values_in_final_fields) {
    const class_file *spun = spin_in("capturing");
    cr_expect_str_eq(spun->super_name, "java/lang/Object");
    cr_assert_eq(spun->interface_count, 1);
    cr_expect_str_eq(spun->interfaces[0], "java/util/function/LongConsumer");
    cr_expect_eq(spun->field_count, 2);
    cr_expect(class_file_field(spun, "arg$2", "D")->flags & ACC_FINAL);
    expect_code(spun, CALL_SITE_METHOD, "([ID)Ljava/util/function/LongConsumer;",
                "new Spun; dup; aload 0; dload 1; invokespecial Spun.<init>; areturn");
    expect_code(spun, "<init>", "([ID)V",
                "aload 0; invokespecial Object.<init>; aload 0; aload 1; putfield Spun.arg$1; "
                "aload 0; dload 2; putfield Spun.arg$2; return");
}

Test(lambda, widens_primitives) {
    expect_code(spin_in("widening"), "mix", "(BCJF)D",
                "iload 1; i2l; iload 2; i2f; lload 3; l2d; fload 5; f2d; "
                "invokestatic Lambdas.wide; l2d; dreturn");
}

Test(lambda, unboxes_then_widens_and_boxes_its_result) {
    expect_code(spin_in("boxing"), "apply", "(" OBJECT ")" OBJECT,
                "aload 1; checkcast Character; invokevirtual Character.charValue; i2l; "
                "invokestatic Lambdas.next; invokestatic Long.valueOf; areturn");
}

Test(lambda, unboxes_an_erased_result) {
    expect_code(spin_in("anyNumber"), "applyAsLong", "(" OBJECT ")J",
                "aload 1; checkcast Integer; invokestatic Lambdas.same; "
                "checkcast Number; invokevirtual Number.longValue; lreturn");
    expect_code(spin_in("anyBoolean"), "test", "(" OBJECT ")Z",
                "aload 1; checkcast Boolean; invokestatic Lambdas.same; "
                "checkcast Boolean; invokevirtual Boolean.booleanValue; ireturn");
}

Test(lambda, calls_each_kind_of_handle) {
    expect_code(spin_in("discarding"), "accept", "(J)V",
                "lload 1; invokestatic Lambdas.next; return");
    expect_code(spin_in("constructing"), "apply", "(I)" OBJECT,
                "new StringBuilder; dup; iload 1; invokespecial StringBuilder.<init>; areturn");
    expect_code(spin_in("unbound"), "applyAsInt", "(" OBJECT ")I",
                "aload 1; checkcast List; invokeinterface List.size; ireturn");
    expect_code(spin_in("bound"), "get", "()" OBJECT,
                "aload 0; getfield Spun.arg$1; invokevirtual String.trim; areturn");
    expect_code(spin_with_handle("bound", HANDLE_INVOKE_SPECIAL, "()" OBJECT), "get", "()" OBJECT,
                "aload 0; getfield Spun.arg$1; invokespecial String.other; areturn");
}

Test(lambda, has_markers_and_bridges) {
    const class_file *marked = spin_in("marked");
    cr_assert_eq(marked->interface_count, 3);
    cr_expect_str_eq(marked->interfaces[1], "sample/Lambdas$Marker");
    cr_expect_str_eq(marked->interfaces[2], "java/io/Serializable");

    const class_file *bridged = spin_in("bridged");
    expect_code(bridged, "name", "(Ljava/lang/String;)" OBJECT,
                "aload 1; invokevirtual String.trim; areturn");
    expect_code(bridged, "name", "(" OBJECT ")Ljava/lang/String;",
                "aload 1; checkcast String; invokevirtual String.trim; areturn");
}

Test(lambda, refuses_a_method_that_does_not_fit) {
    cr_expect_not_null(spin_with_handle("discarding", HANDLE_INVOKE_STATIC, "(D)V"));
    const char *misfits[] = {"()V", "(JJ)V", "(I)V", "(Z)V", "(Ljava/lang/Integer;)V"};
    for (size_t i = 0; i < COUNT_OF(misfits); i++) {
        cr_expect_null(spin_with_handle("discarding", HANDLE_INVOKE_STATIC, misfits[i]), "%s",
                       misfits[i]);
    }
    cr_expect_null(spin_with_handle("bound", HANDLE_INVOKE_VIRTUAL, "()V"));
    cr_expect_null(spin_with_handle("bound", HANDLE_INVOKE_STATIC, "(I)" OBJECT));
    cr_expect_null(spin_with_handle("bound", HANDLE_GET_FIELD, OBJECT));
}

Test(lambda, refuses_malformed_arguments) {
    /* This is the wrong tag, too few flags for the lists, or too long a count. */
    class_constant number = {.tag = CONSTANT_INTEGER, .bits = 1 << 30};
    uint32_t count = site_in("marked")->bootstrap->argument_count;
    for (uint32_t position = 0; position < count; position++) {
        cr_expect_null(spin_altered("marked", position, number), "at %u", position);
    }
}

Test(call_site, leaves_unknown_bootstrap_methods) {
    cr_expect_null(spin(site_in("joining")));
}

Test(call_site, finds_the_only_one) {
    const class_file *stand_in = load_sample("Lambdas$StandIn");
    cr_expect_eq(only_call_site(stand_in), find_site(stand_in, "<init>"));
    cr_expect_null(only_call_site(load_sample("Lambdas")));
    cr_expect_null(only_call_site(load_sample("Records")));
}
