#include "kernel.h"

KERNEL void kernel(int size, ARRAY(int) out, int items) {
    int pixel = work_item();
    if (pixel >= items) {
        return;
    }
    int column = pixel % size;
    int row = pixel / size;
    float cx = (float)column * 3 / (float)size - 2;
    float cy = (float)row * 3 / (float)size - 1.5F;
    float x = 0;
    float y = 0;
    int steps = 0;
    while (steps < 256 && x * x + y * y <= 4) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        steps++;
    }
    out[pixel] = steps;
}
