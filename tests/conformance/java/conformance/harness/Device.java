package conformance.harness;

import gpujit.Gpu;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A device to check, by its name or else the default one, and whether it is cut down to its fewest registers. */
record Device(String name, boolean starved) {
    static final Duration TIME_LIMIT = Duration.ofSeconds(Long.getLong("conformance.timeoutSeconds", 120));

    private static final String STARVED = "/minimum";
    private static final boolean TAKE_TURNS = Boolean.getBoolean("conformance.takeTurns");
    private static final AtomicInteger TURN = new AtomicInteger();
    private static final Map<Device, Gpu> CONNECTIONS = new HashMap<>();

    /**
     * Those of {@code -Dconformance.devices=cpu,hsa:1/minimum}, as a case in this mode needs them. With
     * {@code -Dconformance.takeTurns=true}, each case gets only the next one.
     */
    static List<Device> forCase(Mode mode) {
        List<Device> all = Stream.of(System.getProperty("conformance.devices", "," + STARVED).split(","))
                .map(entry -> new Device(entry.replace(STARVED, ""), mode.spills() || entry.endsWith(STARVED)))
                .distinct().toList();
        return TAKE_TURNS ? List.of(all.get(TURN.getAndIncrement() % all.size())) : all;
    }

    /** The suite's shared connection to it, which ends with the JVM. */
    Gpu connection() {
        synchronized (CONNECTIONS) {
            return CONNECTIONS.computeIfAbsent(this, Device::connect);
        }
    }

    private Gpu connect() {
        Gpu.Builder builder = Gpu.builder().timeout(TIME_LIMIT);
        builder = name.isEmpty() ? builder : builder.device(name);
        return (starved ? builder.maxRegisters(1) : builder).connect();
    }

    @Override
    public String toString() {
        return (name.isEmpty() ? "the default device" : name) + (starved ? STARVED : "");
    }
}
