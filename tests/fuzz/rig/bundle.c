#include "tests/fuzz/rig/bundle.h"

#include "protocol/memory.h"

#include <assert.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

void bundle_parse(bundle *self, uint32_t index) {
    byte_vector bytes = self->bytes[index];
    self->files[index] =
        class_file_parse_in(&self->memory, bytes.items, bytes.count, &(compile_error){0});
}

static void add_file(bundle *self, const uint8_t *bytes, uint32_t size) {
    self->bytes[self->count] = (byte_vector){arena_copy(&self->memory, bytes, size), size, size};
    bundle_parse(self, self->count++);
}

static bundle *bundle_make(void) {
    bundle *self = allocate(1, sizeof *self);
    self->memory = arena_make(SIZE_MAX);
    return self;
}

bundle *bundle_read(const uint8_t *bytes, size_t size) {
    bundle *self = bundle_make();
    size_t at = MIN(size, sizeof self->header);
    memcpy(&self->header, bytes, at);
    while (self->count < MAX_BUNDLE_FILES && size - at >= 2) {
        uint32_t length = MIN((size_t)(bytes[at] | bytes[at + 1] << 8), size - at - 2);
        add_file(self, bytes + at + 2, length);
        at += 2 + length;
    }
    return self;
}

size_t bundle_write(const bundle *self, uint8_t *bytes, size_t room) {
    size_t at = MIN(room, sizeof self->header);
    memcpy(bytes, &self->header, at);
    for (const byte_vector *file = self->bytes; file < self->bytes + self->count; file++) {
        if (2 + file->count <= room - at) {
            bytes[at] = (uint8_t)file->count;
            bytes[at + 1] = (uint8_t)(file->count >> 8);
            memcpy(bytes + at + 2, file->items, file->count);
            at += 2 + file->count;
        }
    }
    return at;
}

void bundle_free(bundle *self) {
    arena_release(&self->memory);
    free(self);
}

class_file *bundle_class(const bundle *self, const char *name) {
    for (uint32_t index = 0; index < self->count; index++) {
        if (self->files[index] && strcmp(self->files[index]->name, name) == 0) {
            return self->files[index];
        }
    }
    return NULL;
}

const class_method *bundle_kernel(const bundle *self) {
    const class_file *owner = self->count ? self->files[0] : NULL;
    return owner && owner->method_count ? &owner->methods[self->header.method % owner->method_count]
                                        : NULL;
}

static void add_files(bundle *self, const char *name, const char *suffix) {
    glob_t found;
    glob(arena_format(&self->memory, FUZZ_SAMPLES "/sample/%s%s.class", name, suffix), 0, NULL,
         &found);
    assert(self->count + found.gl_pathc <= MAX_BUNDLE_FILES);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        static uint8_t bytes[MAX_BUNDLE_BYTES];
        FILE *file = must_exist(fopen(found.gl_pathv[index], "rbe"));
        size_t size = fread(bytes, 1, sizeof bytes, file);
        for (uint8_t *zeros; (zeros = memmem(bytes, size, "00Lambda", strlen("00Lambda")));) {
            memset(zeros, '$', 2); /* which Checkstyle allows in no name */
        }
        add_file(self, bytes, size);
        fclose(file);
    }
    globfree(&found);
}

bundle *bundle_of_sample(const char *name, const char *method) {
    bundle *self = bundle_make();
    self->header.options = BUNDLE_DERIVES | BUNDLE_HAS_JDK;
    add_files(self, name, "");
    add_files(self, name, "$*");
    assert(bundle_kernel(self));
    while (method && strcmp(bundle_kernel(self)->name, method) != 0) {
        self->header.method++;
        assert(self->header.method < self->files[0]->method_count);
    }
    return self;
}

static void visit_kernels(const char *name, void (*visit)(bundle *sample)) {
    bundle *sample = bundle_of_sample(name, NULL);
    bundle_header usual = sample->header;
    for (; usual.method < sample->files[0]->method_count; usual.method++) {
        sample->header = usual;
        if (bundle_kernel(sample)->flags & ACC_PUBLIC) {
            visit(sample);
        }
    }
    bundle_free(sample);
}

void for_each_sample(void (*visit)(bundle *sample)) {
    glob_t found;
    glob(FUZZ_SAMPLES "/sample/*.class", 0, NULL, &found);
    assert(found.gl_pathc > 0);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        char *name = strrchr(found.gl_pathv[index], '/') + 1;
        *strchr(name, '.') = '\0';
        if (!strchr(name, '$')) {
            visit_kernels(name, visit);
        }
    }
    globfree(&found);
}
