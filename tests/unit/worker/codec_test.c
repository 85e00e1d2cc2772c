/* A kernel with something in every member, as bytes on disk and as the client is told of it. */
#include "compiler/support/vector.h"
#include "daemon/worker/kernel_codec.h"
#include "protocol/reader.h"
#include "tests/fuzz/rig/description.h"

#include <criterion/criterion.h>

static const source_position outer = {NULL, "Outer", "run", "(I)V", 300, 70000};
static const source_position inner = {&outer, "Inner", "run", "()J", 5, 6};
static const deopt_slot slots[] = {{DEOPT_SOURCE_RECORD, 'L', 0},
                                   {DEOPT_SOURCE_CONSTANT, 'I', HEAP_FIRST_OWN_CLASS},
                                   {DEOPT_SOURCE_CONSTANT, 'J', UINT64_MAX},
                                   {DEOPT_SOURCE_DEAD, 0, 0},
                                   {DEOPT_SOURCE_OBJECT, 'L', 1}};
static const uint32_t field_numbers[] = {1, 0};
static const deopt_frame frames[] = {{&outer, 2, 2, 1, slots}, {&inner, 1, 0, 0, slots}};
static const deopt_object objects[] = {{1, field_numbers, slots}, {2, NULL, slots}};
static const deopt_column columns[] = {{16, 4, true, true, 0}, {48, 8, false, false, -3}};
static const deopt_site sites[] = {
    {.reason = DEOPT_CALL, .detail = "", .position = &inner, .value_count = 1},
    {.reason = DEOPT_MONITOR,
     .frame_count = 2,
     .value_count = 2,
     .record_bytes = 56,
     .detail = "why",
     .position = &inner,
     .frames = frames,
     .columns = columns,
     .object_count = 2,
     .objects = objects,
     .has_stack = true,
     .result_type = 'Z',
     .result = {DEOPT_SOURCE_ITEM, 'I', 1}},
};
static const layout_field fields[] = {
    {{"", "", "Ljava/lang/String;"},
     HEAP_REFERENCE,
     16,
     {true, false},
     {2, (const uint8_t *)"\0\10"}},
    {{"Inner", "sum", "J"}, HEAP_LONG_ARRAY, 24, {false, true}, {0}},
};
static const layout_class classes[] = {
    [HEAP_FIRST_OWN_CLASS] =
        {"Inner", FORM_OBJECT, 32, 0, 2, field_numbers, {1, (const uint8_t *)"\40"}},
    {"frame", FORM_FRAME, 48, 0, 1, field_numbers, {0}},
};
static const kernel_argument arguments[] = {
    {'L', {HEAP_FIRST_OWN_CLASS, 0, NULL}, ACCESS_NONE, {0}},
    {'L', {HEAP_INT_ARRAY, 1, NULL}, ACCESS_WRITE, {3, {4, 5, 1}, {6, 7, 1}, true, true}}};

static const compiled_kernel original = {
    .code = (const uint8_t *)"some\0code",
    .code_bytes = 9,
    .exact = {5, 8},
    .optimistic = {1, 16},
    .layout = {COUNT_OF(classes), classes, COUNT_OF(fields), fields,
               .elements[HEAP_REFERENCE].written = true, .allocates = true, .needs_stack = true,
               .synchronises = true},
    .argument_count = COUNT_OF(arguments),
    .arguments = arguments,
    .site_count = COUNT_OF(sites),
    .sites = sites,
    .max_record_bytes = 56,
    .vector_registers = 1,
    .scalar_registers = 2,
    .spills = 3,
    .scratch_bytes = 4,
    .occupancy = 5,
    .binary = (const uint8_t *)"\177ELF\0more",
    .binary_bytes = 9,
};
static class_binding needed[] = {{"Inner", true, {{1, 2, 3}}}, {"Outer", false, {{0}}}};

static byte_string encode(const compiled_kernel *kernel) {
    return kernel_encode(kernel, (class_bindings){needed, COUNT_OF(needed)}, 0);
}

#define ASSERT_SAME(first, last)                                                                   \
    cr_assert_arr_eq(&copy->first, &original.first,                                                \
                     offsetof(compiled_kernel, last) + sizeof copy->last -                         \
                         offsetof(compiled_kernel, first))

