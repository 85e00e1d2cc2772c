#include "daemon/worker/lru.h"

#include <criterion/criterion.h>

static lru_entry entries[4];
static bool destroyed[4];
static lru collection;

static void destroy(lru_entry *entry) {
    destroyed[entry - entries] = true;
}

static bool is(const lru_entry *entry, const void *wanted) {
    return entry == wanted;
}

static bool use(size_t index) {
    return lru_find(&collection, is, &entries[index]) != NULL;
}

Test(lru, the_least_recently_used_goes_first) {
    lru_init(&collection, 2, SIZE_MAX);
    lru_add(&collection, &entries[0], 1, destroy);
    lru_add(&collection, &entries[1], 1, destroy);
    cr_assert(use(0));
    lru_add(&collection, &entries[2], 1, destroy);
    cr_assert(use(0) && !use(1) && use(2));
    cr_assert(destroyed[1] && !destroyed[0]);
}

Test(lru, bytes_are_bounded_but_the_newest_always_stays) {
    lru_init(&collection, 10, 100);
    lru_add(&collection, &entries[0], 50, destroy);
    lru_add(&collection, &entries[1], 50, destroy);
    cr_assert_not(destroyed[0]);
    lru_add(&collection, &entries[2], 1, destroy);
    cr_assert(destroyed[0] && !destroyed[1]);
    lru_add(&collection, &entries[3], 1000, destroy);
    cr_assert(destroyed[1] && destroyed[2] && use(3));
}

Test(lru, an_evicted_entry_lasts_while_it_is_held) {
    lru_init(&collection, 1, SIZE_MAX);
    lru_add(&collection, &entries[0], 1, destroy);
    lru_hold(&entries[0]);
    lru_add(&collection, &entries[1], 1, destroy);
    cr_assert(!use(0) && !destroyed[0]);
    lru_let_go(&entries[0]);
    cr_assert(destroyed[0]);
}
