#include "tests/census/classes.h"

#include "tests/census/class_copy.h"

#include <err.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const class_file *load(arena *memory, const char *path, size_t size) {
    uint8_t *bytes = malloc(size + 1);
    FILE *stream = fopen(path, "rb");
    if (!bytes || !stream || fread(bytes, 1, size, stream) != size) {
        err(EXIT_FAILURE, "cannot read %s", path);
    }
    fclose(stream);
    compile_error error;
    const class_file *file = class_file_parse_in(memory, bytes, size, &error);
    if (!file) {
        errx(EXIT_FAILURE, "%s: %s", path, error.message);
    }
    free(bytes);
    return file;
}

static int compare_name(const void *name, const void *member) {
    return strcmp(name, ((const listed_class *)member)->original->name);
}

static int compare_classes(const void *left, const void *right) {
    return compare_name(((const listed_class *)left)->original->name, right);
}

class_list load_classes(arena *memory, char *folder, uint32_t max_callee_bytes) {
    class_list list = {memory, max_callee_bytes, {0}};
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *suffix = strrchr(entry->fts_name, '.');
        if (entry->fts_info == FTS_F && suffix && strcmp(suffix, ".class") == 0) {
            size_t size = (size_t)entry->fts_statp->st_size;
            vector_push(memory, &list.members,
                        (listed_class){load(memory, entry->fts_path, size), NULL});
        }
    }
    if (list.members.count == 0) {
        errx(EXIT_FAILURE, "there are no class files in %s", folder);
    }
    fts_close(walk);
    qsort(list.members.items, list.members.count, sizeof(listed_class), compare_classes);
    return list;
}

const class_file *find_in_list(void *list, const char *name) {
    const class_list *self = list;
    listed_class *found =
        bsearch(name, self->members.items, self->members.count, sizeof *found, compare_name);
    if (found && !found->stubbed) {
        class_builder copy = open_copy(self->memory, found->original);
        add_stubs(&copy, NULL, self->max_callee_bytes);
        found->stubbed = close_copy(&copy, found->original);
    }
    return found ? found->stubbed : NULL;
}
