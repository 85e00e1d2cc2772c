/* Bytecode that the JVM would reject, and class files that disagree. Each is made from a valid
 * sample. The rig ends the test if the code faults, writes out of place or spoils the graph. */
#include "compiler/classfile/verifier.h"
#include "tests/fuzz/rig/bundle.h"
#include "tests/fuzz/rig/image.h"

#include <criterion/criterion.h>

#define BOX "sample/Shapes$Box"
#define DOT "sample/Shapes$Dot"
#define MISFIT "not of the type that its bytecode needs"

enum {
    HEAPS = 16
};

static compiled_kernel *compile(bundle *sample) {
    compile_error error;
    compiled_kernel *kernel = bundle_compile(sample, rig_device_info()->target, &error);
    cr_assert(kernel, "%s", error.message);
    return kernel;
}

static uint32_t sites_with(const compiled_kernel *kernel, const char *detail) {
    uint32_t count = 0;
    for (uint32_t site = 0; site < kernel->site_count; site++) {
        count += strstr(kernel->sites[site].detail, detail) != NULL;
    }
    return count;
}

/* Frees the sample. */
static void expect_stopped_by(const char *detail, bundle *sample) {
    compiled_kernel *kernel = compile(sample);
    cr_assert_gt(sites_with(kernel, detail), 0, "in %s", bundle_kernel(sample)->name);
    rpc_error error = {0};
    device_program *program = rig_device()->driver->load(rig_device(), kernel, &error);
    static heap_image image;
    dice random = {0};
    for (int round = 0; round < HEAPS; round++) {
        uint64_t deopts = 0;
        cr_assert(image_make(&image, kernel, &random));
        cr_assert(image_run(&image, program, &deopts, &error) || error.code == RPC_TIMEOUT, "%s",
                  error.message);
    }
    rig_device()->driver->unload(rig_device(), program);
    compiled_kernel_free(kernel);
    bundle_free(sample);
}

/* The first that has this opcode in the method. A test may change it, and what it names. */
static const bytecode *find_instruction(bundle *sample, const class_method *method,
                                        bytecode_opcode opcode) {
    const verified_method *code =
        verify_method(&sample->memory, sample->files[0], method, &(compile_error){0});
    for_each (instruction, &code->instructions) {
        if (instruction->opcode == opcode) {
            return instruction;
        }
    }
    return NULL;
}

static class_constant *constant_of(bundle *sample, bytecode_opcode opcode) {
    return (class_constant *)find_instruction(sample, bundle_kernel(sample), opcode)->constant;
}

static bundle *without_casts(const char *kernel) {
    bundle *sample = bundle_of_sample("Shapes", kernel);
    const class_file *file = sample->files[0];
    for (const class_method *each = file->methods; each < file->methods + file->method_count;
         each++) {
        const bytecode *cast = find_instruction(sample, each, BC_CHECKCAST);
        if (cast) {
            memset((uint8_t *)each->code + cast->index, BC_NOP, 3);
        }
    }
    return sample;
}

static void expect_no_class_tests(bundle *sample) {
    for (uint32_t derives = 0; derives <= BUNDLE_DERIVES; derives++) {
        sample->header.options = BUNDLE_HAS_JDK | derives;
        compiled_kernel *kernel = compile(sample);
        cr_assert_eq(sites_with(kernel, MISFIT), 0, "in %s", bundle_kernel(sample)->name);
        compiled_kernel_free(kernel);
    }
}

Test(confusion, valid_code_pays_nothing) {
    for_each_sample(expect_no_class_tests);
}

Test(confusion, each_use_of_an_object_needs_its_cast) {
    static const char *const uses[] = {
        "receiver",    "exactReceiver", "virtualCall", "interfaceCall", "privateCall", "fieldStore",
        "staticStore", "argument",      "result",      "array",         "loop"};
    for (size_t index = 0; index < COUNT_OF(uses); index++) {
        expect_stopped_by(MISFIT, without_casts(uses[index]));
    }
}

Test(confusion, an_object_whose_class_file_is_missing_has_no_fields) {
    bundle *sample = bundle_of_sample("Shapes", "elements");
    bundle_class(sample, DOT)->super_name = "sample/Absent";
    expect_stopped_by(MISFIT, sample);
}

