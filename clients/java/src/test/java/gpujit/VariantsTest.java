package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Which code a call gets, as its fields, the classes of its objects and their loaders change. */
class VariantsTest extends DeviceFixture {
    private static final int SWITCHES = 6;

    private static final class Switches implements Kernel {
        final int[] out = new int[1];
        Object first;
        Object second;
        Object third;
        Object fourth;
        Object fifth;
        Object sixth;

        void set(int bits) {
            first = (bits & 1) == 0 ? null : this;
            second = (bits & 2) == 0 ? null : this;
            third = (bits & 4) == 0 ? null : this;
            fourth = (bits & 8) == 0 ? null : this;
            fifth = (bits & 16) == 0 ? null : this;
            sixth = (bits & 32) == 0 ? null : this;
        }

        @Override
        public void run(int i) {
            out[i] = bit(first, 1) | bit(second, 2) | bit(third, 4) | bit(fourth, 8) | bit(fifth, 16) | bit(sixth, 32);
        }

        private static int bit(Object object, int bit) {
            return object == null ? 0 : bit;
        }
    }

    /** Tests load this in loaders of their own too. */
    public static final class Seven implements IntSupplier {
        private int value = 7;

        @Override
        public int getAsInt() {
            return value;
        }
    }

    private record Constant(int getAsInt) implements IntSupplier {
    }

    private interface Operator extends IntUnaryOperator, Serializable {
    }

    @Test
    void stopsCompilingHoweverManyWaysTheFieldsDiffer() {
        Switches switches = new Switches();
        int compilations = 0;
        for (int call = 0; call < 2 << SWITCHES; call++) {
            switches.set(call);
            Report report = gpu.forEach(1, switches);
            assertAllOnDevice(report);
            assertEquals(call % (1 << SWITCHES), switches.out[0]);
            compilations += report.cacheHit() ? 0 : 1;
        }
        assertEquals(17, compilations);
    }

    @Test
    void remembersTheClassesOfEarlierGraphs() {
        assertFalse(supply(7, new Seven()).cacheHit());
        assertFalse(supply(3, new Constant(3)).cacheHit());
        assertTrue(supply(7, new Seven()).cacheHit());
        assertTrue(supply(7, new Constant(7), new Seven()).cacheHit());
    }

    @Test
    void takesAClassThatIsLoadedAgainButNotTwoOfOneName() throws Exception {
        IntSupplier first = sevenOfItsOwnLoader();
        IntSupplier second = sevenOfItsOwnLoader();
        assertAllOnDevice(supply(7, first));
        assertAllOnDevice(supply(7, second));
        assertEquals("the kernel's class loaders define two classes named " + Seven.class.getName(),
                supply(7, first, second).fallbackReason());
        assertAllOnDevice(supply(7, first));
    }

    @Test
    void letsTheLoaderOfACapturedObjectGo() throws Exception {
        WeakReference<ClassLoader> loader = captureForeignObject();
        gpu.forEach(1, i -> { });
        assertCollected(loader);
    }

    @Test
    void onlyCallsOfAnObjectWithNoClassFileDeoptimize() {
        IntSupplier proxy = (IntSupplier) Proxy.newProxyInstance(getClass().getClassLoader(),
                new Class<?>[] {IntSupplier.class}, (self, method, arguments) -> 7);
        IntSupplier lambda = () -> 7;
        Report report = supply(7, proxy, new Seven(), lambda);
        assertEquals(List.of(0L, 2L), report.deopts().stream().map(Deopt::workItem).toList());
    }

    @Test
    void tellsApartSerializableLambdasOfOneMethod() {
        int offset = SMALL;
        Operator[] operators = {Math::abs, Math::abs, x -> x + offset, x -> -x};
        int[] out = new int[operators.length];
        assertAllOnDevice(gpu.forEach(out.length, i -> out[i] = operators[i].applyAsInt(-i)));
        assertArrayEquals(new int[] {0, 1, SMALL - 2, 3}, out);
    }

    @Test
    void aLiteralIsTheInternedString() {
        String[] out = new String[3];
        assertAllOnDevice(gpu.forEach(3, i -> out[i] = i == 0 ? "" : i == 1 ? "lone \ud800" : "nul \0 é"));
        assertSame("", out[0]);
        assertSame("lone \ud800", out[1]);
        assertSame("nul \0 é", out[2]);
    }

    private Report supply(int expected, IntSupplier... suppliers) {
        int[] out = new int[suppliers.length];
        Report report = gpu.forEach(out.length, Kernels.supply(out, suppliers));
        assertTrue(Arrays.stream(out).allMatch(value -> value == expected));
        return report;
    }

    private WeakReference<ClassLoader> captureForeignObject() throws Exception {
        IntSupplier foreign = sevenOfItsOwnLoader();
        int[] out = new int[1];
        assertAllOnDevice(gpu.forEach(1, Kernels.supplyOne(out, foreign)));
        assertEquals(7, out[0]);
        return new WeakReference<>(foreign.getClass().getClassLoader());
    }

    private static IntSupplier sevenOfItsOwnLoader() throws ReflectiveOperationException, IOException {
        try (InputStream file = Seven.class.getResourceAsStream("VariantsTest$Seven.class")) {
            byte[] bytes = file.readAllBytes();
            return (IntSupplier) new ClassLoader(VariantsTest.class.getClassLoader()) {
                Class<?> define() {
                    return defineClass(null, bytes, 0, bytes.length);
                }
            }.define().getConstructor().newInstance();
        }
    }

    /** Apart from the test, which mentions its own loader's {@link Seven}. */
    private static final class Kernels {
        static Kernel supply(int[] out, IntSupplier[] suppliers) {
            return i -> out[i] = suppliers[i].getAsInt();
        }

        static Kernel supplyOne(int[] out, IntSupplier supplier) {
            return i -> out[i] = supplier.getAsInt();
        }
    }
}
