package conformance;

import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.large;

import conformance.harness.Deopts;
import conformance.harness.Inputs;
import conformance.harness.Mode;
import gpujit.Kernel;
import java.util.List;
import java.util.function.IntPredicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A kernel that loops, calls a helper, stores and then indexes out of bounds, in one, many or nearly all items. */
class MassFailureTest {
    private static final int TABLE_LENGTH = 100;

    enum Failing {
        ONE(i -> i == 777),
        MANY(i -> i % 37 == 5),
        NEARLY_ALL(i -> i % 1000 != 1);

        private final IntPredicate items;

        Failing(IntPredicate items) {
            this.items = items;
        }
    }

    @ParameterizedTest
    @EnumSource(Failing.class)
    void caught(Failing failing) {
        checkInEveryMode(failing, false);
    }

    @ParameterizedTest
    @EnumSource(Failing.class)
    void uncaught(Failing failing) {
        checkInEveryMode(failing, true);
    }

    /**
     * The spilled runs have a million items. The others differ from them only in their registers. A million exceptions
     * are slow on both sides, so there are usually just enough for the records to take more than one page.
     */
    private static void checkInEveryMode(Failing failing, boolean escapes) {
        Deopts deopts = Deopts.where("bounds_check", failing.items);
        int some = large(10_003);
        int many = large(failing == Failing.NEARLY_ALL ? 60_000 : 1_000_000, 1_000_000);
        check(List.of(Mode.PLAIN, Mode.KEPT), some, deopts, in -> kernel(in, failing, some, escapes));
        check(List.of(Mode.SPILLED, Mode.SPILLED_AND_KEPT), many, deopts,
                in -> kernel(in, failing, many, escapes));
    }

    private static Kernel kernel(Inputs in, Failing failing, int count, boolean escapes) {
        int[] indexes = in.ints(count, i -> failing.items.test(i) ? TABLE_LENGTH + i : i % TABLE_LENGTH);
        int[] table = in.ints(TABLE_LENGTH);
        int[] visits = in.ints(count);
        long[] results = in.longs(count);
        return i -> {
            int first = i;
            int second = ~i;
            long third = i * 31L;
            long fourth = -i;
            float fifth = i;
            float sixth = 0.5f;
            double seventh = i / 3.0;
            double eighth = 1;
            for (int round = 0; round < 2 + (i & 1); round++) {
                first = scramble(first + second);
                second += first >>> 3;
                third = third * 6_364_136_223_846_793_005L + first;
                fourth ^= third >> 7;
                fifth += second;
                sixth = sixth * 0.75f + first;
                seventh += fourth;
                eighth -= fifth;
            }
            visits[i]++;
            int found;
            try {
                found = table[escapes ? 0 : indexes[i]];
            } catch (ArrayIndexOutOfBoundsException e) {
                found = e.getMessage().length();
            }
            found += table[escapes ? indexes[i] : 0];
            results[i] += found + first - second + (third ^ fourth) + Float.floatToIntBits(fifth)
                    - Float.floatToIntBits(sixth) + Double.doubleToLongBits(seventh) - Double.doubleToLongBits(eighth);
        };
    }

    private static int scramble(int value) {
        return (value ^ value >>> 15) * 0x2C1B3C6D;
    }
}
