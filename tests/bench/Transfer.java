import gpujit.Gpu;
import java.util.ArrayList;
import java.util.List;

/** Times small objects on their way to the device and back, and shows how that time grows with their number. */
public final class Transfer {
    static final String NAME = "transfer";

    private static final int MILLION = 1_000_000;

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
        System.out.printf("%nA list of objects with three fields, each sent, changed and written back:%n");
        try (Gpu gpu = Gpu.connect()) {
            Timing few = measure(gpu, MILLION);
            Timing many = measure(gpu, 10 * MILLION);
            System.out.printf("  Ten times as many take %.1f times as long.%n", many.median() / few.median());
        }
    }

    private static Timing measure(Gpu gpu, int count) {
        List<Particle> particles = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            particles.add(new Particle(i % 1000));
        }
        Timing timing = Timing.of(() -> gpu.forEach(particles, Particle::step));
        for (Particle particle : particles) {
            if (particle.steps != Timing.RUNS || particle.position != Timing.RUNS * particle.velocity) {
                throw new AssertionError("A particle differs from what the JVM would give");
            }
        }
        System.out.printf("  %,10d objects %18s  %s%n", count, timing, Trial.share(gpu.lastReport()));
        return timing;
    }
}
