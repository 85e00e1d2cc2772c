import com.aparapi.Kernel;
import java.io.IOException;

/**
 * The benchmark's kernels for Aparapi. OpenCL may fuse a product with a sum in the same expression, so where the result
 * must be the JVM's to the bit, a product has a statement of its own.
 */
final class AparapiKernels {
    /** It divides each workload's number of items. */
    static final int GROUP_SIZE = 256;

    private AparapiKernels() {
    }

    static Kernel named(String name, AparapiPeer peer) throws IOException {
        switch (name) {
            case "saxpy":
                return saxpy(peer);
            case "nbody":
                return nbody(peer);
            case "mandelbrot":
                return mandelbrot(peer);
            case "blackscholes":
                return blackscholes(peer);
            case "matmul":
                return matmul(peer);
            case "blur":
                return blur(peer);
            case "montecarlo":
                return montecarlo(peer);
            case "spmv":
                return spmv(peer);
            default:
                throw new IllegalArgumentException("There is no kernel " + name);
        }
    }

    private static Kernel saxpy(AparapiPeer peer) throws IOException {
        float[] x = peer.nextFloats();
        float[] y = peer.nextFloats();
        float[] out = peer.nextFloats();
        return new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                float scaled = 2f * x[i];
                out[i] = scaled + y[i];
            }
        };
    }

    private static Kernel nbody(AparapiPeer peer) throws IOException {
        int size = peer.size;
        float[] pos = peer.nextFloats();
        float[] vel = peer.nextFloats();
        float[] newPos = peer.nextFloats();
        float[] newVel = peer.nextFloats();
        return new Kernel() {
            @Override
            public void run() {
                int self = getGlobalId() * 3;
                float ax = 0, ay = 0, az = 0;
                for (int other = 0; other < size * 3; other += 3) {
                    float dx = pos[other] - pos[self];
                    float dy = pos[other + 1] - pos[self + 1];
                    float dz = pos[other + 2] - pos[self + 2];
                    float xx = dx * dx, yy = dy * dy, zz = dz * dz;
                    float inverse = 1f / sqrt(xx + yy + zz + 1f);
                    float pull = 5f * inverse * inverse * inverse;
                    float px = pull * dx, py = pull * dy, pz = pull * dz;
                    ax += px;
                    ay += py;
                    az += pz;
                }
                advance(self, ax);
                advance(self + 1, ay);
                advance(self + 2, az);
            }

            void advance(int at, float acceleration) {
                float gain = acceleration * 0.005f, distance = vel[at] * 0.005f;
                newVel[at] = vel[at] + gain;
                newPos[at] = pos[at] + distance;
            }
        };
    }

    private static Kernel mandelbrot(AparapiPeer peer) throws IOException {
        int[] out = peer.nextInts();
        return new Kernel() {
            @Override
            public void run() {
                int pixel = getGlobalId();
                float cx = (pixel % 1024) * 3f / 1024 - 2f;
                float cy = (pixel / 1024) * 3f / 1024 - 1.5f;
                float x = 0, y = 0, xx = 0, yy = 0;
                int steps = 0;
                while (steps < 256 && xx + yy <= 4f) {
                    float cross = 2f * x * y;
                    y = cross + cy;
                    x = xx - yy + cx;
                    xx = x * x;
                    yy = y * y;
                    steps++;
                }
                out[pixel] = steps;
            }
        };
    }

    private static Kernel blackscholes(AparapiPeer peer) throws IOException {
        double[] spot = peer.nextDoubles();
        double[] strike = peer.nextDoubles();
        double[] years = peer.nextDoubles();
        double[] call = peer.nextDoubles();
        return new Kernel() {
            @Override
            public void run() {
                final double rate = 0.02, volatility = 0.3;
                int i = getGlobalId();
                double spread = volatility * sqrt(years[i]);
                double d1 = (log(spot[i] / strike[i]) + (rate + 0.5 * volatility * volatility) * years[i]) / spread;
                call[i] = spot[i] * normalCdf(d1) - strike[i] * exp(-rate * years[i]) * normalCdf(d1 - spread);
            }

            double normalCdf(double d) {
                double k = 1 / (1 + 0.2316419 * abs(d));
                double series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937
                        + k * (-1.821255978 + k * 1.330274429))));
                double tail = 0.3989422804014327 * exp(-0.5 * d * d) * series;
                return d > 0 ? 1 - tail : tail;
            }
        };
    }

    private static Kernel matmul(AparapiPeer peer) throws IOException {
        int size = peer.size;
        float[] a = peer.nextFloats();
        float[] b = peer.nextFloats();
        float[] c = peer.nextFloats();
        return new Kernel() {
            @Override
            public void run() {
                int cell = getGlobalId();
                int row = cell / size, column = cell % size;
                float sum = 0;
                for (int k = 0; k < size; k++) {
                    float term = a[row * size + k] * b[k * size + column];
                    sum += term;
                }
                c[cell] = sum;
            }
        };
    }

    private static Kernel blur(AparapiPeer peer) throws IOException {
        int size = peer.size;
        float[] weights = peer.nextFloats();
        float[] in = peer.nextFloats();
        float[] out = peer.nextFloats();
        return new Kernel() {
            @Override
            public void run() {
                int pixel = getGlobalId();
                int x = pixel % size, y = pixel / size;
                float sum = 0;
                for (int dy = -2; dy <= 2; dy++) {
                    for (int dx = -2; dx <= 2; dx++) {
                        int sx = min(max(x + dx, 0), size - 1);
                        int sy = min(max(y + dy, 0), size - 1);
                        float term = weights[(dy + 2) * 5 + dx + 2] * in[sy * size + sx];
                        sum += term;
                    }
                }
                out[pixel] = sum;
            }
        };
    }

    private static Kernel montecarlo(AparapiPeer peer) throws IOException {
        int[] hits = peer.nextInts();
        return new Kernel() {
            @Override
            public void run() {
                int stream = getGlobalId();
                long state = stream * 0x9E3779B97F4A7C15L + 1;
                int inside = 0;
                for (int draw = 0; draw < 256; draw++) {
                    // Masks stand in for unsigned shifts, which OpenCL's signed types lack.
                    state = state ^ (state << 13);
                    state = state ^ ((state >> 7) & (-1L >>> 7));
                    state = state ^ (state << 17);
                    float x = (((int) state >> 8) & 0xFFFFFF) / 16777216f;
                    float y = ((int) (state >> 40) & 0xFFFFFF) / 16777216f;
                    float xx = x * x, yy = y * y;
                    if (xx + yy <= 1f) {
                        inside++;
                    }
                }
                hits[stream] = inside;
            }
        };
    }

    private static Kernel spmv(AparapiPeer peer) throws IOException {
        int[] starts = peer.nextInts();
        int[] columns = peer.nextInts();
        float[] values = peer.nextFloats();
        float[] x = peer.nextFloats();
        float[] y = peer.nextFloats();
        return new Kernel() {
            @Override
            public void run() {
                int row = getGlobalId();
                float sum = 0;
                for (int at = starts[row]; at < starts[row + 1]; at++) {
                    float term = values[at] * x[columns[at]];
                    sum += term;
                }
                y[row] = sum;
            }
        };
    }
}
