#include "kernel.h"

#include <stdint.h>

KERNEL void kernel(ARRAY(int) hits, int items) {
    int stream = work_item();
    if (stream >= items) {
        return;
    }
    uint64_t state = (uint64_t)stream * 0x9E3779B97F4A7C15 + 1;
    int inside = 0;
    for (int draw = 0; draw < 256; draw++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        float x = (float)(int)((uint32_t)state >> 8) / 16777216;
        float y = (float)(int)(state >> 40) / 16777216;
        if (x * x + y * y <= 1) {
            inside++;
        }
    }
    hits[stream] = inside;
}