Test(codec, gives_back_all_of_a_kernel) {
    byte_string bytes = encode(&original);
    class_bindings dependencies;
    compiled_kernel *copy = kernel_decode(bytes.bytes, bytes.size, &dependencies);
    cr_assert_not_null(copy);
    rpc_writer before = describe(&original);
    rpc_writer after = describe(copy);
    cr_assert_eq(before.buffer.size, after.buffer.size);
    cr_assert_arr_eq(before.buffer.data, after.buffer.data, before.buffer.size);

    cr_assert_arr_eq(copy->code, original.code, original.code_bytes);
    cr_assert_eq(copy->binary_bytes, original.binary_bytes);
    cr_assert_arr_eq(copy->binary, original.binary, original.binary_bytes);
    ASSERT_SAME(code_bytes, optimistic);
    ASSERT_SAME(max_record_bytes, occupancy);
    ASSERT_SAME(layout.elements, layout.synchronises);
    cr_assert_arr_eq(copy->arguments, arguments, sizeof arguments);
    cr_assert_arr_eq(copy->sites[1].columns, columns, sizeof columns);
    cr_assert(!copy->sites[0].columns && copy->sites[1].record_bytes == 56);
    cr_assert(class_bits_hold(copy->layout.fields[0].misfits, HEAP_FIRST_OWN_CLASS) &&
              class_bits_hold(copy->layout.classes[HEAP_FIRST_OWN_CLASS].misfits, HEAP_INT_ARRAY));
    cr_assert_eq(copy->layout.fields[1].kind, HEAP_LONG_ARRAY);
    cr_assert_eq(copy->sites[0].position, copy->sites[1].frames[1].position, "shared, not copied");
    cr_assert(dependencies.count == 2 && dependencies.items[0].available &&
              digest_equals(&dependencies.items[0].digest, &needed[0].digest) &&
              strcmp(dependencies.items[1].name, "Outer") == 0 && !dependencies.items[1].available);
    compiled_kernel_free(copy);
    rpc_writer_release(&before);
    rpc_writer_release(&after);
    free(bytes.bytes);
}

Test(codec, refuses_a_part_of_a_kernel_or_more_than_one) {
    byte_string bytes = encode(&original);
    uint8_t *longer = memcpy(calloc(bytes.size + 1, 1), bytes.bytes, bytes.size);
    for (size_t size = 0; size <= bytes.size + 1; size++) {
        compiled_kernel *copy = kernel_decode(longer, size, &(class_bindings){0});
        cr_assert_eq(copy != NULL, size == bytes.size, "with %zu bytes", size);
        compiled_kernel_free(copy);
    }
    free(longer);
    free(bytes.bytes);
}

/* A checksum keeps such bytes away, but whatever the reader accepts must be safe to follow. */
Test(codec, makes_nothing_unsound_of_changed_bytes) {
    byte_string bytes = encode(&original);
    size_t refused = 0;
    for (size_t at = 0; at < bytes.size; at++) {
        for (unsigned bit = 0; bit < 8; bit++) {
            bytes.bytes[at] ^= 1U << bit;
            compiled_kernel *copy = kernel_decode(bytes.bytes, bytes.size, &(class_bindings){0});
            bytes.bytes[at] ^= 1U << bit;
            refused += !copy;
            if (copy) {
                rpc_writer described = describe(copy);
                rpc_writer_release(&described);
                compiled_kernel_free(copy);
            }
        }
    }
    cr_assert_gt(refused, bytes.size);
    free(bytes.bytes);
}

static const char *printed(rpc_value value) {
    static char text[1024];
    msgpack_object_print_buffer(text, sizeof text, *value.object);
    return text;
}

Test(descriptions, have_the_form_that_the_protocol_gives) {
    rpc_writer writer = describe(&original);
    msgpack_unpacked unpacked = {0};
    size_t used = 0;
    cr_assert_gt(msgpack_unpack_next(&unpacked, writer.buffer.data, writer.buffer.size, &used), 0);
    cr_assert_eq(used, writer.buffer.size);
    rpc_value all = rpc_read_message(&unpacked, &(rpc_error){0});
    rpc_value layout = rpc_field(all, "layout");
    rpc_value site = rpc_element(rpc_field(all, "sites"), 1);
    rpc_value frame_class = rpc_element(rpc_field(layout, "classes"), 1);
    const struct {
        rpc_value value;
        const char *text;
    } cases[] = {
        {rpc_field(all, "argument_classes"), "[11, 5]"},
        {rpc_element(rpc_field(layout, "fields"), 1),
         "[\"Inner\", \"sum\", \"J\", 24, false, true]"},
        {rpc_element(rpc_field(layout, "elements"), 8), "[false, true]"},
        {rpc_field(frame_class, "number"), "12"},
        {rpc_field(rpc_field(frame_class, "site"), "values"), "1"},
        {rpc_field(rpc_element(rpc_field(site, "frames"), 0), "monitors"),
         "[[\"L\", \"object\", 1]]"},
        {rpc_element(rpc_field(site, "objects"), 0),
         "{\"identity\"=>[\"L\", \"record\", 0], \"class\"=>[\"I\", \"constant\", 11], "
         "\"values\"=>[[\"J\", \"constant\", -1]], \"fields\"=>[1]}"},
        {rpc_field(site, "result"), "[\"Z\", [\"I\", \"item\", 1]]"},
        {rpc_field(site, "has_stack"), "true"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        cr_assert_str_eq(printed(cases[index].value), cases[index].text, "%s",
                         printed(cases[index].value));
    }
    msgpack_unpacked_destroy(&unpacked);
    rpc_writer_release(&writer);
}
