/* The grammar of names and descriptors (JVMS 4.2 and 4.3). The reader tests each string here, so
 * that the rest of the compiler may walk them with descriptor_next and no checks. */
#pragma once

#include <stdbool.h>

enum {
    MAX_ARRAY_DIMENSIONS = 255,
    MAX_PARAMETER_WORDS = 255
};

/* An internal name such as "java/lang/Math", or an array's descriptor. */
bool is_class_name(const char *text);
bool is_field_name(const char *text);
bool is_method_name(const char *text);
bool is_field_descriptor(const char *text);
bool is_method_descriptor(const char *text);

/* How many words of a frame a value takes whose descriptor starts with `letter`. */
static inline unsigned descriptor_words(char letter) {
    return letter == 'J' || letter == 'D' ? 2 : 1;
}
