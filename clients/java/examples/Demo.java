import gpujit.Gpu;
import gpujit.Kernel;
import gpujit.Report;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Draws the Mandelbrot set with a parallel stream and with gpujit, then lets a kernel catch its own exception. */
public final class Demo {
    private static final int SIZE = 1536;

    public static void main(String[] arguments) {
        try (Gpu gpu = Gpu.connect()) {
            race(gpu);
            resume(gpu);
        }
    }

    static int mandelbrot(int pixel) {
        float cx = (pixel % SIZE) * 3f / SIZE - 2f;
        float cy = (pixel / SIZE) * 3f / SIZE - 1.5f;
        float x = 0;
        float y = 0;
        int steps = 0;
        while (steps < 256 && x * x + y * y <= 4f) {
            float next = x * x - y * y + cx;
            y = 2f * x * y + cy;
            x = next;
            steps++;
        }
        return steps;
    }

    static void race(Gpu gpu) {
        int pixels = SIZE * SIZE;
        int[] expected = new int[pixels];
        int[] image = new int[pixels];

        double stream = bestMillis(
                () -> IntStream.range(0, pixels).parallel().forEach(i -> expected[i] = mandelbrot(i)));
        double gpujit = bestMillis(() -> gpu.forEach(pixels, i -> image[i] = mandelbrot(i)));
        if (!Arrays.equals(expected, image)) {
            throw new AssertionError("gpujit's image differs from the JVM's");
        }

        System.out.printf("The Mandelbrot set, %d by %d pixels, with equal results:%n", SIZE, SIZE);
        printTimes(stream, gpujit, gpu.lastReport());
    }

    static void printTimes(double stream, double gpujit, Report report) {
        System.out.printf("  parallel stream %7.1f ms%n", stream);
        System.out.printf("  gpujit          %7.1f ms with copies: %.1f times the speed%n", gpujit, stream / gpujit);
        System.out.printf("%n%s%n", report);
    }

    static void resume(Gpu gpu) {
        int[] prices = {30, 45, 12};
        int[] orders = {0, 2, 1, 1, 7, 0, 2, 2};
        int[] attempts = new int[orders.length];
        int[] bills = new int[orders.length];
        Kernel bill = i -> {
            attempts[i]++;
            try {
                bills[i] = prices[orders[i]];
            } catch (ArrayIndexOutOfBoundsException e) {
                System.out.println("  order " + i + " was resumed in the JVM, which caught: " + e.getMessage());
                bills[i] = -1;
            }
        };

        System.out.printf("%nOne of eight orders names a product that does not exist:%n");
        gpu.forEach(orders.length, bill);
        System.out.println("  bills    " + Arrays.toString(bills));
        System.out.println("  attempts " + Arrays.toString(attempts) + ", so nothing ran twice");
        System.out.printf("%n%s%n", gpu.lastReport());
    }

    /** The first runs pay for compiling, in the JVM and in gpujit alike. */
    static double bestMillis(Runnable work) {
        long best = Long.MAX_VALUE;
        for (int run = 0; run < 6; run++) {
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e6;
    }
}
