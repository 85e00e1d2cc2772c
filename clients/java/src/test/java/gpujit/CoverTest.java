package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gpujit.internal.Client;
import gpujit.internal.Settings;
import gpujit.internal.heap.Cover;
import gpujit.internal.kernel.CompiledKernel;
import gpujit.internal.kernel.Job;
import gpujit.internal.kernel.Veto;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Where the compiler proves which elements an item writes, those are written back with no snapshot, and no others. */
class CoverTest extends DeviceFixture {
    private static final int WIDTH = 131;
    private static final int HEIGHT = 700;
    /** Large enough for a partial cover to be used. */
    private static final int LENGTH = 300_007;

    /** A kernel over an array, and the cover that is expected: its step, and whether it is read or partial. */
    private record Case(String name, String cover, Function<int[], Kernel2D> kernel) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Case> cases() {
        int width = Integer.valueOf(WIDTH);
        int pitch = width + 9;
        int huge = Integer.MIN_VALUE + width;
        return Stream.of(
                new Case("rows", "1", out -> (x, y) -> out[y * width + x] = x - y),
                new Case("constant rows", "1", out -> (x, y) -> out[(y << 8) + x] = x - y),
                new Case("an inner rectangle", "1", out -> (x, y) -> out[(y + 2) * pitch + x + 3] = x - y),
                new Case("rows upside down", "1", out -> (x, y) -> out[(HEIGHT - y) * pitch + x] = x - y),
                new Case("rows that overlap", "1", out -> (x, y) -> out[y * 7 + x] = y * 7 + x),
                new Case("before the start", "1", out -> (x, y) -> out[y * width + x - 200] = x - y),
                new Case("a pitch that wraps", "1", out -> (x, y) -> out[y * huge + x] = x - y),
                new Case("an update", "1 read", out -> (x, y) -> out[y * width + x] += 60 / (x % 50)),
                new Case("items that throw", "1", out -> (x, y) -> out[y * pitch + x] = 60 / ((x + y) % 997)),
                new Case("a throw after the store", "1 partial", out -> (x, y) -> {
                    out[y * width + x] = x - y;
                    Objects.checkIndex(x + y, 800);
                }),
                new Case("triples", "3 partial", out -> (x, y) -> {
                    for (int part = 2; part >= 0; part--) {
                        out[3 * (y * width + x) + part] = x - part;
                    }
                }),
                new Case("a throw within a pair", "2 read partial", out -> (x, y) -> {
                    out[2 * (y * width + x)]++;
                    out[2 * (y * width + x) + 1] = 60 / ((x + y) % 800);
                }),
                new Case("every other element", "none", out -> (x, y) -> out[2 * (y * width + x)] = x),
                new Case("a pair too far apart", "none", out -> (x, y) -> {
                    out[2 * (y * width + x)] = x;
                    out[2 * (y * width + x) + 3] = y;
                }),
                new Case("columns", "none", out -> (x, y) -> out[x * HEIGHT + y] = x),
                new Case("some items", "none", out -> (x, y) -> {
                    if (x != y) {
                        out[y * width + x] = x;
                    }
                }),
                new Case("a loop that may not run", "none", out -> (x, y) -> {
                    for (int turn = 0; turn < x % 3; turn++) {
                        out[y * width + x] = turn;
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void leavesTheArrayAsTheJvmWould(Case tested) {
        int[] expected = ints(LENGTH, i -> -i);
        int[] actual = expected.clone();
        Kernel2D plain = tested.kernel().apply(expected);
        for (int item = 0; item < WIDTH * HEIGHT; item++) {
            try {
                plain.run(item % WIDTH, item / WIDTH);
            } catch (ArithmeticException | IndexOutOfBoundsException thrown) {
                // What it wrote first stays written.
            }
        }
        List<String> covers = new ArrayList<>();
        Veto witness = new Veto() {
            @Override
            public void beforeCopy(CompiledKernel code, List<Object> outside) {
                covers.add(describe(code.covers().get(0)));
            }
        };
        try (Client client = new Client(new Settings(daemon.socket(), "cpu", null, 0))) {
            client.attempt(new Job(tested.kernel().apply(actual), 2, WIDTH, HEIGHT, List.of(), witness),
                    client.newReport(WIDTH * HEIGHT));
        }
        assertArrayEquals(expected, actual);
        assertEquals(List.of(tested.cover()), covers);
    }

    @Test
    void aKeptArrayIsNotUpdatedTwiceForAnItemThatStopsMidway() {
        int[] counts = new int[LENGTH];
        int[] out = new int[LENGTH];
        try (Gpu.Resident kept = gpu.keep(counts)) {
            assertThrows(ArithmeticException.class, () -> gpu.forEach(LENGTH, i -> {
                out[i] = i + 1;
                counts[i] += 1 + 0 / (i - 5);
            }));
        }
        assertArrayEquals(ints(LENGTH, i -> i + 1), out);
        assertArrayEquals(ints(LENGTH, i -> i == 5 ? 0 : 1), counts);
    }

    @Test
    void aKeptArrayGivesBackOnlyWhatItsCoverReached() {
        int[] out = new int[LENGTH];
        try (Gpu.Resident kept = gpu.keep(out)) {
            gpu.forEach(100, i -> out[i + 1] = 5);
            gpu.forEach(100, 2, (x, y) -> out[200 * y + x + 1000] = 6);
            out[0] = 7;
            out[150] = 7;
        }
        assertEquals(List.of(7, 5, 7, 6), List.of(out[0], out[100], out[150], out[1299]));
    }

    private static String describe(Cover cover) {
        return cover == null ? "none"
                : cover.step() + (cover.isRead() ? " read" : "") + (cover.isPartial() ? " partial" : "");
    }
}
