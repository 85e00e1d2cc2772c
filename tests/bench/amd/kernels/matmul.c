#include "kernel.h"

KERNEL void kernel(int n, ARRAY(const float) a, ARRAY(const float) b, ARRAY(float) c, int items) {
    int cell = work_item();
    if (cell >= items) {
        return;
    }
    int row = cell / n;
    int column = cell % n;
    float sum = 0;
    for (int k = 0; k < n; k++) {
        sum += a[row * n + k] * b[k * n + column];
    }
    c[cell] = sum;
}
