package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The ways to write a kernel, the values that it can capture, and the classes that it can reach. */
class KernelFormsTest extends DeviceFixture {
    @Test
    void passesEveryPrimitiveType() {
        double[] out = new double[8];
        assertAllOnDevice(capture(out, true, (byte) -3, '\uffff', (short) -5, -7, Long.MIN_VALUE, -0f, 1e-310));
        assertArrayEquals(new double[] {1, -3, 65535, -5, -7, Long.MIN_VALUE, -0f, 1e-310}, out);
    }

    @Test
    void keepsTheIdentityOfOtherObjects() {
        Integer boxed = 1000;
        Object[] holder = {};
        assertArrayEquals(new boolean[] {true, false}, compare(boxed, boxed));
        assertArrayEquals(new boolean[] {false, false}, compare(boxed, holder));
        assertArrayEquals(new boolean[] {false, true}, compare(null, holder));
        assertArrayEquals(new boolean[] {true, true}, compare(null, null));
    }

    @Test
    void runsMethodReferencesAndClasses() {
        assertAllOnDevice(gpu.forEach(SMALL, KernelFormsTest::ignore));
        assertAllOnDevice(gpu.forEach(SMALL, this::ignoreToo));
        assertAllOnDevice(gpu.forEach(SMALL, new Idle()));
    }

    @Test
    void runsALambdaThatCapturesThis() {
        Object self = this;
        boolean[] same = new boolean[1];
        assertAllOnDevice(gpu.forEach(1, i -> same[i] = self == this));
        assertTrue(same[0]);
    }

    @Test
    void dispatchesOnTheReceiverOfEachCall() {
        assertAllOnDevice(runBound(new Idle()));
        Idle dividing = new Idle() {
            @Override
            public void run(int i) {
                ignore(1 / i);
            }
        };
        assertThrows(ArithmeticException.class, () -> runBound(dividing));
        assertEquals(SMALL - 1, gpu.lastReport().finishedOnDevice());
    }

    @Test
    void seesThroughAReferenceToALambda() {
        int[] out = new int[SMALL];
        Kernel dividing = i -> out[i] += 100 / i;
        Kernel passing = dividing::run;
        assertThrows(ArithmeticException.class, () -> gpu.forEach(SMALL, passing::run));
        assertEquals(SMALL - 1, gpu.lastReport().finishedOnDevice());
        assertArrayEquals(ints(SMALL, i -> i == 0 ? 0 : 100 / i), out);

        Kernel2D filling = (x, y) -> out[2 * y + x] = -1;
        assertEquals(4, gpu.forEach(2, 2, filling::run).finishedOnDevice());
        assertEquals(-4, IntStream.of(out).limit(4).sum());
    }

    @Test
    void reportsKernelsThatRunOnTheJvm() {
        AtomicIntegerArray visits = new AtomicIntegerArray(SMALL);
        Report report = gpu.forEach(SMALL, visits::incrementAndGet);
        assertArrayEquals(ints(SMALL, i -> 1), ints(SMALL, visits::get));
        assertEquals("jvm", report.device());
        assertEquals("module java.base does not open java.util.concurrent.atomic to gpujit", report.fallbackReason());
        assertEquals(0, report.finishedOnDevice());

        assertTrue(gpu.forEach(1, KernelFormsTest::ignoreLong).fallbackReason().endsWith("as an int"));
        assertTrue(gpu.forEach(1, StringBuilder::new).fallbackReason().contains("constructor"));
    }

    @Test
    void givesAFailedInitialisersErrorToTheItemThatUsesTheClass() {
        int[] out = new int[SMALL];
        Error error = assertThrows(ExceptionInInitializerError.class,
                () -> gpu.forEach(SMALL, i -> out[i] = i == 5 ? Broken.twice(i) : 1));
        assertInstanceOf(NumberFormatException.class, error.getCause());
        assertArrayEquals(ints(SMALL, i -> i == 5 ? 0 : 1), out);
        assertEquals(SMALL - 1, gpu.lastReport().finishedOnDevice());
    }

    @Test
    void runsKernelsOfAnotherLoaderAndLetsItGo() throws Exception {
        WeakReference<ClassLoader> loader = runInOwnLoader();
        // A report refers to its call's classes until the next one replaces it.
        gpu.forEach(1, i -> { });
        assertCollected(loader);
    }

    private WeakReference<ClassLoader> runInOwnLoader() throws Exception {
        URL[] classes = {Plugin.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(classes, getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                boolean own = name.equals(Plugin.class.getName()) && findLoadedClass(name) == null;
                return own ? findClass(name) : super.loadClass(name, resolve);
            }
        }) {
            @SuppressWarnings("unchecked")
            Function<int[], Kernel> plugin =
                    (Function<int[], Kernel>) loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
            int[] out = new int[SMALL];
            assertEquals(SMALL - 1, gpu.forEach(SMALL, plugin.apply(out)).finishedOnDevice());
            assertArrayEquals(ints(SMALL, i -> i == 0 ? -1 : 100 / i), out);
            assertEquals(IntStream.of(out).sum(), gpu.sumInt(SMALL, (IntTerm) plugin));
            assertEquals(SMALL - 1, gpu.lastReport().finishedOnDevice(), gpu.lastReport()::toString);
            return new WeakReference<>(loader);
        }
    }

    private Report capture(double[] out, boolean z, byte b, char c, short s, int n, long j, float f, double d) {
        return gpu.forEach(1, i -> {
            out[0] = z ? 1 : 0;
            out[1] = b;
            out[2] = c;
            out[3] = s;
            out[4] = n;
            out[5] = j;
            out[6] = f;
            out[7] = d;
        });
    }

    private boolean[] compare(Object first, Object second) {
        boolean[] sameAndNull = new boolean[2];
        assertAllOnDevice(gpu.forEach(2, i -> sameAndNull[i] = i == 0 ? first == second : first == null));
        return sameAndNull;
    }

    private Report runBound(Idle receiver) {
        return gpu.forEach(SMALL, receiver::run);
    }

    private static void ignore(int i) {
    }

    private static void ignoreLong(long i) {
    }

    private void ignoreToo(int i) {
    }

    private static class Idle implements Kernel {
        @Override
        public void run(int i) {
        }
    }

    private static final class Broken {
        static final int VALUE = Integer.parseInt("no number");

        static int twice(int i) {
            return 2 * i;
        }
    }
}
