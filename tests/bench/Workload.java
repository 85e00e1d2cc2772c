import gpujit.Gpu;
import gpujit.Kernel;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A loop with its data. Running it twice gives the same outputs.
 *
 * @param size what the kernel learns at run time of the problem's size, such as an image's side, or else zero
 * @param tolerance how far an output may be from the JVM's, which is zero but for kernels with inexact functions
 */
record Workload(Loop loop, int size, List<Object> inputs, List<Object> outputs, double tolerance) {
    /** How to make each workload, by name. */
    static final Map<String, Function<Random, Workload>> ALL = new LinkedHashMap<>();
    /** Those of {@link Kernels}, which the targets are stated on and the peers are written for. */
    static final List<String> STANDARD;

    static {
        ALL.put("saxpy", Workload::saxpy);
        ALL.put("nbody", Workload::nbody);
        ALL.put("mandelbrot", Workload::mandelbrot);
        ALL.put("blackscholes", Workload::blackScholes);
        ALL.put("matmul", Workload::matmul);
        ALL.put("blur", Workload::blur);
        ALL.put("montecarlo", Workload::monteCarlo);
        ALL.put("spmv", Workload::spmv);
        STANDARD = List.copyOf(ALL.keySet());
        ALL.put("raytracer", Workload::rayTracer);
        ALL.put("life", Workload::life);
        ALL.put("editdistance", Workload::editDistance);
        ALL.put("revenue", Workload::revenue);
    }

    Workload(int items, Kernel kernel, List<Object> inputs, List<Object> outputs) {
        this(items, 0, kernel, inputs, outputs, 0);
    }

    Workload(int items, int size, Kernel kernel, List<Object> inputs, List<Object> outputs, double tolerance) {
        this(new Loop.Each(items, kernel), size, inputs, outputs, tolerance);
    }

    Workload(Loop loop, List<Object> inputs, List<Object> outputs) {
        this(loop, 0, inputs, outputs, 0);
    }

    List<Object> arrays() {
        return Stream.concat(inputs.stream(), outputs.stream()).toList();
    }

    Gpu.Resident keepOn(Gpu gpu) {
        List<Object> arrays = arrays();
        return gpu.keep(arrays.get(0), arrays.subList(1, arrays.size()).toArray());
    }

    /** Returns copies of the outputs and zeroes them, so that a run which writes nothing cannot pass. */
    List<Object> takeOutputs() {
        return outputs.stream().map(output -> {
            int length = Array.getLength(output);
            Object copy = Array.newInstance(output.getClass().getComponentType(), length);
            Object zeros = Array.newInstance(output.getClass().getComponentType(), length);
            System.arraycopy(output, 0, copy, 0, length);
            System.arraycopy(zeros, 0, output, 0, length);
            return copy;
        }).toList();
    }

    void check(List<Object> expected, String what) {
        List<Object> actual = takeOutputs();
        if (!IntStream.range(0, expected.size()).allMatch(output -> agree(expected.get(output), actual.get(output)))) {
            throw new AssertionError(what + " differs from the JVM's result");
        }
    }

    /** With no tolerance, floating-point numbers are compared by their bits, with any NaN equal to any other. */
    private boolean agree(Object expected, Object actual) {
        if (tolerance > 0 && expected instanceof double[] wanted && actual instanceof double[] found) {
            return IntStream.range(0, wanted.length)
                    .allMatch(i -> Math.abs(wanted[i] - found[i]) <= tolerance);
        }
        return Objects.deepEquals(expected, actual);
    }

    private static Workload saxpy(Random random) {
        int length = 1 << 24;
        float[] x = floats(random, length);
        float[] y = floats(random, length);
        float[] out = new float[length];
        return new Workload(length, i -> Kernels.saxpy(2f, x, y, out, i), List.of(x, y), List.of(out));
    }

    private static Workload nbody(Random random) {
        int bodies = 8192;
        float[] positions = floats(random, bodies * 3);
        float[] velocities = floats(random, bodies * 3);
        float[] newPositions = new float[bodies * 3];
        float[] newVelocities = new float[bodies * 3];
        return new Workload(bodies, bodies, i -> Kernels.nbody(positions, velocities, newPositions, newVelocities, i),
                List.of(positions, velocities), List.of(newPositions, newVelocities), 0);
    }

    private static Workload mandelbrot(Random random) {
        int[] steps = new int[1024 * 1024];
        return new Workload(steps.length, i -> Kernels.mandelbrot(1024, steps, i), List.of(), List.of(steps));
    }

