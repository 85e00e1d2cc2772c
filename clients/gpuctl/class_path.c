#include "clients/gpuctl/class_path.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Takes the next folder from a copy of the list. As for java, an empty one is the current one. */
static const char *next_folder(char **rest) {
    const char *folder = strsep(rest, ":");
    return folder && !*folder ? "." : folder;
}

class_path class_path_open(const char *folders) {
    char *copy = copy_string(folders);
    char *rest = copy;
    for (const char *folder = next_folder(&rest); folder; folder = next_folder(&rest)) {
        struct stat status;
        if (stat(folder, &status) < 0) {
            err(EXIT_FAILURE, "cannot use %s in the class path", folder);
        }
        if (!S_ISDIR(status.st_mode)) {
            errx(EXIT_FAILURE, "%s in the class path is not a folder; unpack a jar with 'jar xf'",
                 folder);
        }
    }
    free(copy);
    return (class_path){.folders = folders};
}

void class_path_close(class_path *self) {
    for (size_t index = 0; index < self->lookup_count; index++) {
        free(self->lookups[index].name);
        if (self->lookups[index].file) {
            class_file_free(self->lookups[index].file);
        }
    }
    free(self->lookups);
}

/* NULL if there is no such file. */
static class_file *load(const char *path, const char *name) {
    FILE *stream = fopen(path, "rb");
    if (!stream && (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)) {
        return NULL;
    }
    uint8_t *bytes = allocate(MAX_CLASS_BYTES + 1, 1);
    size_t size = stream ? fread(bytes, 1, MAX_CLASS_BYTES + 1, stream) : 0;
    if (!stream || ferror(stream)) {
        err(EXIT_FAILURE, "cannot read %s", path);
    }
    fclose(stream);
    if (size > MAX_CLASS_BYTES) {
        errx(EXIT_FAILURE, "%s is larger than the limit of %d MiB", path,
             (int)(MAX_CLASS_BYTES / MIB));
    }

    compile_error error;
    class_file *file = class_file_parse(bytes, size, &error);
    free(bytes);
    if (!file) {
        errx(EXIT_FAILURE, "%s: %s", path, error.message);
    }
    if (strcmp(file->name, name) != 0) {
        errx(EXIT_FAILURE,
             "%s holds %s, not %s; the class path must be the root of the package folders", path,
             file->name, name);
    }
    return file;
}

static class_file *search(const class_path *self, const char *name) {
    class_file *file = NULL;
    char *copy = copy_string(self->folders);
    char *rest = copy;
    for (const char *folder = next_folder(&rest); folder && !file; folder = next_folder(&rest)) {
        size_t size = strlen(folder) + strlen(name) + sizeof "/.class";
        char *path = allocate(size, 1);
        snprintf(path, size, "%s/%s.class", folder, name);
        file = load(path, name);
        free(path);
    }
    free(copy);
    return file;
}

const class_file *class_path_find(void *path, const char *name) {
    class_path *self = path;
    for (size_t index = 0; index < self->lookup_count; index++) {
        if (strcmp(self->lookups[index].name, name) == 0) {
            return self->lookups[index].file;
        }
    }
    class_lookup lookup = {copy_string(name), search(self, name)};
    self->lookups = reallocate(self->lookups, (self->lookup_count + 1) * sizeof lookup);
    self->lookups[self->lookup_count++] = lookup;
    return lookup.file;
}
