/* The class library as the build embeds it. What its methods do is for the conformance tests. */
#include "compiler/library/library.h"

#include "compiler/classfile/verifier.h"
#include "tests/unit/classfile/samples.h"

#include <criterion/criterion.h>

static const class_file *load(const char *name) {
    const library_entry *entry = library_find(name);
    cr_assert_not_null(entry, "%s", name);
    compile_error error = {0};
    const class_file *file = class_file_parse_in(&test_memory, entry->bytes, entry->size, &error);
    cr_assert_not_null(file, "%s", error.message);
    return file;
}

Test(library, finds_only_its_own_classes) {
    cr_expect_str_eq(load("java/lang/String")->name, "java/lang/String");
    cr_expect_null(library_find("java/lang/Thread"));
    cr_expect_null(library_find("java/lang/Str"));
}

Test(library, every_method_verifies_and_has_no_lines) {
    for (size_t entry = 0; entry < library_entry_count; entry++) {
        const class_file *file = load(library_entries[entry].name);
        cr_expect_str_eq(file->name, library_entries[entry].name);
        for (uint32_t i = 0; i < file->method_count; i++) {
            const class_method *method = &file->methods[i];
            compile_error error = {0};
            cr_expect(!method->code || verify_method(&test_memory, file, method, &error), "%s",
                      error.message);
            cr_expect_eq(method->line_count, 0);
        }
    }
}

Test(library, has_the_fields_that_clients_fill_in) {
    static const char *const fields[][3] = {
        {"java/lang/String", "value", "[C"},
        {"java/lang/String", "hash", "I"},
        {"java/lang/Boolean", "value", "Z"},
        {"java/lang/Character", "CACHE", "[Ljava/lang/Character;"},
        {"java/lang/Integer", "CACHE", "[Ljava/lang/Integer;"},
        {"java/lang/Double", "value", "D"},
        {"java/lang/Enum", "ordinal", "I"},
        {"java/lang/Enum", "name", "Ljava/lang/String;"},
        {"java/util/ArrayList", "elements", "[Ljava/lang/Object;"},
        {"java/util/ImmutableCollections$List12", "elements", "[Ljava/lang/Object;"},
        {"java/util/ImmutableCollections$ListN", "elements", "[Ljava/lang/Object;"},
        {"gpujit/library/ListCursor", "list", "Ljava/util/List;"},
        {"gpujit/library/ListCursor", "cursor", "I"},
        {"java/util/concurrent/atomic/AtomicBoolean", "value", "I"},
        {"java/util/concurrent/atomic/AtomicReference", "value", "Ljava/lang/Object;"},
        {"java/util/concurrent/atomic/AtomicLongArray", "elements", "[J"},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        cr_expect_not_null(class_file_field(load(fields[i][0]), fields[i][1], fields[i][2]),
                           "%s.%s", fields[i][0], fields[i][1]);
    }
}
