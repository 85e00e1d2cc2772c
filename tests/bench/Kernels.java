/** The kernels that the speed goals are stated on. They are plain Java, and must not be tuned for gpujit. */
final class Kernels {
    private Kernels() {
    }

    static void saxpy(float a, float[] x, float[] y, float[] out, int i) {
        out[i] = a * x[i] + y[i];
    }

    /** One step of all-pairs gravity; positions and velocities are x, y, z triples. */
    static void nbody(float[] pos, float[] vel, float[] newPos, float[] newVel, int body) {
        final float dt = 0.005f;
        int self = body * 3;
        float ax = 0, ay = 0, az = 0;
        for (int other = 0; other < pos.length; other += 3) {
            float dx = pos[other] - pos[self];
            float dy = pos[other + 1] - pos[self + 1];
            float dz = pos[other + 2] - pos[self + 2];
            float inverse = 1f / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + 1f);
            float pull = 5f * inverse * inverse * inverse;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        newVel[self] = vel[self] + ax * dt;
        newVel[self + 1] = vel[self + 1] + ay * dt;
        newVel[self + 2] = vel[self + 2] + az * dt;
        newPos[self] = pos[self] + vel[self] * dt;
        newPos[self + 1] = pos[self + 1] + vel[self + 1] * dt;
        newPos[self + 2] = pos[self + 2] + vel[self + 2] * dt;
    }

    static void mandelbrot(int size, int[] out, int pixel) {
        float cx = (pixel % size) * 3f / size - 2f;
        float cy = (pixel / size) * 3f / size - 1.5f;
        float x = 0, y = 0;
        int steps = 0;
        while (steps < 256 && x * x + y * y <= 4f) {
            float next = x * x - y * y + cx;
            y = 2f * x * y + cy;
            x = next;
            steps++;
        }
        out[pixel] = steps;
    }

    static double normalCdf(double d) {
        double k = 1 / (1 + 0.2316419 * Math.abs(d));
        double series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937
                + k * (-1.821255978 + k * 1.330274429))));
        double tail = 0.3989422804014327 * Math.exp(-0.5 * d * d) * series;
        return d > 0 ? 1 - tail : tail;
    }

    static void blackScholes(double[] spot, double[] strike, double[] years, double[] call, int i) {
        final double rate = 0.02, volatility = 0.3;
        double spread = volatility * Math.sqrt(years[i]);
        double d1 = (Math.log(spot[i] / strike[i]) + (rate + 0.5 * volatility * volatility) * years[i]) / spread;
        call[i] = spot[i] * normalCdf(d1) - strike[i] * Math.exp(-rate * years[i]) * normalCdf(d1 - spread);
    }

    static void matmul(int n, float[] a, float[] b, float[] c, int cell) {
        int row = cell / n, column = cell % n;
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + column];
        }
        c[cell] = sum;
    }

    /** A 5 by 5 convolution that clamps at the image's edges. */
    static void blur(int size, float[] weights, float[] in, float[] out, int pixel) {
        int x = pixel % size, y = pixel / size;
        float sum = 0;
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -2; dx <= 2; dx++) {
                int sx = Math.min(Math.max(x + dx, 0), size - 1);
                int sy = Math.min(Math.max(y + dy, 0), size - 1);
                sum += weights[(dy + 2) * 5 + dx + 2] * in[sy * size + sx];
            }
        }
        out[pixel] = sum;
    }

    /** Estimates a quarter circle's area from one xorshift stream per work item. */
    static void monteCarlo(int[] hits, int stream) {
        long state = stream * 0x9E3779B97F4A7C15L + 1;
        int inside = 0;
        for (int draw = 0; draw < 256; draw++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            float x = ((int) state >>> 8) / 16777216f;
            float y = (int) (state >>> 40) / 16777216f;
            if (x * x + y * y <= 1f) {
                inside++;
            }
        }
        hits[stream] = inside;
    }

    /** Sparse matrix times vector, in compressed rows of uneven length. */
    static void spmv(int[] starts, int[] columns, float[] values, float[] x, float[] y, int row) {
        float sum = 0;
        for (int at = starts[row]; at < starts[row + 1]; at++) {
            sum += values[at] * x[columns[at]];
        }
        y[row] = sum;
    }
}
