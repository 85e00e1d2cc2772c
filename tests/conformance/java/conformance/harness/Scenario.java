package conformance.harness;

import static conformance.harness.Conformance.N;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import gpujit.Kernel;
import gpujit.Report;
import java.util.List;

/**
 * A case with objects. It is played on each {@link Device} and then on the plain JVM, with fresh objects each time.
 * After each call, all that any kernel so far has captured is compared: see {@link Census}.
 */
public interface Scenario {
    void play(Inputs in, Calls calls);

    /** Checks one call of {@link Conformance#N} work items that all finish on the device. */
    static Report check(Setup<Kernel> setup) {
        return check(Deopts.NONE, setup);
    }

    static Report check(Deopts deopts, Setup<Kernel> setup) {
        return check(N, deopts, setup);
    }

    static Report check(int itemCount, Deopts deopts, Setup<Kernel> setup) {
        return checkCalls((in, calls) -> calls.forEach(itemCount, deopts, setup.build(in)));
    }

    static Report checkCalls(Scenario scenario) {
        return checkCalls(Mode.PLAIN, scenario);
    }

    /** Returns the report of the last call on the first device. */
    static Report checkCalls(Mode mode, Scenario scenario) {
        return assertTimeoutPreemptively(Device.TIME_LIMIT.multipliedBy(2), () -> {
            List<Device> devices = Device.forCase(mode);
            List<Calls> sides = devices.stream().map(device -> Calls.of(scenario, device.connection())).toList();
            Calls jvm = Calls.of(scenario, null);
            for (int side = 0; side < sides.size(); side++) {
                try {
                    jvm.assertMatchedBy(sides.get(side));
                    mode.assertSpills(sides.get(side).lastReport());
                } catch (AssertionError failure) {
                    throw new AssertionError("On " + devices.get(side) + ": " + failure.getMessage(), failure);
                }
            }
            return sides.get(0).lastReport();
        });
    }
}
