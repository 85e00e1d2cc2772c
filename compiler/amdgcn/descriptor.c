#include "compiler/amdgcn/descriptor.h"

#include <assert.h>

/* The lowest bit of each field that is ever other than zero. A zero elsewhere means rounding to
 * nearest, no traps, no LDS, and only the x of the work item's id. */
enum {
    RESOURCES1_VECTOR_GRANULES = 0,
    RESOURCES1_SCALAR_GRANULES = 6,
    RESOURCES1_FLOAT_DENORMALS = 16,
    RESOURCES1_DOUBLE_DENORMALS = 18,
    RESOURCES1_DX10_CLAMP = 21,
    RESOURCES1_IEEE_MODE = 23,

    RESOURCES2_PRIVATE_SEGMENT = 0,
    RESOURCES2_USER_REGISTERS = 1,
    RESOURCES2_WORKGROUP_X = 7,
    RESOURCES2_WORKGROUP_Y = 8,

    RESOURCES3_ACCUMULATOR_OFFSET = 0,

    PROPERTY_ARGUMENT_ADDRESS = 3,
    PROPERTY_FLAT_SCRATCH_INIT = 5,
};

enum {
    KEEP_DENORMALS = 3, /* in operands and in results */
    SCALAR_GRANULE = 8,
    ACCUMULATOR_GRANULE = 4,
    MAX_VECTOR_REGISTERS = 256,
    MAX_SCALAR_REGISTERS = 102,
    REGISTER_PAIR = 2,
};

static uint32_t at_least(uint32_t value, uint32_t minimum) {
    return value < minimum ? minimum : value;
}

/* Every count of registers is encoded as a number of granules, less one. */
static uint32_t encode_count(uint32_t registers, uint32_t granule) {
    return (registers - 1) / granule;
}

static bool needs_flat_scratch_init(const kernel_image *image) {
    return image->scratch_bytes > 0 && !image->processor->sets_up_flat_scratch;
}

static uint32_t user_registers(const kernel_image *image) {
    return needs_flat_scratch_init(image) ? 2 * REGISTER_PAIR : REGISTER_PAIR;
}

uint32_t wave_vector_registers(const kernel_image *image) {
    assert(image->vector_registers <= MAX_VECTOR_REGISTERS);
    return at_least(image->vector_registers, 1);
}

uint32_t wave_scalar_registers(const kernel_image *image) {
    assert(image->scalar_registers <= MAX_SCALAR_REGISTERS);
    uint32_t workgroup_ids = 2;
    uint32_t at_entry = user_registers(image) + workgroup_ids + needs_flat_scratch_init(image);

    /* From the top: vcc, the xnack mask, which code for "any" must leave room for, flat scratch. */
    bool has_flat_scratch = image->scratch_bytes > 0 || image->processor->sets_up_flat_scratch;
    uint32_t special = (has_flat_scratch ? 3 : 2) * REGISTER_PAIR;
    return at_least(image->scalar_registers, at_entry) + special;
}

static uint32_t resources1(const kernel_image *image) {
    uint32_t vectors =
        encode_count(wave_vector_registers(image), image->processor->register_granule);
    uint32_t scalars = encode_count(wave_scalar_registers(image), SCALAR_GRANULE);
    return vectors << RESOURCES1_VECTOR_GRANULES | scalars << RESOURCES1_SCALAR_GRANULES |
           KEEP_DENORMALS << RESOURCES1_FLOAT_DENORMALS |
           KEEP_DENORMALS << RESOURCES1_DOUBLE_DENORMALS | 1 << RESOURCES1_DX10_CLAMP |
           1 << RESOURCES1_IEEE_MODE;
}

static uint32_t resources2(const kernel_image *image) {
    return (image->scratch_bytes > 0) << RESOURCES2_PRIVATE_SEGMENT |
           user_registers(image) << RESOURCES2_USER_REGISTERS | 1 << RESOURCES2_WORKGROUP_X |
           1 << RESOURCES2_WORKGROUP_Y;
}

/* Accumulators share the vector register file. We use none, so they start after the last. */
static uint32_t resources3(const kernel_image *image) {
    return encode_count(wave_vector_registers(image), ACCUMULATOR_GRANULE)
           << RESOURCES3_ACCUMULATOR_OFFSET;
}

kernel_descriptor describe_kernel(const kernel_image *image, int64_t entry_offset) {
    return (kernel_descriptor){
        .private_segment_bytes = image->scratch_bytes,
        .argument_bytes = image->launch_bytes,
        .entry_offset = entry_offset,
        .resources1 = resources1(image),
        .resources2 = resources2(image),
        .resources3 = resources3(image),
        .code_properties = 1 << PROPERTY_ARGUMENT_ADDRESS | needs_flat_scratch_init(image)
                                                                << PROPERTY_FLAT_SCRATCH_INIT,
    };
}
