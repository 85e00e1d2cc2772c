package gpujit.internal.finish;

import gpujit.internal.kernel.Job;
import gpujit.internal.kernel.KernelMethod;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Deals with HotSpot's {@code OmitStackTraceInFastThrow}: once a check has failed often, compiled code throws one
 * shared, <em>bare</em> exception, with no message and no stack trace. By then the item has had its effects and cannot
 * be run again, so the cure is to interpret it in the first place. This class remembers which kernels need that, and
 * does what can be done for an exception that came bare all the same.
 */
final class HotExceptions {
    private static final String MESSAGE = "HotSpot dropped this message; -XX:-OmitStackTraceInFastThrow keeps it";
    private static final Map<Class<?>, Function<String, Throwable>> IMPLICIT = Map.of(
            NullPointerException.class, NullPointerException::new,
            ArithmeticException.class, ArithmeticException::new,
            ArrayIndexOutOfBoundsException.class, ArrayIndexOutOfBoundsException::new,
            ArrayStoreException.class, ArrayStoreException::new,
            ClassCastException.class, ClassCastException::new);
    private static final Set<Object> FAILED_LAST_TIME =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private HotExceptions() {
    }

    /** Returns whether a kernel's latest items on the JVM included one that failed a check and did not catch it. */
    static boolean areLikely(Job job, KernelMethod method) {
        return FAILED_LAST_TIME.contains(subject(job, method));
    }

    static void noteOutcome(Job job, KernelMethod method, Stream<Throwable> escaped) {
        if (escaped.anyMatch(thrown -> IMPLICIT.containsKey(thrown.getClass()))) {
            FAILED_LAST_TIME.add(subject(job, method));
        } else {
            FAILED_LAST_TIME.remove(subject(job, method));
        }
    }

    /** Returns {@code thrown}, or for a bare exception a new one whose trace is where the item left the device. */
    static Throwable clothe(Throwable thrown, Supplier<List<Position>> trace, Function<String, Class<?>> finder) {
        Function<String, Throwable> constructor = IMPLICIT.get(thrown.getClass());
        if (constructor == null || thrown.getMessage() != null || thrown.getStackTrace().length > 0) {
            return thrown;
        }
        Throwable clothed = constructor.apply(MESSAGE);
        Stream<StackTraceElement> kernel = trace.get().stream().map(place -> SourceInfo.element(place, finder));
        clothed.setStackTrace(
                Stream.concat(kernel, Stream.of(clothed.getStackTrace())).toArray(StackTraceElement[]::new));
        return clothed;
    }

    /** One wrapper serves many functions, whose failures say nothing of each other. */
    private static Object subject(Job job, KernelMethod method) {
        return job.wrapped().isEmpty() ? method : job.wrapped().get(0);
    }
}
