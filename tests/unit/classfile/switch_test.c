/* Pattern switches. Java 17's javac writes none, so the sites are put together here. */
#include "tests/unit/classfile/samples.h"

#include "compiler/support/vector.h"

#include <criterion/criterion.h>

#define OVER_OBJECT "(Ljava/lang/Object;I)I"

/* The first eight instructions of a switch. */
#define PROLOGUE(bound)                                                                            \
    "iload 1; ldc " #bound "; invokestatic Objects.checkIndex; pop; "                              \
    "aload 0; ifnonnull 8; ldc -1; ireturn; "

#define CONSTANT(...)                                                                              \
    arena_copy(&test_memory, &(class_constant){__VA_ARGS__}, sizeof(class_constant))
#define STRING(text) CONSTANT(.tag = CONSTANT_STRING, .name = text)
#define CLASS(name) CONSTANT(.tag = CONSTANT_CLASS, .class_name = name)
#define ARGUMENTS(...)                                                                             \
    (const class_constant *[]){__VA_ARGS__},                                                       \
        sizeof((const class_constant *[]){__VA_ARGS__}) / sizeof(class_constant *)

static const class_constant *handle(const char *class_name, const char *name) {
    return CONSTANT(.tag = CONSTANT_METHOD_HANDLE, .kind = HANDLE_INVOKE_STATIC,
                    .class_name = class_name, .name = name);
}

static const class_constant *invoked(const class_constant *const *arguments, uint32_t count) {
    class_bootstrap bootstrap = {handle("java/lang/invoke/ConstantBootstraps", "invoke"),
                                 arena_copy(&test_memory, arguments, count * sizeof *arguments),
                                 count};
    return CONSTANT(.tag = CONSTANT_DYNAMIC,
                    .bootstrap = arena_copy(&test_memory, &bootstrap, sizeof bootstrap));
}

static const class_constant *enum_label(const char *enum_name, const char *name) {
    const class_constant *owner =
        invoked(ARGUMENTS(handle("java/lang/constant/ClassDesc", "of"), STRING(enum_name)));
    return invoked(ARGUMENTS(handle("java/lang/Enum$EnumDesc", "of"), owner, STRING(name)));
}

static const class_file *spin_switch(const char *name, const char *descriptor,
                                     const class_constant *const *labels, uint32_t count) {
    class_bootstrap bootstrap = {handle("java/lang/runtime/SwitchBootstraps", name), labels, count};
    return spin(&(class_constant){.tag = CONSTANT_INVOKE_DYNAMIC,
                                  .name = name,
                                  .descriptor = descriptor,
                                  .bootstrap = &bootstrap});
}

Test(pattern_switch, tries_classes_and_strings_from_the_restart) {
    expect_code(spin_switch("typeSwitch", OVER_OBJECT, ARGUMENTS(CLASS("[I"), STRING("one"))),
                CALL_SITE_METHOD, OVER_OBJECT,
                PROLOGUE(3) "iload 1; ldc 0; if_icmpgt 16; "
                            "aload 0; instanceof [I; ifeq 16; ldc 0; ireturn; "
                            "iload 1; ldc 1; if_icmpgt 25; "
                            "ldc 'one'; aload 0; invokevirtual String.equals; ifeq 25; "
                            "ldc 1; ireturn; ldc 2; ireturn");
}

Test(pattern_switch, compares_an_integer_with_numbers_and_characters) {
    const class_constant *label = CONSTANT(.tag = CONSTANT_INTEGER, .bits = (uint32_t)-5);
    expect_code(spin_switch("typeSwitch", OVER_OBJECT, &label, 1), CALL_SITE_METHOD, OVER_OBJECT,
                PROLOGUE(2) "iload 1; ldc 0; if_icmpgt 28; aload 0; instanceof Number; ifeq 18; "
                            "aload 0; checkcast Number; invokevirtual Number.intValue; goto 24; "
                            "aload 0; instanceof Character; ifeq 28; "
                            "aload 0; checkcast Character; invokevirtual Character.charValue; "
                            "ldc -5; if_icmpne 28; ldc 0; ireturn; ldc 1; ireturn");
}

Test(pattern_switch, finds_enum_constants_by_either_spelling) {
    const char *code = PROLOGUE(2) "iload 1; ldc 0; if_icmpgt 16; aload 0; getstatic Colour.RED; "
                                   "if_acmpne 16; ldc 0; ireturn; ldc 1; ireturn";
    expect_code(spin_switch("enumSwitch", "(La/b/Colour;I)I", ARGUMENTS(STRING("RED"))),
                CALL_SITE_METHOD, "(La/b/Colour;I)I", code);
    expect_code(spin_switch("typeSwitch", OVER_OBJECT, ARGUMENTS(enum_label("a.b.Colour", "RED"))),
                CALL_SITE_METHOD, OVER_OBJECT, code);
}

Test(pattern_switch, leaves_what_it_does_not_know) {
    const class_constant *labels[] = {
        CONSTANT(.tag = CONSTANT_LONG), enum_label("a;b", "RED"), enum_label("a.Colour", ""),
        invoked(ARGUMENTS(handle("a/Other", "of"), STRING("one"), STRING("two")))};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        cr_expect_null(spin_switch("typeSwitch", OVER_OBJECT, &labels[i], 1), "label %zu", i);
    }
    cr_expect_null(spin_switch("typeSwitch", "(II)I", ARGUMENTS(CLASS("a/B"))));
    cr_expect_null(spin_switch("typeSwitch", "(La/B;)I", ARGUMENTS(CLASS("a/B"))));
    cr_expect_null(spin_switch("enumSwitch", OVER_OBJECT, ARGUMENTS(enum_label("a.B", "C"))));
}

Test(pattern_switch, leaves_more_labels_than_a_method_can_hold) {
    const class_constant **labels = arena_array(&test_memory, const class_constant *, UINT16_MAX);
    for (uint32_t i = 0; i < UINT16_MAX; i++) {
        labels[i] = CLASS("a/B");
    }
    cr_expect_not_null(spin_switch("typeSwitch", OVER_OBJECT, labels, 1000));
    cr_expect_null(spin_switch("typeSwitch", OVER_OBJECT, labels, 4000));
    cr_expect_null(spin_switch("typeSwitch", OVER_OBJECT, labels, UINT16_MAX));
}
