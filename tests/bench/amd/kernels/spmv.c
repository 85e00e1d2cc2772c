#include "kernel.h"

KERNEL void kernel(ARRAY(const int) starts, ARRAY(const int) columns, ARRAY(const float) values,
                   ARRAY(const float) x, ARRAY(float) y, int items) {
    int row = work_item();
    if (row >= items) {
        return;
    }
    float sum = 0;
    for (int at = starts[row]; at < starts[row + 1]; at++) {
        sum += values[at] * x[columns[at]];
    }
    y[row] = sum;
}