Test(confusion, a_circle_of_superclasses_gives_no_fields) {
    bundle *sample = bundle_of_sample("Shapes", "elements");
    bundle_class(sample, DOT)->super_name = DOT;
    expect_stopped_by(MISFIT, sample);
}

Test(confusion, a_class_is_no_supertype_of_what_lists_it_as_an_interface) {
    bundle *sample = without_casts("receiver");
    bundle_class(sample, DOT)->interfaces = (const char *[]){BOX};
    bundle_class(sample, DOT)->interface_count = 1;
    expect_stopped_by(MISFIT, sample);
}

/* Every array is a Cloneable, so now a Cloneable[] is a Box[] with arrays in it. */
Test(confusion, covariance_is_not_taken_on_trust) {
    bundle *sample = bundle_of_sample("Shapes", "array");
    class_file *cloneable = bundle_class(sample, DOT);
    cloneable->name = "java/lang/Cloneable";
    cloneable->super_name = BOX;
    ((class_method *)bundle_kernel(sample))->descriptor = "([L" BOX ";[Ljava/lang/Cloneable;I)V";
    expect_stopped_by(MISFIT, sample);
}

Test(confusion, an_argument_must_be_of_its_declared_class) {
    bundle *sample = bundle_of_sample("Shapes", "exactReceiver");
    sample->header.options |= BUNDLE_LIES;
    compile_error error = {0};
    for (; error.status == COMPILE_OK && sample->header.seed < 100; sample->header.seed++) {
        compiled_kernel_free(bundle_compile(sample, rig_device_info()->target, &error));
    }
    cr_assert(strstr(error.message, "does not fit its type"), "%s", error.message);
    bundle_free(sample);
}

Test(confusion, a_new_object_goes_to_its_own_constructor) {
    bundle *sample = bundle_of_sample("Shapes", "build");
    constant_of(sample, BC_INVOKESPECIAL)->class_name = DOT;
    compile_error error;
    cr_assert_null(bundle_compile(sample, rig_device_info()->target, &error));
    cr_assert(strstr(error.message, "constructs a new " BOX " as a " DOT), "%s", error.message);
    bundle_free(sample);
}

Test(confusion, a_new_object_is_not_used_before_its_constructor) {
    bundle *sample = bundle_of_sample("Shapes", "build");
    constant_of(sample, BC_INVOKESPECIAL)->name = "notify";
    compile_error error;
    cr_assert_null(bundle_compile(sample, rig_device_info()->target, &error));
    cr_assert(strstr(error.message, "found an uninitialised object"), "%s", error.message);
    bundle_free(sample);
}

static bundle *calling(const char *name, const char *kernel, bytecode_opcode opcode,
                       const char *owner, const char *method, const char *descriptor) {
    bundle *sample = bundle_of_sample(name, kernel);
    class_constant *callee = constant_of(sample, opcode);
    *callee = (class_constant){callee->tag, .class_name = owner, method, descriptor};
    return sample;
}

Test(confusion, a_call_gets_only_a_method_of_its_own_shape) {
    expect_stopped_by("clone is not available",
                      calling("Numbers", "rows", BC_INVOKEVIRTUAL, "[I", "clone", "()[J"));
    expect_stopped_by("valueOf is not available", calling("Library", "strings", BC_INVOKEVIRTUAL,
                                                          "java/lang/String", "valueOf", "(C)I"));
}

Test(confusion, only_the_library_has_its_intrinsics_and_its_fields) {
    expect_stopped_by("getAndAdd is not available",
                      calling("Numbers", "window", BC_INVOKESTATIC, "gpujit/library/Device",
                              "getAndAdd", "(II)I"));
    bundle *sample =
        calling("Library", "lists", BC_INVOKEVIRTUAL, "java/lang/Integer", "value", "()I");
    const class_method *kernel = bundle_kernel(sample);
    const bytecode *call = find_instruction(sample, kernel, BC_INVOKEVIRTUAL);
    ((class_constant *)call->constant)->tag = CONSTANT_FIELD;
    ((class_constant *)call->constant)->descriptor = "I";
    ((uint8_t *)kernel->code)[call->index] = BC_GETFIELD;
    expect_stopped_by("getfield java/lang/Integer.value", sample);
}
