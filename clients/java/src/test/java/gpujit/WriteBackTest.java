package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An element that no work item wrote is never written in the JVM, and two references to one array stay one array. */
class WriteBackTest extends DeviceFixture {
    @ParameterizedTest
    @ValueSource(ints = {SMALL, LARGE})
    void losesNoUpdateOfAnotherThreadToElementsInBetween(int length) throws Exception {
        int[] shared = new int[length];
        int passes = whileOddOnesAreCounted(shared.length, i -> shared[i]++, () -> {
            for (int call = 0; call < 50; call++) {
                assertAllOnDevice(gpu.forEach((length + 1) / 2, i -> shared[2 * i]++));
            }
        });
        assertArrayEquals(ints(length, i -> i % 2 == 0 ? 50 : passes), shared);
    }

    @Test
    void losesNoUpdateOfAnotherThreadToAKeptArray() throws Exception {
        int[] shared = new int[LARGE];
        int passes = whileOddOnesAreCounted(shared.length, i -> shared[i]++, () -> {
            try (Gpu.Resident kept = gpu.keep(shared)) {
                for (int call = 0; call < 20; call++) {
                    assertAllOnDevice(gpu.forEach((LARGE + 1) / 2, i -> shared[2 * i]++));
                    kept.fetch(shared);
                }
            }
        });
        assertArrayEquals(ints(LARGE, i -> i % 2 == 0 ? 20 : passes), shared);
    }

    @ParameterizedTest
    @ValueSource(ints = {SMALL, LARGE})
    void fillsNothingBeyondTheRangeOrForItemsThatThrew(int length) {
        int[] out = ints(length, i -> -1);
        assertThrows(ArithmeticException.class, () -> gpu.forEach(length - 9, i -> out[i] = 60 / (i % 5)));
        assertArrayEquals(ints(length, i -> i % 5 == 0 || i >= length - 9 ? -1 : 60 / (i % 5)), out);
    }

    @ParameterizedTest
    @ValueSource(ints = {SMALL, LARGE})
    void fillsAnArrayThatIsShorterThanTheRange(int length) {
        int[] out = new int[length];
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> gpu.forEach(length + 3, i -> out[i] = i + 1));
        assertArrayEquals(ints(length, i -> i + 1), out);
    }

    @Test
    void writesBackAColumnThatOnlyOneRowReached() {
        int[] out = new int[SMALL];
        assertThrows(ArithmeticException.class, () -> gpu.forEach(SMALL, 2, (x, y) -> out[x] = (x + 1) / y));
        assertArrayEquals(ints(SMALL, x -> x + 1), out);
    }

    @ParameterizedTest
    @ValueSource(ints = {SMALL, LARGE})
    void keepsAliasesOneArray(int length) {
        int[] first = new int[length];
        int[] second = new int[length];
        addTwice(first, second);
        assertArrayEquals(ints(length, i -> 1), first);
        assertArrayEquals(ints(length, i -> 10), second);
        addTwice(first, first);
        assertArrayEquals(ints(length, i -> 22), first);
    }

    @Test
    void seesAChangeOfSignInZeroAndLeavesOtherNansAlone() {
        int payload = 0x7fc12345;
        float[] values = {0f, Float.intBitsToFloat(payload), -0f, 1f};
        assertAllOnDevice(gpu.forEach(2, i -> values[2 * i] = -values[2 * i]));
        assertArrayEquals(new float[] {-0f, Float.NaN, 0f, 1f}, values);
        assertEquals(payload, Float.floatToRawIntBits(values[1]));
    }

    private void addTwice(int[] a, int[] b) {
        assertAllOnDevice(gpu.forEach(a.length, i -> {
            a[i] += 1;
            b[i] += 10 * a[i];
        }));
    }
}
