package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import gpujit.Deopt;
import gpujit.Report;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Exactly which work items must leave the device, and why. Every other one must finish there. */
public final class Deopts {
    /** Every work item finishes on the device. */
    public static final Deopts NONE = new Deopts((jvm, item) -> false, (jvm, item) -> null, false);

    /** The items for which the JVM throws, of which there must be some. Caught ones go in {@link Inputs#caught}. */
    public static final Deopts FAILURES = new Deopts(JvmRun::failed, Deopts::reasonForFailure, true);

    /** As {@link #FAILURES}, for cases that may have none. */
    public static final Deopts FAILURES_IF_ANY = new Deopts(JvmRun::failed, Deopts::reasonForFailure, false);

    /** How many deopts a report lists. */
    static final int LISTED = 1000;

    private static final Map<Class<?>, String> CHECKS = Map.of(
            NullPointerException.class, "null_check",
            ArrayIndexOutOfBoundsException.class, "bounds_check",
            ArithmeticException.class, "zero_divisor",
            ClassCastException.class, "cast_check",
            ArrayStoreException.class, "store_check",
            NegativeArraySizeException.class, "negative_size");

    private final BiPredicate<JvmRun, Integer> leaves;
    private final BiFunction<JvmRun, Integer, String> reason;
    private final boolean mustOccur;
    private final Set<String> excuses;

    private Deopts(BiPredicate<JvmRun, Integer> leaves, BiFunction<JvmRun, Integer, String> reason, boolean mustOccur) {
        this(leaves, reason, mustOccur, Set.of());
    }

    private Deopts(BiPredicate<JvmRun, Integer> leaves, BiFunction<JvmRun, Integer, String> reason, boolean mustOccur,
            Set<String> excuses) {
        this.excuses = excuses;
        this.leaves = leaves;
        this.reason = reason;
        this.mustOccur = mustOccur;
    }

    public static Deopts where(String reason, IntPredicate items) {
        return new Deopts((jvm, item) -> items.test(item), (jvm, item) -> reason, true);
    }

    /** The items for which {@code reasons} gives one, and not null. */
    public static Deopts because(IntFunction<String> reasons) {
        return new Deopts((jvm, item) -> reasons.apply(item) != null, (jvm, item) -> reasons.apply(item), true);
    }

    public static Deopts all(String reason) {
        return where(reason, item -> true);
    }

    /** These, except that any of the first {@link #LISTED} items to leave may do so for one of {@code reasons}. */
    public Deopts excusing(String... reasons) {
        return new Deopts(leaves, reason, mustOccur, Set.of(reasons));
    }

    void assertReported(Report report, int itemCount, JvmRun jvm) {
        Map<Integer, String> excused = report.deopts().stream().filter(deopt -> excuses.contains(deopt.reason()))
                .collect(Collectors.toMap(deopt -> (int) deopt.workItem(), Deopt::reason));
        int[] items = IntStream.range(0, itemCount)
                .filter(item -> excused.containsKey(item) || leaves.test(jvm, item)).toArray();
        if (mustOccur) {
            assertNotEquals(0, items.length, "The case expects deopts, and has none");
        }
        List<String> expected = IntStream.of(items).limit(LISTED)
                .mapToObj(item -> "item " + item + ": "
                        + (excused.containsKey(item) ? excused.get(item) : reason.apply(jvm, item))).toList();
        List<String> actual = report.deopts().stream()
                .map(deopt -> "item " + deopt.workItem() + ": " + deopt.reason()).toList();
        assertEquals(itemCount - items.length, report.finishedOnDevice(), () -> "Finished on device. " + tell(report));
        assertEquals(items.length, report.deoptCount(), "Deopt count");
        assertIterableEquals(expected, actual, () -> "Deopts. " + tell(report));
    }

    private static String tell(Report report) {
        return report + report.deopts().stream().limit(3)
                .map(deopt -> "\n  item " + deopt.workItem() + ": " + deopt.reason() + " " + deopt.detail() + " at "
                        + deopt.trace())
                .reduce("", String::concat);
    }

    /** No record stops inside the JDK, so what it throws itself, such as an overflow, is reported as the call. */
    private static String reasonForFailure(JvmRun jvm, int item) {
        Throwable failure = jvm.firstFailure(item);
        boolean inJdk = "java.base".equals(failure.getStackTrace()[0].getModuleName());
        return inJdk && !"/ by zero".equals(failure.getMessage()) ? "call"
                : CHECKS.getOrDefault(failure.getClass(), "throw");
    }
}
