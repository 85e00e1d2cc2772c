/* Text that someone else wrote: making it safe to show, and finding what a slip was meant for. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Rewrites it in place as printable UTF-8, which is never longer. A class file's surrogate pair
 * becomes its character. Whatever could move a cursor, break a line or reverse the text around it,
 * and each byte that is not UTF-8, becomes a question mark. */
void text_make_printable(char *text);

/* Of the words offered, the one that is fewest edits from `wanted`, whatever their case. */
typedef struct nearest_word {
    const char *wanted;
    uint32_t distance;
    char choice[64]; /* empty until one has been offered */
} nearest_word;

/* `choice` is what to suggest if `word` is the nearest. The earliest wins a tie. */
void nearest_offer(nearest_word *self, const char *word, const char *choice);