    private static Workload blackScholes(Random random) {
        int options = 1 << 22;
        double[] spot = random.doubles(options, 5, 30).toArray();
        double[] strike = random.doubles(options, 1, 100).toArray();
        double[] years = random.doubles(options, 0.25, 10).toArray();
        double[] call = new double[options];
        // A price is the difference of two terms below 100, each of which exp and log may move by a few ulps.
        return new Workload(options, 0, i -> Kernels.blackScholes(spot, strike, years, call, i),
                List.of(spot, strike, years), List.of(call), 1e-12);
    }

    private static Workload matmul(Random random) {
        int order = 512;
        float[] a = floats(random, order * order);
        float[] b = floats(random, order * order);
        float[] c = new float[order * order];
        return new Workload(c.length, order, i -> Kernels.matmul(order, a, b, c, i), List.of(a, b), List.of(c), 0);
    }

    private static Workload blur(Random random) {
        int side = 2048;
        float[] weights = floats(random, 25);
        float[] image = floats(random, side * side);
        float[] blurred = new float[side * side];
        return new Workload(blurred.length, side, i -> Kernels.blur(side, weights, image, blurred, i),
                List.of(weights, image), List.of(blurred), 0);
    }

    private static Workload monteCarlo(Random random) {
        int[] hits = new int[1 << 18];
        return new Workload(hits.length, i -> Kernels.monteCarlo(hits, i), List.of(), List.of(hits));
    }

    private static Workload spmv(Random random) {
        int rows = 1 << 18;
        int[] starts = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            starts[row + 1] = starts[row] + 1 + random.nextInt(48);
        }
        int[] columns = random.ints(starts[rows], 0, rows).toArray();
        float[] values = floats(random, starts[rows]);
        float[] dense = floats(random, rows);
        float[] product = new float[rows];
        return new Workload(rows, i -> Kernels.spmv(starts, columns, values, dense, product, i),
                List.of(starts, columns, values, dense), List.of(product));
    }

    private static Workload rayTracer(Random random) {
        int width = 640;
        int height = 360;
        int[] pixels = new int[width * height];
        return new Workload(new Loop.Grid(width, height, RayTracer.painter(width, height, pixels)),
                List.of(), List.of(pixels));
    }

    private static Workload life(Random random) {
        int side = 1000;
        boolean[][] board = new boolean[side][side];
        boolean[][] next = new boolean[side][side];
        for (boolean[] row : board) {
            for (int x = 0; x < side; x++) {
                row[x] = random.nextInt(4) == 0;
            }
        }
        return new Workload(new Loop.Grid(side, side, (x, y) -> EverydayKernels.life(board, next, x, y)),
                List.of((Object[]) board), List.of((Object[]) next));
    }

    private static Workload editDistance(Random random) {
        int words = 500_000;
        int[] starts = new int[words + 1];
        for (int word = 0; word < words; word++) {
            starts[word + 1] = starts[word] + 3 + random.nextInt(12);
        }
        byte[] letters = choices(random, starts[words], "abcdefghijklmnopqrstuvwxyz");
        byte[] query = "neccessary".getBytes(StandardCharsets.US_ASCII);
        int[] distances = new int[words];
        return new Workload(words, i -> EverydayKernels.editDistance(letters, starts, query, distances, i),
                List.of(letters, starts, query), List.of(distances));
    }

    private static Workload revenue(Random random) {
        int orders = 8_000_000;
        int[] days = random.ints(orders, 0, 730).toArray();
        byte[] statuses = choices(random, orders, "PPPSSSSSRC");
        short[] quantities = new short[orders];
        for (int order = 0; order < orders; order++) {
            quantities[order] = (short) (1 + random.nextInt(25));
        }
        long[] prices = random.longs(orders, 99, 100_000).toArray();
        int from = 365;
        int to = 730;
        return new Workload(
                new Loop.Sum(orders, i -> EverydayKernels.revenue(days, statuses, quantities, prices, from, to, i)),
                List.of(days, statuses, quantities, prices), List.of());
    }

    private static byte[] choices(Random random, int count, String alphabet) {
        byte[] chosen = new byte[count];
        for (int i = 0; i < count; i++) {
            chosen[i] = (byte) alphabet.charAt(random.nextInt(alphabet.length()));
        }
        return chosen;
    }

    private static float[] floats(Random random, int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }
}
