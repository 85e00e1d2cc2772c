package conformance.objects;

import static conformance.harness.Scenario.check;

import conformance.harness.Deopts;
import gpujit.Kernel;
import gpujit.Kernel2D;
import org.junit.jupiter.api.Test;

/** The example of that name, whose class is in no package and so cannot be imported. */
class RayTracerTest {
    private static final int WIDTH = 24;
    private static final int HEIGHT = 14;

    private static Kernel painter(int[] pixels) {
        try {
            Kernel2D painter = (Kernel2D) Class.forName("RayTracer")
                    .getMethod("painter", int.class, int.class, int[].class).invoke(null, WIDTH, HEIGHT, pixels);
            return i -> painter.run(i % WIDTH, i / WIDTH);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aSmallPicture() {
        check(WIDTH * HEIGHT, Deopts.NONE, in -> painter(in.ints(WIDTH * HEIGHT)));
    }
}
