#include "daemon/device/cpu/contest.h"

#include <criterion/criterion.h>

enum {
    FAST = 100,
    SLOW = 300
};

/* Plays all the rounds that are due at time zero, and counts them. */
static unsigned play(contest *self, uint64_t vector_ticks, uint64_t scalar_ticks) {
    unsigned rounds = 0;
    for (; contest_is_due(self, 0) && rounds < 1000; rounds++) {
        contest_record(self, vector_ticks, scalar_ticks, 0);
    }
    return rounds;
}

Test(contest, the_faster_version_wins_in_a_few_rounds) {
    contest vector_wins = {0};
    contest scalar_wins = {0};
    cr_expect_not(contest_favours_scalar(&scalar_wins));
    cr_expect_leq(play(&vector_wins, FAST, SLOW), 4);
    cr_expect_leq(play(&scalar_wins, SLOW, FAST), 4);
    cr_expect_not(contest_favours_scalar(&vector_wins));
    cr_expect(contest_favours_scalar(&scalar_wins));
}

Test(contest, one_interrupted_round_decides_nothing) {
    contest self = {0};
    contest_record(&self, 1000000000, SLOW, 0);
    play(&self, FAST, SLOW);
    cr_expect_not(contest_favours_scalar(&self));
}

Test(contest, rounds_take_under_a_hundredth_of_the_time_and_notice_a_change) {
    contest self = {0};
    play(&self, FAST, SLOW);
    cr_expect_not(contest_is_due(&self, 100ULL * (FAST + SLOW)));
    for (uint64_t now = 0; now < 10000ULL * (FAST + SLOW); now += FAST) {
        if (contest_is_due(&self, now)) {
            contest_record(&self, SLOW, FAST, now);
        }
    }
    cr_expect(contest_favours_scalar(&self));
}

Test(contest, equals_take_turns_to_go_first_and_then_rest) {
    contest self = {0};
    unsigned rounds = 0;
    for (; contest_is_due(&self, 0) && rounds < 1000; rounds++) {
        bool scalar_is_cold = contest_scalar_goes_first(&self);
        contest_record(&self, scalar_is_cold ? FAST : SLOW, scalar_is_cold ? SLOW : FAST, 0);
    }
    cr_expect(rounds > 8 && rounds < 64, "%u rounds", rounds);
}
