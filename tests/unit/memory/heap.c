#include "compiler/ir/operations.h"
#include "compiler/support/text.h"
#include "tests/unit/memory/runner.h"

#include <stdalign.h>

enum {
    HEAP_BYTES = 32 << 20
};

static alignas(HEAP_ALIGNMENT) uint8_t heap[HEAP_BYTES];
static size_t used;

void clear_heap(void) {
    memset(heap, 0, used);
    used = sizeof(heap_header);
}

heap_header *header_of(uint64_t reference) {
    return (heap_header *)(heap + reference * HEAP_ALIGNMENT);
}

uint32_t new_array(heap_class kind, int32_t length) {
    uint32_t reference = (uint32_t)(used / HEAP_ALIGNMENT);
    size_t bytes = sizeof(heap_header) + ((size_t)length << heap_element_shift(kind));
    used += (bytes + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
    if (used > sizeof heap) {
        cr_assert_fail("the heap is full");
    }
    *header_of(reference) = (heap_header){.class_id = kind, .length = length};
    return reference;
}

static uint8_t *place_of(uint64_t array, heap_class kind, int32_t index) {
    return (uint8_t *)(header_of(array) + 1) + ((size_t)index << heap_element_shift(kind));
}

uint64_t element(uint64_t array, heap_class kind, int32_t index) {
    uint64_t bits = 0;
    memcpy(&bits, place_of(array, kind, index), 1U << heap_element_shift(kind));
    return bits;
}

void set_element(uint64_t array, heap_class kind, int32_t index, uint64_t bits) {
    memcpy(place_of(array, kind, index), &bits, 1U << heap_element_shift(kind));
}

uint32_t choices(void) {
    uint32_t array = new_array(HEAP_BOOLEAN_ARRAY, item_count);
    for (int32_t item = 0; item < item_count; item++) {
        set_element(array, HEAP_BOOLEAN_ARRAY, item, is_chosen(item));
    }
    return array;
}

static const char *fill_in(arena *memory, const char *source, heap_class kind) {
    text filled = {.memory = memory};
    const char letter[] = {heap_element_letter(kind), '\0'};
    for (const char *mark; (mark = strchr(source, '$')); source = mark + 2) {
        text_append(&filled, "%.*s%s", (int)(mark - source), source,
                    mark[1] == 'K' ? letter : ir_types[ir_type_of_letter(*letter)].name);
    }
    text_append(&filled, "%s", source);
    return text_string(&filled);
}

void run_kernel(const char *source, heap_class kind, uint32_t max_registers,
                const uint64_t *arguments) {
    arena memory = arena_make(SIZE_MAX);
    compile_request request = {.target = target_find(target_name()),
                               .dimensions = 1,
                               .ir_source = fill_in(&memory, source, kind),
                               .max_registers = max_registers,
                               .check = true,
                               .listing = LISTING_ASM};
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    cr_assert(kernel, "%s in\n%s", error.message, request.ir_source);
    launch(kernel, heap, used, arguments);
    compiled_kernel_free(kernel);
    arena_release(&memory);
}
