/* Records: their components, their equals, and whether their constructors can run again. */
#include "tests/unit/classfile/samples.h"

#include "compiler/support/vector.h"

#include <criterion/criterion.h>

#define BOTH(field)                                                                                \
    "aload 0; getfield Records$Mixed." field "; "                                                  \
    "aload 1; checkcast Records$Mixed; getfield Records$Mixed." field "; "

static bool is_rebuildable(const char *group, const char *name) {
    const char *sample = arena_format(&test_memory, "Records$%s$%s", group, name);
    return record_is_rebuildable(&test_memory, load_sample(sample));
}

Test(record, lists_its_components) {
    const class_file *record = load_sample("Records$Mixed");
    cr_expect(record->is_record);
    cr_assert_eq(record->component_count, 5);
    cr_expect_str_eq(record->components[1].name, "large");
    cr_expect_str_eq(record->components[1].descriptor, "J");
    cr_expect_not(load_sample("Records")->is_record);
}

Test(record, compares_components_from_the_last) {
    /* clang-format off */
    expect_code(spin(find_site(load_sample("Records$Mixed"), "equals")), CALL_SITE_METHOD,
                "(Lsample/Records$Mixed;Ljava/lang/Object;)Z",
                "aload 0; aload 1; if_acmpeq 40; aload 1; instanceof Records$Mixed; ifeq 42; "
                BOTH("name") "invokestatic Objects.equals; ifeq 42; "
                BOTH("twice") "invokestatic Double.compare; ifne 42; "
                BOTH("single") "invokestatic Float.compare; ifne 42; "
                BOTH("large") "lcmp; ifne 42; "
                BOTH("small") "if_icmpne 42; "
                "ldc 1; ireturn; ldc 0; ireturn");
    /* clang-format on */
}

Test(record, leaves_its_unspecified_methods) {
    const class_file *record = load_sample("Records$Mixed");
    cr_expect_null(spin(find_site(record, "hashCode")));
    cr_expect_null(spin(find_site(record, "toString")));
}

Test(record, is_rebuildable_if_it_only_checks_and_assigns) {
    cr_expect(record_is_rebuildable(&test_memory, load_sample("Records$Mixed")));
    const char *names[] = {"Empty", "Validating", "Explicit", "Overloaded"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect(is_rebuildable("Rebuildable", names[i]), "%s", names[i]);
    }
}

Test(record, is_not_rebuildable_if_a_second_run_could_differ) {
    cr_expect_not(record_is_rebuildable(&test_memory, load_sample("Records")));
    const char *names[] = {"Doubling", "Incrementing",  "Swapping",       "Choosing",
                           "Counting", "ReadingStatic", "ReadingElement", "WritingElement",
                           "Calling",  "Random",        "Inexact",        "Catching"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect_not(is_rebuildable("Refused", names[i]), "%s", names[i]);
    }
}
