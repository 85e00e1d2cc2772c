package conformance;

import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.large;
import static conformance.harness.Deopts.NONE;

import conformance.harness.Mode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All-pairs gravity over {@code float} triples, with the inverse distance in {@code double}. */
class NBodyTest {
    private static final float SOFTENING = 1e-3f;
    private static final float TIME_STEP = 0.01f;

    @ParameterizedTest
    @CsvSource({"5, PLAIN", "67, PLAIN", "8192, PLAIN", "5, SPILLED", "67, SPILLED", "8192, SPILLED", "67, KEPT"})
    void matchesBitForBit(int bodies, Mode mode) {
        int count = large(bodies);
        check(mode, count, NONE, in -> {
            float[] positions = in.ordinaryFloats(3 * count);
            float[] velocities = in.ordinaryFloats(3 * count);
            float[] moved = in.floats(3 * count);
            return body -> advance(positions, velocities, moved, 3 * body);
        });
    }

    private static void advance(float[] positions, float[] velocities, float[] moved, int at) {
        float pullX = 0;
        float pullY = 0;
        float pullZ = 0;
        for (int other = 0; other < positions.length; other += 3) {
            float dx = positions[other] - positions[at];
            float dy = positions[other + 1] - positions[at + 1];
            float dz = positions[other + 2] - positions[at + 2];
            float inverse = (float) (1.0 / Math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING));
            float strength = inverse * inverse * inverse;
            pullX += dx * strength;
            pullY += dy * strength;
            pullZ += dz * strength;
        }
        integrate(positions, velocities, moved, at, pullX);
        integrate(positions, velocities, moved, at + 1, pullY);
        integrate(positions, velocities, moved, at + 2, pullZ);
    }

    private static void integrate(float[] positions, float[] velocities, float[] moved, int at, float pull) {
        moved[at] = positions[at] + velocities[at] * TIME_STEP + 0.5f * pull * TIME_STEP * TIME_STEP;
        velocities[at] += pull * TIME_STEP;
    }
}
