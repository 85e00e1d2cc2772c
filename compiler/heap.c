#include "compiler/heap.h"

static const struct {
    char letter;
    uint8_t shift;
} elements[HEAP_CLASS_COUNT] = {
#define X(name, letter, shift) [HEAP_##name##_ARRAY] = {letter, shift},
    HEAP_ARRAY_CLASSES(X)
#undef X
        [HEAP_REFERENCE] = {'L', 2},
};

heap_class heap_array_class(char letter) {
    heap_class found = HEAP_BOOLEAN_ARRAY;
    while (found != HEAP_REFERENCE && elements[found].letter != letter) {
        found++;
    }
    return found;
}

heap_class heap_class_of_descriptor(const char *descriptor) {
    return descriptor[0] == '[' ? heap_array_class(descriptor[1]) : HEAP_REFERENCE;
}

char heap_element_letter(heap_class array) {
    return elements[array].letter;
}

unsigned heap_element_shift(heap_class array) {
    return elements[array].shift;
}
