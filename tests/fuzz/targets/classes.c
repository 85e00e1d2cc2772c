/* Class files, through the reader, the verifier and the compiler. What compiles is then run, on
 * heaps that the worker accepts. */
#include "compiler/classfile/verifier.h"
#include "tests/fuzz/rig/bundle.h"
#include "tests/fuzz/rig/image.h"
#include "tests/fuzz/targets/target.h"

#include <assert.h>
#include <err.h>
#include <stdlib.h>

enum {
    HEAPS_PER_KERNEL = 3,
    TRIES_TO_VERIFY = 8,
    GROWTH_BYTES = 64
};

static void run_on_heaps(compiled_kernel *kernel, dice random) {
    device *host = rig_device();
    rpc_error error = {0};
    device_program *program = host->driver->load(host, kernel, &error);
    assert(program);
    static heap_image image;
    uint64_t deopts = 0;
    for (int round = 0; round < HEAPS_PER_KERNEL && image_make(&image, kernel, &random); round++) {
        if (image_run(&image, program, &deopts, &error)) {
            count_outcome(deopts < image.width ? "run with finished items" : "run with none");
        } else if (error.code == RPC_BAD_REFERENCE) {
            warnx("a valid heap was refused: %s", error.message);
            abort();
        } else {
            count_outcome("run stopped");
            break;
        }
    }
    host->driver->unload(host, program);
}

static const char *other_target(uint8_t number) {
    for (size_t index = 0; target_name_at(index); index++) {
        if (index + 1 == number) {
            return target_name_at(index);
        }
    }
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    bundle *input = bundle_read(bytes, size);
    const char *other = other_target(input->header.target);
    compile_error error;
    compiled_kernel *kernel =
        bundle_compile(input, other ? other : rig_device_info()->target, &error);
    count_outcome(bundle_kernel(input) ? compile_status_name(error.status) : "bad_class");
    dice random = {input->header.seed};
    bundle_free(input);
    if (kernel && !other) {
        run_on_heaps(kernel, random);
    }
    compiled_kernel_free(kernel);
    return 0;
}

static void add_sample(bundle *sample) {
    static uint8_t bytes[MAX_BUNDLE_BYTES];
    add_seed(bytes, bundle_write(sample, bytes, sizeof bytes));
}

void make_seeds(void) {
    for_each_sample(add_sample);
}

static void put_short(uint8_t *place, uint32_t value) {
    place[0] = (uint8_t)(value >> 8);
    place[1] = (uint8_t)value;
}

/* Takes two bytes for an index into the pool, and names another constant of that kind. So it
 * changes supertypes, the types of members, and what instructions and constants refer to. */
static void change_index(const class_file *file, uint8_t *bytes, size_t size, dice *random) {
    for (size_t tries = 0; tries < size && size >= 2; tries++) {
        uint8_t *place = bytes + roll(random, size - 1);
        uint32_t old = place[0] << 8 | place[1];
        uint32_t new = roll(random, file->constant_count);
        if (old > 0 && old < file->constant_count && new != old &&
            file->constants[old].tag == file->constants[new].tag) {
            put_short(place, new);
            return;
        }
    }
}

static bool are_alike(const opcode_info *one, const opcode_info *other) {
    return one->effect && other->effect ? strcmp(one->effect, other->effect) == 0
                                        : one->effect == other->effect;
}

static uint8_t similar_opcode(uint8_t old, dice *random) {
    const opcode_info *info = bytecode_info(old);
    uint8_t chosen = old;
    for (uint32_t opcode = 0, seen = 0; opcode < BYTECODE_OPCODE_COUNT; opcode++) {
        const opcode_info *other = bytecode_info(opcode);
        if (opcode != old && other->format == info->format && are_alike(info, other) &&
            one_in(random, ++seen)) {
            chosen = opcode;
        }
    }
    return chosen;
}

static uint32_t index_of(const verified_method *code, uint32_t position) {
    return position < code->instructions.count ? code->instructions.items[position].index
                                               : code->method->code_length;
}

