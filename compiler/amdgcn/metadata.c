/* The document needs only small maps and arrays, short strings and unsigned numbers, so those few
 * msgpack forms are written here, and the compiler stays free of libraries. */
#include "compiler/amdgcn/metadata.h"

#include "compiler/amdgcn/descriptor.h"
#include "compiler/amdgcn/launch.h"
#include "compiler/support/vector.h"

#include <assert.h>

enum {
    MSGPACK_SMALL_MAP = 0x80,
    MSGPACK_SMALL_ARRAY = 0x90,
    MSGPACK_MAX_SMALL_COUNT = 15,
    MSGPACK_UINT32 = 0xce,
    MSGPACK_STRING8 = 0xd9,
};

enum {
    MAJOR_VERSION = 1, /* 1.1 is the metadata of code object version 4 */
    MINOR_VERSION = 1,
    ARGUMENT_ALIGNMENT = 16,
};

typedef struct packer {
    arena *memory;
    VECTOR(uint8_t) bytes;
} packer;

static void pack_byte(packer *self, uint8_t byte) {
    vector_push(self->memory, &self->bytes, byte);
}

static void pack_map(packer *self, uint8_t pairs) {
    assert(pairs <= MSGPACK_MAX_SMALL_COUNT);
    pack_byte(self, MSGPACK_SMALL_MAP | pairs);
}

static void pack_array(packer *self, uint8_t elements) {
    assert(elements <= MSGPACK_MAX_SMALL_COUNT);
    pack_byte(self, MSGPACK_SMALL_ARRAY | elements);
}

static void pack_number(packer *self, uint32_t number) {
    pack_byte(self, MSGPACK_UINT32);
    for (int shift = 24; shift >= 0; shift -= 8) {
        pack_byte(self, number >> shift);
    }
}

static void pack_string(packer *self, const char *string) {
    size_t length = strlen(string);
    assert(length <= UINT8_MAX);
    pack_byte(self, MSGPACK_STRING8);
    pack_byte(self, length);
    for (size_t index = 0; index < length; index++) {
        pack_byte(self, string[index]);
    }
}

static void put_number(packer *self, const char *key, uint32_t number) {
    pack_string(self, key);
    pack_number(self, number);
}

static void put_string(packer *self, const char *key, const char *string) {
    pack_string(self, key);
    pack_string(self, string);
}

/* The kernel has one argument: an amdgcn_launch, by value. */
static void pack_arguments(packer *self, const kernel_image *image) {
    pack_array(self, 1);
    pack_map(self, 4);
    put_string(self, ".name", "launch");
    put_number(self, ".offset", 0);
    put_number(self, ".size", image->launch_bytes);
    put_string(self, ".value_kind", "by_value");
}

static void pack_kernel(packer *self, const kernel_image *image) {
    pack_map(self, 14);
    put_string(self, ".name", AMDGCN_KERNEL);
    put_string(self, ".symbol", AMDGCN_DESCRIPTOR);
    pack_string(self, ".args");
    pack_arguments(self, image);
    put_number(self, ".kernarg_segment_size", image->launch_bytes);
    put_number(self, ".kernarg_segment_align", ARGUMENT_ALIGNMENT);
    put_number(self, ".group_segment_fixed_size", 0);
    put_number(self, ".private_segment_fixed_size", image->scratch_bytes);
    put_number(self, ".wavefront_size", AMDGCN_WAVE_LANES);
    put_number(self, ".max_flat_workgroup_size", AMDGCN_WAVE_LANES);
    put_number(self, ".sgpr_count", wave_scalar_registers(image));
    put_number(self, ".vgpr_count", wave_vector_registers(image));
    put_number(self, ".agpr_count", 0);
    put_number(self, ".sgpr_spill_count", image->scalar_spills);
    put_number(self, ".vgpr_spill_count", image->vector_spills);
}

const uint8_t *write_metadata(arena *memory, const kernel_image *image, size_t *bytes) {
    packer self = {.memory = memory};
    pack_map(&self, 3);
    pack_string(&self, "amdhsa.version");
    pack_array(&self, 2);
    pack_number(&self, MAJOR_VERSION);
    pack_number(&self, MINOR_VERSION);

    /* A target that names neither xnack nor sramecc allows any setting of them. */
    put_string(&self, "amdhsa.target",
               arena_format(memory, "amdgcn-amd-amdhsa--%s", image->processor->name));

    pack_string(&self, "amdhsa.kernels");
    pack_array(&self, 1);
    pack_kernel(&self, image);
    *bytes = self.bytes.count;
    return self.bytes.items;
}
