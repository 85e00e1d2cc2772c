package conformance.objects;

import static conformance.harness.Conformance.N;
import static org.junit.jupiter.api.Assertions.assertEquals;

import conformance.harness.Deopts;
import gpujit.Deopt;
import gpujit.Report;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** What the cases in this package share. */
final class Support {
    /** For kernels that call {@link #leaveEverySeventh}. */
    static final Deopts EVERY_SEVENTH = Deopts.where("call", i -> i % 7 == 3);

    private Support() {
    }

    /** Deoptimizes with the reason {@code call}, and has no other effect. */
    static void leaveIf(boolean condition) {
        if (condition) {
            Thread.onSpinWait();
        }
    }

    /** Returns its argument, so that it can stand in the middle of an expression. */
    static int leaveEverySeventh(int item) {
        leaveIf(item % 7 == 3);
        return item;
    }

    /** An array with an element for each work item. */
    static <T> T[] each(IntFunction<T[]> newArray, IntFunction<T> element) {
        T[] array = newArray.apply(N);
        Arrays.setAll(array, element);
        return array;
    }

    /** One number that depends on each answer and on its position. */
    static long digest(int... answers) {
        long digest = 0;
        for (int answer : answers) {
            digest = digest * 1_000_003 + answer;
        }
        return digest;
    }

    static int bit(boolean answer) {
        return answer ? 1 : 0;
    }

    /** Some items leave the device, and these are all the reasons. */
    static Consumer<Report> someLeave(String... reasons) {
        return report -> assertEquals(Set.of(reasons),
                report.deopts().stream().map(Deopt::reason).collect(Collectors.toSet()), report::toString);
    }
}