/* Which leaves code that is well formed, but takes one class for another. */
static bool remove_cast(const verified_method *code, uint8_t *bytes, dice *random) {
    for_each (instruction, &code->instructions) {
        if (instruction->opcode == BC_CHECKCAST && one_in(random, 4)) {
            memset(bytes + instruction->index, BC_NOP, 3);
            return true;
        }
    }
    return false;
}

static void change_code(const verified_method *code, uint8_t *bytes, dice *random) {
    if (remove_cast(code, bytes, random)) {
        return;
    }
    uint32_t position = roll(random, code->instructions.count);
    uint32_t start = index_of(code, position);
    uint32_t length = index_of(code, position + 1 + roll(random, 3) * roll(random, 3)) - start;
    uint32_t other = index_of(code, roll(random, code->instructions.count));
    uint32_t kind = roll(random, 6);
    if (kind == 0) {
        memset(bytes + start, BC_NOP, length);
    } else if (kind == 1 && other + length <= code->method->code_length) {
        memmove(bytes + other, bytes + start, length);
    } else if (kind == 2) {
        change_index(code->owner, bytes, code->method->code_length, random);
    } else if (kind == 3 && bytecode_info(bytes[start])->format == FORMAT_OFFSET) {
        put_short(bytes + start + 1, other - start);
    } else if (kind == 3) {
        bytes[start + roll(random, length)] += one_in(random, 2) ? 1 : -1;
    } else {
        bytes[start] = similar_opcode(bytes[start], random);
    }
}

static const verified_method *verify(bundle *input, uint32_t index, uint32_t method) {
    const class_file *file = input->files[index];
    return file && method < file->method_count && file->methods[method].code
               ? verify_method(&input->memory, file, &file->methods[method], &(compile_error){0})
               : NULL;
}

/* Most changes fail verification, and those all fail alike, so it looks for one that does not. */
static void change_class(bundle *input, uint32_t index, dice *random) {
    const class_file *file = input->files[index];
    byte_vector bytes = input->bytes[index];
    uint32_t method = index == 0 && one_in(random, 2) ? input->header.method : roll(random, 256);
    method = file->method_count ? method % file->method_count : 0;
    const verified_method *code = verify(input, index, method);
    uint8_t *place =
        code ? memmem(bytes.items, bytes.count, code->method->code, code->method->code_length)
             : NULL;
    const uint8_t *original = arena_copy(&input->memory, bytes.items, bytes.count);
    bool changes_code = place && !one_in(random, 3);
    for (uint32_t tries = one_in(random, 8) ? 1 : TRIES_TO_VERIFY; tries > 0; tries--) {
        memcpy(bytes.items, original, bytes.count);
        if (changes_code) {
            change_code(code, place, random);
        } else {
            change_index(file, bytes.items, bytes.count, random);
        }
        bundle_parse(input, index);
        if (code ? verify(input, index, method) != NULL : input->files[index] != NULL) {
            return;
        }
    }
}

static void change_header(bundle_header *header, dice *random) {
    header->seed = (uint32_t)roll_bits(random);
    header->options ^= 1U << roll(random, 8);
    header->target = one_in(random, 3) ? roll(random, 5) : 0;
    header->method = one_in(random, 8) ? roll(random, 32) : header->method;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    dice random = {seed};
    bundle *input = bundle_read(bytes, size);
    uint32_t index = one_in(&random, 2) ? 0 : roll(&random, input->count);
    uint32_t kind = roll(&random, 32);
    if (kind < 4 || input->count == 0) {
        change_header(&input->header, &random);
    } else if (kind == 4 && index > 0) {
        input->bytes[index] = input->bytes[--input->count];
    } else if (kind < 9 || !input->files[index]) {
        byte_vector *file = &input->bytes[index];
        vector_reserve(&input->memory, file, file->count + GROWTH_BYTES);
        file->count = LLVMFuzzerMutate(file->items, file->count, file->count + GROWTH_BYTES);
    } else {
        change_class(input, index, &random);
    }
    size = bundle_write(input, bytes, room);
    bundle_free(input);
    return size;
}
