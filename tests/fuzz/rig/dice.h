/* Random numbers that a seed repeats (SplitMix64). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t roll_bits(dice *self) {
    uint64_t bits = self->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* From zero up to `sides`, which is not included unless it is zero. */
static inline uint32_t roll(dice *self, uint64_t sides) {
    return sides ? (uint32_t)(roll_bits(self) % sides) : 0;
}

static inline bool one_in(dice *self, uint32_t sides) {
    return roll(self, sides) == 0;
}
