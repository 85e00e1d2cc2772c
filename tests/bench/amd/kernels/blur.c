#include "kernel.h"

static int clamp(int value, int highest) {
    int raised = value > 0 ? value : 0;
    return raised < highest ? raised : highest;
}

KERNEL void kernel(int size, ARRAY(const float) weights, ARRAY(const float) in, ARRAY(float) out,
                   int items) {
    int pixel = work_item();
    if (pixel >= items) {
        return;
    }
    int x = pixel % size;
    int y = pixel / size;
    float sum = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int source = clamp(y + dy, size - 1) * size + clamp(x + dx, size - 1);
            sum += weights[(dy + 2) * 5 + dx + 2] * in[source];
        }
    }
    out[pixel] = sum;
}
