#include "compiler/library/library.h"

#include <stdlib.h>
#include <string.h>

static int compare_name(const void *name, const void *entry) {
    return strcmp(name, ((const library_entry *)entry)->name);
}

const library_entry *library_find(const char *name) {
    return bsearch(name, library_entries, library_entry_count, sizeof *library_entries,
                   compare_name);
}
