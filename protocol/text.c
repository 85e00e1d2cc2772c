#include "protocol/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST_WORD = 63 /* the rest of a longer one is not compared */
};

/* Returns the length of the UTF-8 sequence, which may be a surrogate's, or zero if it is none. */
static size_t decode(const uint8_t *text, uint32_t *character) {
    static const uint32_t least_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    *character = text[0];
    if (text[0] < 0xC0 || text[0] >= 0xF8) {
        return text[0] < 0x80;
    }
    size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    *character &= 0x7FU >> length;
    for (size_t index = 1; index < length; index++) {
        if ((text[index] & 0xC0) != 0x80) {
            return 0;
        }
        *character = *character << 6 | (text[index] & 0x3FU);
    }
    return *character < least_of_length[length] || *character > 0x10FFFF ? 0 : length;
}

static bool is_printable(uint32_t character) {
    static const uint32_t excluded[][2] = {
        {0x0000, 0x001F}, {0x007F, 0x009F}, /* controls */
        {0x2028, 0x202E}, {0x2066, 0x2069}, /* line separators, and changes of direction */
        {0xD800, 0xDFFF},
    };
    for (size_t index = 0; index < sizeof excluded / sizeof *excluded; index++) {
        if (character >= excluded[index][0] && character <= excluded[index][1]) {
            return false;
        }
    }
    return true;
}

void text_make_printable(char *text) {
    uint8_t *to = (uint8_t *)text;
    for (const uint8_t *from = to; *from;) {
        uint32_t character = 0;
        uint32_t low = 0;
        size_t length = decode(from, &character);
        if (length && character >> 10 == 0xD800 >> 10 && decode(from + length, &low) &&
            low >> 10 == 0xDC00 >> 10) {
            character = 0x10000 + ((character & 0x3FF) << 10 | (low & 0x3FF));
            *to++ = 0xF0 | character >> 18;
            for (int shift = 12; shift >= 0; shift -= 6) {
                *to++ = 0x80 | (character >> shift & 0x3F);
            }
            length *= 2;
        } else if (length && is_printable(character)) {
            memmove(to, from, length);
            to += length;
        } else {
            *to++ = '?';
        }
        from += MAX(length, 1);
    }
    *to = '\0';
}

static bool is_same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

/* Insertions, deletions, replacements and swaps of neighbours each count one. */
static uint32_t edit_distance(const char *left, const char *right) {
    size_t rows = strnlen(left, LONGEST_WORD);
    size_t columns = strnlen(right, LONGEST_WORD);
    uint32_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t row = 0; row <= rows; row++) {
        for (size_t column = 0; column <= columns; column++) {
            if (row == 0 || column == 0) {
                cost[row][column] = row + column;
                continue;
            }
            uint32_t least = cost[row - 1][column - 1];
            least += !is_same_letter(left[row - 1], right[column - 1]);
            least = MIN(least, 1 + MIN(cost[row - 1][column], cost[row][column - 1]));
            if (row > 1 && column > 1 && is_same_letter(left[row - 1], right[column - 2]) &&
                is_same_letter(left[row - 2], right[column - 1])) {
                least = MIN(least, 1 + cost[row - 2][column - 2]);
            }
            cost[row][column] = least;
        }
    }
    return cost[rows][columns];
}

void nearest_offer(nearest_word *self, const char *word, const char *choice) {
    uint32_t distance = edit_distance(self->wanted, word);
    if (!*self->choice || distance < self->distance) {
        self->distance = distance;
        snprintf(self->choice, sizeof self->choice, "%s", choice);
    }
}
