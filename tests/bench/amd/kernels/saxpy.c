#include "kernel.h"

KERNEL void kernel(float a, ARRAY(const float) x, ARRAY(const float) y, ARRAY(float) out,
                   int items) {
    int i = work_item();
    if (i >= items) {
        return;
    }
    out[i] = a * x[i] + y[i];
}
