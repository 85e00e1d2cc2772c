import gpujit.Gpu;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Times data on its way to the device and back: large arrays, and small objects by the million. */
public final class Transfer {
    static final String NAME = "transfer";

    private static final int ELEMENTS = 1 << 24;
    private static final int FEW_OBJECTS = 300_000;

    private static final class Particle {
        float position;
        final float velocity;
        int steps;

        Particle(float velocity) {
            this.velocity = velocity;
        }

        void step() {
            position += velocity;
            steps++;
        }
    }

    private Transfer() {
    }

    public static void main(String[] arguments) {
        try (Gpu gpu = Gpu.connect()) {
            timeArrays(gpu);
            timeObjects(gpu);
        }
    }

    /** A report counts no bytes, so the time of a plain copy stands in for an array's crossing once. */
    private static void timeArrays(Gpu gpu) {
        int[] array = new int[ELEMENTS];
        IntBuffer buffer = ByteBuffer.allocateDirect(ELEMENTS * Integer.BYTES).order(ByteOrder.nativeOrder())
                .asIntBuffer();
        Timing plain = Timing.of(() -> buffer.put(0, array));
        Table table = new Table("The array is", List.of("Copying, ms", "Plain copies", "Crossings needed"));
        table.add("Copied to a direct buffer", List.of(plain.toString(), "", ""));

        table.add("Wholly overwritten", cells(gpu, () -> gpu.forEach(ELEMENTS, i -> array[i] = i), plain, 1));
        table.add("Read and changed", cells(gpu, () -> gpu.forEach(ELEMENTS, i -> array[i]++), plain, 2));
        require(IntStream.range(0, ELEMENTS).allMatch(i -> array[i] == i + Timing.RUNS));
        table.add("Only read", cells(gpu,
                () -> require(gpu.maxInt(ELEMENTS, i -> array[i]) == array[ELEMENTS - 1]), plain, 1));
        table.print("`Report.copyTime()` for an array of " + (ELEMENTS * Integer.BYTES >> 20) + " MiB:");
    }

    private static List<String> cells(Gpu gpu, Runnable call, Timing plain, int crossings) {
        double[] millis = new double[Timing.RUNS];
        for (int run = 0; run < millis.length; run++) {
            call.run();
            Trial.requireOnDevice(gpu.lastReport());
            millis[run] = gpu.lastReport().copyTime().toNanos() / 1e6;
        }
        Timing copying = Timing.of(millis, Timing.WARM_UP_RUNS);
        return List.of(copying.toString(), Table.ratio(copying.median() / plain.median()), String.valueOf(crossings));
    }

    private static void timeObjects(Gpu gpu) {
        Table table = new Table("Objects", List.of("Time, ms", "Ratio"));
        Timing few = timeParticles(gpu, FEW_OBJECTS);
        Timing many = timeParticles(gpu, 10 * FEW_OBJECTS);
        table.add("%,d".formatted(FEW_OBJECTS), List.of(few.toString(), ""));
        table.add("%,d".formatted(10 * FEW_OBJECTS),
                List.of(many.toString(), Table.ratio(many.median() / few.median())));
        table.print("A call on a list of objects with three fields, each sent, changed and written back:");
    }

    private static Timing timeParticles(Gpu gpu, int count) {
        List<Particle> particles = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            particles.add(new Particle(i % 1000));
        }
        Timing timing = Timing.of(() -> gpu.forEach(particles, Particle::step));
        Trial.requireOnDevice(gpu.lastReport());
        require(particles.stream().allMatch(
                particle -> particle.steps == Timing.RUNS && particle.position == Timing.RUNS * particle.velocity));
        return timing;
    }

    private static void require(boolean right) {
        if (!right) {
            throw new AssertionError("A result differs from what the JVM would give");
        }
    }
}
