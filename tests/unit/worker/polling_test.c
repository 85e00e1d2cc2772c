#include "daemon/polling.h"

#include <criterion/criterion.h>

typedef struct event {
    bool has_come;
    bool was_polled;
} event;

static bool has_come(void *context) {
    event *self = context;
    self->was_polled = true;
    return self->has_come;
}

static int count_polls(polling *habit, int waits, bool comes) {
    int polls = 0;
    for (int wait = 0; wait < waits; wait++) {
        event awaited = {.has_come = comes};
        bool is_over = poll_briefly(habit, has_come, &awaited);
        cr_assert_eq(is_over, comes && awaited.was_polled);
        polls += awaited.was_polled;
    }
    return polls;
}

Test(polling, grows_rare_while_it_is_no_use_and_comes_back) {
    polling habit = {0};
    cr_assert_eq(count_polls(&habit, 100, true), 100);
    cr_assert_leq(count_polls(&habit, 1000, false), 11);
    count_polls(&habit, 256, true);
    cr_assert_eq(count_polls(&habit, 100, true), 100);
}
