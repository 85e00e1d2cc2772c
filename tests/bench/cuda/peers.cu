// The benchmark's kernels as one would write them in CUDA: a thread for each work item, no checks
// but the one for the end of the grid, and arrays that are known not to overlap. Each operation
// rounds as Java's does, in Java's order. What Kernels.java is given as a constant is one here too.
//
// Each takes the number of work items, its Workload's size, its inputs and then its outputs.

#define KERNEL extern "C" __global__ void

template <typename Element> using Input = const Element *__restrict__;
template <typename Element> using Output = Element *__restrict__;

static __device__ unsigned work_item() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL saxpy(unsigned items, int, Input<float> x, Input<float> y, Output<float> out) {
    unsigned i = work_item();
    if (i < items) {
        out[i] = 2.0f * x[i] + y[i];
    }
}

KERNEL nbody(unsigned items, int bodies, Input<float3> positions, Input<float3> velocities,
             Output<float3> new_positions, Output<float3> new_velocities) {
    unsigned body = work_item();
    if (body >= items) {
        return;
    }
    const float dt = 0.005f;
    float3 self = positions[body];
    float ax = 0, ay = 0, az = 0;
#pragma unroll 8
    for (int index = 0; index < bodies; index++) {
        float3 other = positions[index];
        float dx = other.x - self.x;
        float dy = other.y - self.y;
        float dz = other.z - self.z;
        float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 1.0f);
        float pull = 5.0f * inverse * inverse * inverse;
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    float3 velocity = velocities[body];
    new_velocities[body] = {velocity.x + ax * dt, velocity.y + ay * dt, velocity.z + az * dt};
    new_positions[body] = {self.x + velocity.x * dt, self.y + velocity.y * dt,
                           self.z + velocity.z * dt};
}

KERNEL mandelbrot(unsigned items, int, Output<int> out) {
    const unsigned side = 1024;
    unsigned pixel = work_item();
    if (pixel >= items) {
        return;
    }
    float cx = (pixel % side) * 3.0f / side - 2.0f;
    float cy = (pixel / side) * 3.0f / side - 1.5f;
    float x = 0, y = 0;
    int steps = 0;
#pragma unroll 4
    for (; steps < 256; steps++) {
        float xx = x * x, yy = y * y;
        if (!(xx + yy <= 4.0f)) {
            break;
        }
        y = 2.0f * x * y + cy;
        x = xx - yy + cx;
    }
    out[pixel] = steps;
}

static __device__ double normal_cdf(double d) {
    double k = 1 / (1 + 0.2316419 * fabs(d));
    double series =
        k * (0.31938153 +
             k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    double tail = 0.3989422804014327 * exp(-0.5 * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

// exp and log are CUDA's own.
KERNEL blackscholes(unsigned items, int, Input<double> spot, Input<double> strike,
                    Input<double> years, Output<double> call) {
    unsigned i = work_item();
    if (i >= items) {
        return;
    }
    const double rate = 0.02, volatility = 0.3;
    double spread = volatility * sqrt(years[i]);
    double d1 =
        (log(spot[i] / strike[i]) + (rate + 0.5 * volatility * volatility) * years[i]) / spread;
    call[i] =
        spot[i] * normal_cdf(d1) - strike[i] * exp(-rate * years[i]) * normal_cdf(d1 - spread);
}

KERNEL matmul(unsigned items, int order, Input<float> a, Input<float> b, Output<float> c) {
    unsigned cell = work_item();
    if (cell >= items) {
        return;
    }
    const float *row = a + cell / order * order;
    const float *column = b + cell % order;
    float sum = 0;
#pragma unroll 8
    for (int k = 0; k < order; k++) {
        sum += row[k] * column[k * order];
    }
    c[cell] = sum;
}

KERNEL blur(unsigned items, int side, Input<float> weights, Input<float> in, Output<float> out) {
    unsigned pixel = work_item();
    if (pixel >= items) {
        return;
    }
    int x = pixel % side, y = pixel / side;
    float sum = 0;
#pragma unroll
    for (int dy = -2; dy <= 2; dy++) {
        const float *row = in + min(max(y + dy, 0), side - 1) * side;
#pragma unroll
        for (int dx = -2; dx <= 2; dx++) {
            sum += weights[(dy + 2) * 5 + dx + 2] * row[min(max(x + dx, 0), side - 1)];
        }
    }
    out[pixel] = sum;
}

KERNEL montecarlo(unsigned items, int, Output<int> hits) {
    unsigned stream = work_item();
    if (stream >= items) {
        return;
    }
    unsigned long long state = stream * 0x9E3779B97F4A7C15ull + 1;
    int inside = 0;
#pragma unroll 8
    for (int draw = 0; draw < 256; draw++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        float x = (unsigned(state) >> 8) * 0x1p-24f;
        float y = unsigned(state >> 40) * 0x1p-24f;
        inside += x * x + y * y <= 1.0f;
    }
    hits[stream] = inside;
}

KERNEL spmv(unsigned items, int, Input<int> starts, Input<int> columns, Input<float> values,
            Input<float> x, Output<float> y) {
    unsigned row = work_item();
    if (row >= items) {
        return;
    }
    int end = starts[row + 1];
    float sum = 0;
#pragma unroll 4
    for (int at = starts[row]; at < end; at++) {
        sum += values[at] * x[columns[at]];
    }
    y[row] = sum;
}
