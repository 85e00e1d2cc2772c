package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Deopts.NONE;

import conformance.harness.Deopts;
import conformance.harness.Inputs;
import conformance.harness.Mode;
import gpujit.Kernel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** More live values than any register file holds, across loops, branches and deopts. */
class RegisterPressureTest {
    @ParameterizedTest
    @EnumSource(value = Mode.class, names = {"PLAIN", "SPILLED"})
    void varyingValues(Mode mode) {
        check(mode, N, NONE, in -> churning(in, 1, N));
    }

    @ParameterizedTest
    @EnumSource(value = Mode.class, names = {"PLAIN", "SPILLED"})
    void uniformValues(Mode mode) {
        check(mode, N, NONE, in -> churning(in, 0, N));
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void valuesLiveAtADeopt(Mode mode) {
        check(mode, N, Deopts.where("bounds_check", i -> i >= 300 && i % 5 != 0), in -> churning(in, 1, 300));
    }

    @Test
    void manyCapturedValues() {
        check(in -> {
            long[] out = in.longs(N);
            long[] wide = in.longs(8);
            boolean flag = true;
            byte tiny = -100;
            char letter = '\uFEDC';
            short small = -30_000;
            int negative = -5;
            float single = -0.1f;
            double real = Math.PI;
            long w0 = wide[0];
            long w1 = wide[1];
            long w2 = wide[2];
            long w3 = wide[3];
            long w4 = wide[4];
            long w5 = wide[5];
            long w6 = wide[6];
            long w7 = wide[7];
            return i -> {
                for (int k = 0; k < i % 4 && flag; k++) {
                    out[i] += (tiny * k + letter ^ small) + (long) negative * i + (long) (single * i + real * k)
                            + ((((((w0 * k + w1) * i + w2) * k + w3) * i + w4) * k + w5) * i + w6) * k + w7;
                }
            };
        });
    }

    private static Kernel churning(Inputs in, int stride, int probeLength) {
        int[] seeds = in.ints(N);
        int[] probe = in.ints(probeLength);
        long[] out = in.longs(N);
        return i -> out[i] = churn(seeds[i * stride], i, stride == 0 ? 4 : i % 5, probe, out);
    }

    /** Thirty-two values, each of which feeds a neighbour in every round, and all of which make the result. */
    private static long churn(int seed, int i, int rounds, int[] probe, long[] out) {
        int i0 = seed * 3 + 1, i1 = seed * 5 + 1, i2 = seed * 7 + 1, i3 = seed * 9 + 1,
            i4 = seed * 11 + 1, i5 = seed * 13 + 1, i6 = seed * 15 + 1, i7 = seed * 17 + 1;
        long l0 = seed * 3L << 20, l1 = seed * 5L << 20, l2 = seed * 7L << 20, l3 = seed * 9L << 20,
            l4 = seed * 11L << 20, l5 = seed * 13L << 20, l6 = seed * 15L << 20, l7 = seed * 17L << 20;
        float f0 = (seed & 255) / 3f, f1 = (seed & 255) / 5f, f2 = (seed & 255) / 7f, f3 = (seed & 255) / 9f,
            f4 = (seed & 255) / 11f, f5 = (seed & 255) / 13f, f6 = (seed & 255) / 15f, f7 = (seed & 255) / 17f;
        double d0 = seed / 3.0, d1 = seed / 5.0, d2 = seed / 7.0, d3 = seed / 9.0,
            d4 = seed / 11.0, d5 = seed / 13.0, d6 = seed / 15.0, d7 = seed / 17.0;
        for (int round = 0; round < rounds; round++) {
            out[i] += round + 1;
            try {
                probe[i]++;
            } catch (ArrayIndexOutOfBoundsException e) {
                i0 = ~i0;
            }
            if ((seed >> round & 1) == 0) {
                i0 += i1 ^= i2 += i3 ^= i4 += i5 ^= i6 += i7 ^= (int) d7 + 1;
                f0 -= f1 += f2 -= f3 += f4 -= f5 += f6 -= f7 += (byte) l3;
            } else {
                l0 ^= l1 += l2 ^= l3 += l4 ^= l5 += l6 ^= l7 += i5 * 3L;
                d0 += d1 -= d2 += d3 -= d4 += d5 -= d6 += d7 -= f2;
            }
        }
        return out[i] + (i0 * 3 + i1 * 5 + i2 * 7 + i3 * 11 + i4 * 13 + i5 * 17 + i6 * 19 + i7 * 23)
                + (l0 * 3 + l1 * 5 + l2 * 7 + l3 * 11 + l4 * 13 + l5 * 17 + l6 * 19 + l7 * 23)
                + Float.floatToIntBits(f0 * 3 + f1 * 5 + f2 * 7 + f3 * 11 + f4 * 13 + f5 * 17 + f6 * 19 + f7 * 23)
                + Double.doubleToLongBits(d0 * 3 + d1 * 5 + d2 * 7 + d3 * 11 + d4 * 13 + d5 * 17 + d6 * 19 + d7 * 23);
    }
}
