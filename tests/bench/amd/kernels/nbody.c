#include "kernel.h"

KERNEL void kernel(ARRAY(const float) position, ARRAY(const float) velocity,
                   ARRAY(float) new_position, ARRAY(float) new_velocity, int items) {
    int body = work_item();
    if (body >= items) {
        return;
    }
    const float dt = 0.005F;
    int self = body * 3;
    float ax = 0;
    float ay = 0;
    float az = 0;
    for (int other = 0; other < items * 3; other += 3) {
        float dx = position[other] - position[self];
        float dy = position[other + 1] - position[self + 1];
        float dz = position[other + 2] - position[self + 2];
        float inverse = 1 / __builtin_sqrtf(dx * dx + dy * dy + dz * dz + 1);
        float pull = 5 * inverse * inverse * inverse;
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    new_velocity[self] = velocity[self] + ax * dt;
    new_velocity[self + 1] = velocity[self + 1] + ay * dt;
    new_velocity[self + 2] = velocity[self + 2] + az * dt;
    new_position[self] = position[self] + velocity[self] * dt;
    new_position[self + 1] = position[self + 1] + velocity[self + 1] * dt;
    new_position[self + 2] = position[self + 2] + velocity[self + 2] * dt;
}
