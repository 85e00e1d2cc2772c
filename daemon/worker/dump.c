#include "daemon/worker/dump.h"

#include <ctype.h>
#include <err.h>
#include <limits.h>
#include <sodium/utils.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Workers may dump the same kernel at once, and may be killed, so a file gets its name only when
 * it is whole. */
typedef struct dump_file {
    char path[PATH_MAX];
    char draft_path[PATH_MAX];
    FILE *stream;
} dump_file;

static const char *dump_folder(void) {
    const char *folder = getenv("GPUJIT_DUMP_DIR");
    return folder && *folder ? folder : NULL;
}

compile_listing dump_listing(void) {
    return dump_folder() ? LISTING_ASM : LISTING_NONE;
}

static digest key_digest(const kernel_key *key) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, key->signature.bytes, sizeof(digest));
    for (uint32_t index = 0; index < key->classes.count; index++) {
        crypto_hash_sha256_update(&state, key->classes.items[index].digest.bytes, sizeof(digest));
    }
    digest whole;
    crypto_hash_sha256_final(&state, whole.bytes);
    return whole;
}

static bool dump_open(dump_file *self, const char *folder, const digest *key, const char *suffix) {
    char name[2 * sizeof key->bytes + 1];
    sodium_bin2hex(name, sizeof name, key->bytes, sizeof key->bytes);
    if (snprintf(self->path, PATH_MAX, "%s/%s.%s", folder, name, suffix) >= PATH_MAX ||
        snprintf(self->draft_path, PATH_MAX, "%s.%d", self->path, gettid()) >= PATH_MAX) {
        warnx("GPUJIT_DUMP_DIR is too long");
        return false;
    }
    self->stream = fopen(self->draft_path, "we");
    if (!self->stream) {
        warn("cannot write %s", self->path);
    }
    return self->stream;
}

static bool dump_close(dump_file *self) {
    bool failed = ferror(self->stream);
    if (fclose(self->stream) != 0 || failed || rename(self->draft_path, self->path) != 0) {
        warn("cannot write %s", self->path);
        unlink(self->draft_path);
        return false;
    }
    return true;
}

/* A name comes from the client, and a line break in it would end the comment. */
static void put_name(FILE *stream, const char *name) {
    for (; *name; name++) {
        fputc(isprint((unsigned char)*name) ? *name : '?', stream);
    }
}

void dump_kernel(const kernel_key *key, const char *class_name, const char *method_name,
                 const compiled_kernel *kernel) {
    const char *folder = dump_folder();
    if (!folder) {
        return;
    }
    digest name = key_digest(key);
    dump_file file;
    if (!dump_open(&file, folder, &name, "co")) {
        return;
    }
    fwrite(kernel->code, 1, kernel->code_bytes, file.stream);

    /* The listing is last, so that whoever finds one also finds its code. */
    if (!dump_close(&file) || !dump_open(&file, folder, &name, "s")) {
        return;
    }
    fputs("// ", file.stream);
    put_name(file.stream, class_name);
    fputc('.', file.stream);
    put_name(file.stream, method_name);
    fprintf(file.stream, "\n%s", kernel->listing);
    dump_close(&file);
}
