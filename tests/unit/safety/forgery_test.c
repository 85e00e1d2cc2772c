/* Graphs whose references all lead to objects, but not to those that the code expects. */
#include "tests/fuzz/rig/bundle.h"
#include "tests/fuzz/rig/image.h"

#include <criterion/criterion.h>

static compiled_kernel *kernel;
static device_program *program;
static heap_image image;

static void start(const char *method) {
    bundle *sample = bundle_of_sample("Shapes", method);
    sample->header.options = BUNDLE_HAS_JDK;
    kernel = bundle_compile(sample, rig_device_info()->target, &(compile_error){0});
    bundle_free(sample);
    program = rig_device()->driver->load(rig_device(), kernel, &(rpc_error){0});
    cr_assert(image_make(&image, kernel, &(dice){1}));
}

static uint32_t *word_in(uint32_t argument, size_t offset) {
    return (uint32_t *)((uint8_t *)image_place(&image, image.arguments[argument]) + offset);
}

static uint32_t *field_in(uint32_t argument, const char *name) {
    const layout_field *field = kernel->layout.fields;
    while (strcmp(field->name.name, name) != 0) {
        field++;
    }
    return word_in(argument, field->offset);
}

static void expect_refused(uint32_t *place, uint32_t reference, const char *cause) {
    uint64_t deopts = 0;
    rpc_error error;
    *place = 0;
    cr_assert(image_run(&image, program, &deopts, &error) || error.code == RPC_TIMEOUT);
    *place = reference;
    cr_assert_not(image_run(&image, program, &deopts, &error));
    cr_assert(error.code == RPC_BAD_REFERENCE && strstr(error.message, cause), "%s", error.message);
    *place = 0;
}

static uint32_t outside_array_but(heap_class unwanted) {
    const uint32_t *reference = image.outside;
    while (((const heap_header *)image_place(&image, *reference))->class_id == unwanted) {
        reference++;
    }
    return *reference;
}

Test(forgery, a_field_holds_only_its_own_type) {
    start("fieldStore");
    expect_refused(field_in(0, "inner"), image.arguments[1], "of the wrong class");
    expect_refused(field_in(0, "sides"), image.arguments[0], "of the wrong class");
    expect_refused(field_in(0, "sides"), outside_array_but(HEAP_INT_ARRAY), "of the wrong class");
}

Test(forgery, an_array_holds_only_its_own_type) {
    start("array");
    expect_refused(word_in(0, sizeof(heap_header)), image.arguments[1], "of the wrong class");
}

Test(forgery, an_argument_that_is_read_and_written_must_be_sent) {
    start("build");
    cr_assert_eq(kernel->arguments[0].access, ACCESS_WRITE);
    expect_refused(word_in(0, sizeof(heap_header)), REFERENCE_UNSENT, "the kernel reads it");
}
