#include "daemon/device/cpu/stack_space.h"
#include "protocol/limits.h"

#include <criterion/criterion.h>
#include <sys/mman.h>

#define OFFSET MIB
#define ROOM (100 * MIB)

static uint8_t *heap;
static stack_space space;
static rpc_error error;

static void start(void) {
    heap = mmap(NULL, OFFSET + ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stack_space_init(&space, (device_host){.heap = heap, .own_offset = OFFSET, .own_bytes = ROOM});
}

TestSuite(stack_space, .init = start);

/* Returns what the area's last byte held, and leaves a one there. */
static uint8_t use_once(uint64_t bytes) {
    stack_area *area = stack_space_take(&space, bytes, &error);
    uint8_t *last = heap + area->offset + bytes - 1;
    uint8_t found = *last;
    *last = 1;
    stack_space_give_back(&space, area);
    return found;
}

Test(stack_space, keeps_a_small_area_for_the_next_run_and_frees_a_large_one) {
    cr_assert_eq(use_once(4 * MIB), 0);
    cr_assert_eq(use_once(4 * MIB), 1);
    cr_assert_eq(use_once(ROOM), 0);
    cr_assert_eq(use_once(ROOM), 0);
}

Test(stack_space, has_a_taker_wait_for_room_unless_there_can_never_be_any) {
    stack_area *first = stack_space_take(&space, 40 * MIB, &error);
    stack_area *second = stack_space_take(&space, 40 * MIB, &error);
    cr_assert(first->offset == OFFSET && second->offset == OFFSET + 40 * MIB);
    cr_assert(!stack_space_take(&space, 40 * MIB, &error) && error.code == RPC_OK);
    stack_space_give_back(&space, first);
    stack_area *third = stack_space_take(&space, 40 * MIB, &error);
    cr_assert_eq(third->offset, OFFSET);
    stack_space_give_back(&space, second);
    stack_space_give_back(&space, third);
    cr_assert(!stack_space_take(&space, ROOM + 1, &error) && error.code == RPC_SYSTEM);
}
