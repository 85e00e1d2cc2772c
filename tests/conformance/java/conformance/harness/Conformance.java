package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import gpujit.Gpu;
import gpujit.Kernel;
import gpujit.Kernel2D;
import gpujit.Report;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs a kernel on each {@link Device} and on the plain JVM, and asserts that the arrays, the exceptions and the work
 * items that left the device are all as they should be.
 */
public final class Conformance {
    /** The usual range: many full groups of lanes on any target, and a tail. */
    public static final int N = 1003;

    private static final int SCALE_DOWN = Integer.getInteger("conformance.scaleDown", 1);
    private static final boolean IN_FULL = Boolean.getBoolean("conformance.inFull");

    private record DeviceRun(Device device, Mode mode, Inputs inputs, Throwable thrown, Report report) {
    }

    private Conformance() {
    }

    /** The size of a large case, which {@code -Dconformance.scaleDown=DIVISOR} cuts for slow devices. */
    public static int large(int size) {
        return Math.max(size / SCALE_DOWN, Math.min(size, N));
    }

    /** As {@link #large(int)}, for a case that has its full size only with {@code -Dconformance.inFull=true}. */
    public static int large(int usual, int full) {
        return large(IN_FULL ? full : usual);
    }

    /** Checks a kernel over {@link #N} work items that all finish on the device. */
    public static Report check(Setup<Kernel> setup) {
        return check(N, Deopts.NONE, setup);
    }

    public static Report check(Deopts deopts, Setup<Kernel> setup) {
        return check(N, deopts, setup);
    }

    public static Report check(int itemCount, Deopts deopts, Setup<Kernel> setup) {
        return check(Mode.PLAIN, itemCount, deopts, setup);
    }

    public static Report check(Mode mode, int itemCount, Deopts deopts, Setup<Kernel> setup) {
        return check(List.of(mode), itemCount, deopts, setup);
    }

    /** Checks several modes against one run on the JVM, and returns the report of the first. */
    public static Report check(List<Mode> modes, int itemCount, Deopts deopts, Setup<Kernel> setup) {
        return check(modes, itemCount, deopts, setup, (gpu, kernel) -> gpu.forEach(itemCount, kernel), same -> same);
    }

    private static <K> Report check(List<Mode> modes, int itemCount, Deopts deopts, Setup<K> setup,
            BiConsumer<Gpu, K> launch, Function<K, Kernel> flatten) {
        // This also runs the case on a short stack, where a million exceptions cost a fraction of what they do here.
        return assertTimeoutPreemptively(Device.TIME_LIMIT.multipliedBy(2L * modes.size()), () -> {
            // The devices go first, so that they are the ones to meet classes that are not yet initialized.
            List<DeviceRun> runs = modes.stream().flatMap(mode -> Device.forCase(mode).stream()
                    .map(device -> runOnDevice(device, mode, itemCount, setup, launch))).toList();
            Inputs onJvm = new Inputs(itemCount);
            JvmRun jvm = new JvmRun(onJvm, itemCount, flatten.apply(setup.build(onJvm)));
            for (DeviceRun run : runs) {
                try {
                    Comparison.assertSameEscapes(jvm, run.thrown());
                    Comparison.assertSameArrays(onJvm, run.inputs());
                    deopts.assertReported(run.report(), itemCount, jvm);
                    run.mode().assertSpills(run.report());
                } catch (AssertionError failure) {
                    throw new AssertionError("On " + run.device() + ": " + failure.getMessage(), failure);
                }
            }
            return runs.get(0).report();
        });
    }

    private static <K> DeviceRun runOnDevice(Device device, Mode mode, int itemCount, Setup<K> setup,
            BiConsumer<Gpu, K> launch) {
        Gpu gpu = device.connection();
        Inputs inputs = new Inputs(itemCount);
        K kernel = setup.build(inputs);
        try (Gpu.Resident kept = mode.keepsArrays() ? keepAll(gpu, inputs) : null) {
            Throwable thrown = Calls.thrownBy(() -> launch.accept(gpu, kernel));
            return new DeviceRun(device, mode, inputs, thrown, gpu.lastReport());
        }
    }

    /** Checks a kernel in two dimensions. {@code deopts} counts work items as {@code y * width + x}. */
    public static Report checkGrid(int width, int height, Deopts deopts, Setup<Kernel2D> setup) {
        return check(List.of(Mode.PLAIN), width * height, deopts, setup,
                (gpu, kernel) -> gpu.forEach(width, height, kernel),
                kernel -> item -> kernel.run(item % width, item / width));
    }

    /** The connection to the first device, for a case that cannot be run twice. */
    public static Gpu connection(Mode mode) {
        return Device.forCase(mode).get(0).connection();
    }

    /** Runs a case that makes its own calls and assertions. */
    public static void onEachDevice(Consumer<Gpu> calls) {
        for (Device device : Device.forCase(Mode.PLAIN)) {
            try {
                calls.accept(device.connection());
            } catch (AssertionError failure) {
                throw new AssertionError("On " + device + ": " + failure.getMessage(), failure);
            }
        }
    }

    /** Asserts that a call of this many work items, and any combining of their values, needed no help. */
    public static void assertWhollyOnDevice(long itemCount, Report report) {
        assertEquals(itemCount, report.finishedOnDevice(), report::toString);
        assertEquals(List.of(), report.deoptSites(), report::toString);
    }

    private static Gpu.Resident keepAll(Gpu gpu, Inputs inputs) {
        Object[] arrays = inputs.tracked().stream().map(Inputs.Tracked::array)
                .filter(array -> array.getClass().getComponentType().isPrimitive()).toArray();
        return gpu.keep(arrays[0], Arrays.copyOfRange(arrays, 1, arrays.length));
    }
}
