// The benchmark's kernels as one would write them in ISPC: whatever can be uniform is, so a grid is
// a loop over rows around a foreach over columns. Each operation rounds as Java's does, in Java's
// order. What Kernels.java is given as a constant is one here too.
//
// Each takes a range of work items, its Workload's size, its inputs and then its outputs.

#define RANGE uniform int begin, uniform int end, uniform int size
#define INPUT const uniform

export uniform int lane_count() {
    return programCount;
}

export void saxpy(RANGE, INPUT float x[], INPUT float y[], uniform float out[]) {
    foreach (i = begin ... end) {
        out[i] = 2.0f * x[i] + y[i];
    }
}

export void nbody(RANGE, INPUT float positions[], INPUT float velocities[],
                  uniform float new_positions[], uniform float new_velocities[]) {
    const uniform float dt = 0.005f;
    foreach (body = begin ... end) {
        int self = body * 3;
        float x = positions[self], y = positions[self + 1], z = positions[self + 2];
        float ax = 0, ay = 0, az = 0;
        for (uniform int other = 0; other < size * 3; other += 3) {
            float dx = positions[other] - x;
            float dy = positions[other + 1] - y;
            float dz = positions[other + 2] - z;
            float inverse = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + 1.0f);
            float pull = 5.0f * inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        float vx = velocities[self], vy = velocities[self + 1], vz = velocities[self + 2];
        new_velocities[self] = vx + ax * dt;
        new_velocities[self + 1] = vy + ay * dt;
        new_velocities[self + 2] = vz + az * dt;
        new_positions[self] = x + vx * dt;
        new_positions[self + 1] = y + vy * dt;
        new_positions[self + 2] = z + vz * dt;
    }
}

export void mandelbrot(RANGE, uniform int out[]) {
    const uniform int side = 1024;
    for (uniform int row = begin / side; row < end / side; row++) {
        uniform float cy = row * 3.0f / side - 1.5f;
        foreach (column = 0 ... side) {
            float cx = column * 3.0f / side - 2.0f;
            float x = 0, y = 0;
            int steps = 0;
            while (and(steps < 256, x * x + y * y <= 4.0f)) {
                // Lanes that have escaped never read these again, so they need no blend.
                unmasked {
                    float next = x * x - y * y + cx;
                    y = 2.0f * x * y + cy;
                    x = next;
                }
                steps++;
            }
            out[row * side + column] = steps;
        }
    }
}

static inline double normal_cdf(double d) {
    double k = 1.0d0 / (1.0d0 + 0.2316419d0 * abs(d));
    double high = 1.781477937d0 + k * (-1.821255978d0 + k * 1.330274429d0);
    double series = k * (0.31938153d0 + k * (-0.356563782d0 + k * high));
    double tail = 0.3989422804014327d0 * exp(-0.5d0 * d * d) * series;
    return select(d > 0, 1.0d0 - tail, tail);
}

// exp and log are ISPC's own.
export void blackscholes(RANGE, INPUT double spot[], INPUT double strike[], INPUT double years[],
                         uniform double prices[]) {
    const uniform double rate = 0.02d0, volatility = 0.3d0;
    foreach (i = begin ... end) {
        double spread = volatility * sqrt(years[i]);
        double drift = (rate + 0.5d0 * volatility * volatility) * years[i];
        double d1 = (log(spot[i] / strike[i]) + drift) / spread;
        prices[i] =
            spot[i] * normal_cdf(d1) - strike[i] * exp(-rate * years[i]) * normal_cdf(d1 - spread);
    }
}

export void matmul(RANGE, INPUT float a[], INPUT float b[], uniform float c[]) {
    for (uniform int row = begin / size; row < end / size; row++) {
        foreach (column = 0 ... size) {
            float sum = 0;
            for (uniform int k = 0; k < size; k++) {
                sum += a[row * size + k] * b[k * size + column];
            }
            c[row * size + column] = sum;
        }
    }
}

export void blur(RANGE, INPUT float weights[], INPUT float image[], uniform float out[]) {
    for (uniform int y = begin / size; y < end / size; y++) {
        foreach (x = 0 ... size) {
            float sum = 0;
            for (uniform int dy = -2; dy <= 2; dy++) {
                INPUT float *uniform row = image + clamp(y + dy, 0, size - 1) * size;
                for (uniform int dx = -2; dx <= 2; dx++) {
                    sum += weights[(dy + 2) * 5 + dx + 2] * row[clamp(x + dx, 0, size - 1)];
                }
            }
            out[y * size + x] = sum;
        }
    }
}

export void montecarlo(RANGE, uniform int hits[]) {
    foreach (stream = begin ... end) {
        unsigned int64 state = (unsigned int64)stream * 0x9E3779B97F4A7C15ull + 1;
        int inside = 0;
        for (uniform int draw = 0; draw < 256; draw++) {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            float x = (int)((unsigned int)state >> 8) / 16777216.0f;
            float y = (int)(state >> 40) / 16777216.0f;
            inside += select(x * x + y * y <= 1.0f, 1, 0);
        }
        hits[stream] = inside;
    }
}

// A lane takes a row. Spreading a row over the lanes would change the order of its sum.
export void spmv(RANGE, INPUT int starts[], INPUT int columns[], INPUT float values[],
                 INPUT float x[], uniform float y[]) {
    foreach (row = begin ... end) {
        int last = starts[row + 1];
        float sum = 0;
        for (int at = starts[row]; at < last; at++) {
            sum += values[at] * x[columns[at]];
        }
        y[row] = sum;
    }
}
