/* Heap images, through the worker's validation. What passes is run, by one of the samples. */
#include "tests/fuzz/rig/bundle.h"
#include "tests/fuzz/rig/image.h"
#include "tests/fuzz/targets/target.h"

#include <assert.h>
#include <sys/param.h>

static device_program *programs[UINT8_MAX];
static uint32_t program_count;

/* With no derived arguments, more comes from the graph. */
static void load_sample(bundle *sample) {
    sample->header.options = BUNDLE_HAS_JDK | (program_count % 4 ? 0 : BUNDLE_DERIVES);
    compiled_kernel *kernel =
        bundle_compile(sample, rig_device_info()->target, &(compile_error){0});
    assert(kernel && program_count < UINT8_MAX);
    programs[program_count++] = rig_device()->driver->load(rig_device(), kernel, &(rpc_error){0});
}

static device_program *program_of(uint8_t number) {
    if (program_count == 0) {
        for_each_sample(load_sample);
    }
    return programs[number % program_count];
}

static heap_image *read_image(const uint8_t *bytes, size_t size) {
    static heap_image image;
    image = (heap_image){0};
    return memcpy(&image, bytes, MIN(size, sizeof image));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const heap_image *image = read_image(bytes, size);
    rpc_error error;
    uint64_t deopts = 0;
    bool has_run = image_run(image, program_of(image->kernel), &deopts, &error);
    count_outcome(has_run ? "run" : rpc_code_name(error.code));
    return 0;
}

static void make_afresh(heap_image *image, uint8_t number, dice *random) {
    image_make(image, program_of(number)->kernel, random);
    image->kernel = number;
}

void make_seeds(void) {
    static heap_image image;
    dice random = {0};
    program_of(0);
    for (uint32_t number = 0; number < program_count; number++) {
        make_afresh(&image, number, &random);
        add_seed(&image, sizeof image);
    }
}

/* Most of an image is empty, so this stops at a word that is in use, or beside one. */
static uint32_t *choose_word(heap_image *image, dice *random) {
    uint32_t *words = (uint32_t *)image;
    uint32_t count = sizeof *image / sizeof *words;
    uint32_t index = 1 + roll(random, count - 2);
    for (uint32_t tries = 0; tries < count && words[index] == 0; tries++) {
        index = 1 + roll(random, count - 2);
    }
    return &words[index + one_in(random, 4)];
}

static uint32_t *choose_reference(heap_image *image, dice *random) {
    uint32_t *word = choose_word(image, random);
    for (int tries = 0; tries < 64 && !image_place(image, *word); tries++) {
        word = choose_word(image, random);
    }
    return word;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static const uint32_t edges[] = {
        0,        REFERENCE_UNSENT, HEAP_GLOBALS,       INT32_MAX,
        1U << 31, UINT32_MAX,       REFERENCE_IN_STACK, REFERENCE_VIRTUAL};
    dice random = {seed};
    heap_image *image = read_image(bytes, size);
    uint32_t *reference = choose_reference(image, &random);
    uint32_t *header = image_place(image, *reference);
    uint32_t *word = choose_word(image, &random);
    word = one_in(&random, 2)             ? word
           : header && one_in(&random, 2) ? header + roll(&random, 2)
                                          : reference;
    switch (roll(&random, 10)) {
    case 0:
        make_afresh(image, roll(&random, program_count), &random);
        break;
    case 1:
        image->width = roll(&random, UINT8_MAX);
        break;
    case 2:
        LLVMFuzzerMutate((uint8_t *)word, sizeof *word, sizeof *word);
        break;
    case 3:
        *word = edges[roll(&random, COUNT_OF(edges))];
        break;
    case 4:
        *word = *choose_word(image, &random);
        break;
    case 5:
    case 6:
        *word += roll(&random, 9) - 4;
        break;
    default:
        *reference = *choose_reference(image, &random);
    }
    size = MIN(room, sizeof *image);
    memcpy(bytes, image, size);
    return size;
}
