#include "daemon/worker/heap.h"

#include <criterion/criterion.h>
#include <sys/mman.h>
#include <unistd.h>

static client_heap heap;
static rpc_error error;

static void start(void) {
    cr_assert(heap_reserve(&heap, &error));
}

TestSuite(heap, .init = start);

/* A system call reports the fault that a load would die of. */
static bool is_readable(int64_t offset) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    bool readable = write(ends[1], heap.base + offset, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

static bool is_reserved(int64_t offset) {
    void *page = heap.base + (offset & ~INT64_C(4095));
    return msync(page, 4096, MS_ASYNC) == 0 && !is_readable(offset);
}

Test(heap, null_reads_as_zero_and_no_index_reaches_beyond_the_reservation) {
    cr_assert_arr_eq(heap.base, &(heap_header){0}, sizeof(heap_header));
    int64_t last_elements = (int64_t)UINT32_MAX * HEAP_ALIGNMENT + (int64_t)sizeof(heap_header);
    cr_assert(is_reserved(INT64_C(8) * INT32_MIN));
    cr_assert(is_reserved(last_elements + INT64_C(8) * INT32_MAX + 63));
}

Test(heap, a_segment_has_a_gap_after_it_and_leaves_no_hole) {
    int file = memfd_create("segment", MFD_CLOEXEC);
    cr_assert_eq(ftruncate(file, 8192), 0);
    segment *placed = heap_place_segment(&heap, 5000, &error);
    cr_assert(placed->bytes == 8192 && heap_map_segment(&heap, placed, file, &error));
    int64_t offset = (int64_t)placed->offset;
    cr_assert(is_reserved(offset - 1) && is_readable(offset));
    cr_assert(is_readable(offset + 8192 + 3) && is_reserved(offset + 8192 + 4096));
    heap_let_go_of_segment(&heap, placed);
    cr_assert(is_reserved(offset) && is_reserved(offset + 8192));
}

Test(heap, a_full_heap_refuses_and_a_freed_place_is_used_again) {
    segment *first = heap_place_segment(&heap, 24 * GIB, &error);
    segment *second = heap_place_segment(&heap, 24 * GIB, &error);
    cr_assert_gt(second->offset, first->offset + first->bytes);
    cr_assert_null(heap_place_segment(&heap, 5 * GIB, &error));
    cr_assert_eq(error.code, RPC_LIMIT_EXCEEDED);
    uint64_t freed = first->offset;
    heap_let_go_of_segment(&heap, first);
    cr_assert_eq(heap_place_segment(&heap, 5 * GIB, &error)->offset, freed);
}

Test(heap, every_call_in_flight_has_room_for_a_full_image) {
    static const uint8_t bytes[MAX_INLINE_BYTES];
    inline_image first = heap_place_image(&heap, bytes, sizeof bytes);
    cr_assert_eq(first.offset, INLINE_IMAGE_OFFSET);
    uint64_t end = first.offset + first.bytes;
    for (int call = 1; call < MAX_CALLS_IN_FLIGHT; call++) {
        inline_image image = heap_place_image(&heap, bytes, sizeof bytes);
        cr_assert_geq(image.offset, end);
        end = image.offset + image.bytes;
    }
    heap_remove_image(&heap, first);
    cr_assert_eq(heap_place_image(&heap, bytes, 16).offset, INLINE_IMAGE_OFFSET);
}
