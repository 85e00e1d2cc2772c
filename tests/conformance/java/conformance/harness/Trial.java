package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertNull;

import gpujit.Gpu;
import gpujit.Report;
import java.util.List;

/** A {@link Scenario} that the plain JVM has played, to check on connections of the caller's own. */
public final class Trial {
    private final Scenario scenario;
    private final Calls jvm;

    public Trial(Scenario scenario) {
        this.scenario = scenario;
        jvm = Calls.of(scenario, null);
    }

    /** Asserts what {@link Scenario#checkCalls} does, and returns the report of each call. */
    public List<Report> check(Gpu gpu) {
        Calls device = Calls.of(scenario, gpu);
        jvm.assertMatchedBy(device);
        return device.reports();
    }

    /** The same, but any work item may leave the device. */
    public List<Report> checkResults(Gpu gpu) {
        Calls device = Calls.of(scenario, gpu);
        jvm.assertSameResults(device);
        device.reports().forEach(report -> assertNull(report.fallbackReason()));
        return device.reports();
    }

    /** How many work items throw nothing, in all its calls. */
    public long itemsWithoutFailure() {
        return jvm.itemsWithoutFailure();
    }
}
