package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import gpujit.Gpu;
import gpujit.GpuException;
import gpujit.Kernel;
import gpujit.Kernel2D;
import gpujit.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One side of a {@link Scenario}: it makes the calls on a device or on the plain JVM, and notes what each did. */
public final class Calls {
    /** Of {@code report} and {@code jvm}, only the one for this side is there. */
    private record Outcome(List<Contents> graph, Throwable thrown, Report report, JvmRun jvm,
            BiConsumer<Report, JvmRun> expectation) {
    }

    private static final Runnable NOTHING = () -> { };

    private final Gpu gpu;
    private final Inputs inputs;
    private final Census census = new Census();
    private final List<Outcome> outcomes = new ArrayList<>();

    /** With no {@code gpu}, this is the plain JVM's side. */
    Calls(Gpu gpu, Inputs inputs) {
        this.gpu = gpu;
        this.inputs = inputs;
    }

    /** Plays a scenario on fresh inputs. */
    static Calls of(Scenario scenario, Gpu gpu) {
        Calls calls = new Calls(gpu, new Inputs(Conformance.N));
        scenario.play(calls.inputs, calls);
        return calls;
    }

    /** Adds a class's static fields to what is compared. All sides share them, so the scenario must first set them. */
    public void watchStatics(Class<?> owner) {
        census.addRoot(new Contents.Statics(owner), owner.getSimpleName());
    }

    /** Makes a call whose work items must all finish on the device. */
    public void forEach(int itemCount, Kernel kernel) {
        forEach(itemCount, Deopts.NONE, kernel);
    }

    public void forEach(int itemCount, Deopts deopts, Kernel kernel) {
        forEachThen(itemCount, deopts, kernel, NOTHING);
    }

    /** For a call in which the order of the work items decides which of them leave the device. */
    public void forEach(int itemCount, Consumer<Report> assertions, Kernel kernel) {
        call(itemCount, kernel, NOTHING, (report, jvm) -> assertions.accept(report));
    }

    /** For results that depend on the order of the work items: {@code normalise} removes that before the comparison. */
    public void forEachThen(int itemCount, Deopts deopts, Kernel kernel, Runnable normalise) {
        call(itemCount, kernel, normalise, (report, jvm) -> deopts.assertReported(report, itemCount, jvm));
    }

    /** {@code deopts} counts work items as {@code y * width + x}. */
    public void forEach(int width, int height, Deopts deopts, Kernel2D kernel) {
        census.addRoot(kernel, "kernel");
        call(width * height, item -> kernel.run(item % width, item / width), () -> gpu.forEach(width, height, kernel),
                NOTHING, (report, jvm) -> deopts.assertReported(report, width * height, jvm));
    }

    private void call(int itemCount, Kernel kernel, Runnable normalise, BiConsumer<Report, JvmRun> expectation) {
        census.addRoot(kernel, "kernel");
        call(itemCount, kernel, () -> gpu.forEach(itemCount, kernel), normalise, expectation);
    }

    private void call(int itemCount, Kernel onJvm, Runnable onDevice, Runnable normalise,
            BiConsumer<Report, JvmRun> expectation) {
        // This numbers the old objects.
        census.describe();
        JvmRun jvm = gpu == null ? new JvmRun(inputs, itemCount, onJvm) : null;
        Throwable thrown = gpu == null ? null : thrownBy(onDevice);
        normalise.run();
        outcomes.add(new Outcome(census.describe(), thrown, gpu == null ? null : gpu.lastReport(), jvm, expectation));
    }

    static Throwable thrownBy(Runnable call) {
        try {
            call.run();
            return null;
        } catch (GpuException daemonFailure) {
            throw daemonFailure;
        } catch (Throwable fromKernel) {
            return fromKernel;
        }
    }

    /** Asserts that a device's side agrees with this one. A wrong result in any call is told before a wrong report. */
    void assertMatchedBy(Calls device) {
        assertSameResults(device);
        eachCall(device, (expected, actual) -> expected.expectation().accept(actual.report(), expected.jvm()));
    }

    void assertSameResults(Calls device) {
        assertEquals(outcomes.size(), device.outcomes.size(), "Calls made");
        eachCall(device, (expected, actual) -> {
            Comparison.assertSameEscapes(expected.jvm(), actual.thrown());
            census.assertAlike(expected.graph(), actual.graph());
        });
        Comparison.assertSameArrays(inputs, device.inputs);
    }

    /** Of a device's side. */
    List<Report> reports() {
        return outcomes.stream().map(Outcome::report).toList();
    }

    /** Of the plain JVM's side: how many work items threw nothing, in all its calls. */
    long itemsWithoutFailure() {
        return outcomes.stream().mapToLong(outcome -> outcome.jvm().itemsWithoutFailure()).sum();
    }

    /** Null on the plain JVM's side. */
    Report lastReport() {
        return outcomes.get(outcomes.size() - 1).report();
    }

    private void eachCall(Calls device, BiConsumer<Outcome, Outcome> assertions) {
        for (int call = 0; call < outcomes.size(); call++) {
            try {
                assertions.accept(outcomes.get(call), device.outcomes.get(call));
            } catch (AssertionError failure) {
                throw new AssertionError("Call " + (call + 1) + ": " + failure.getMessage(), failure);
            }
        }
    }
}
