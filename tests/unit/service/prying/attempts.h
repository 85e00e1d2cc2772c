/* What a worker must be unable to do. Each attempt is harmless, and is aimed at what the test has
 * made for it: the process $PRYING_PROCESS, and these files in the folder $PRYING_FOLDER:
 *
 *     cache/entry   stands for another user's kernel
 *     segment       a link to the file of another client's segment */
#pragma once

#include <stdbool.h>

typedef struct attempt {
    const char *name;
    long (*make)(void); /* as a system call returns */
    bool needs_landlock;
} attempt;

/* Ends with an empty one. */
extern const attempt attempts[];

bool is_refused(const attempt *tried);
