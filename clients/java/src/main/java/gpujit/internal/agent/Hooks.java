package gpujit.internal.agent;

import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.stream.BaseStream;

/**
 * The one class that rewritten code refers to: see {@link TerminalCalls}. A {@code run} is a {@link Run}, or null for a
 * call that the agent leaves alone.
 */
public final class Hooks {
    private Hooks() {
    }

    /** Stands in for {@link LambdaMetafactory#metafactory}, and gives what that does. */
    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory, MethodType erased,
            MethodHandle body, MethodType instantiated) throws LambdaConversionException {
        CallSite site = LambdaMetafactory.metafactory(caller, name, factory, erased, body, instantiated);
        Lambdas.note(new Lambdas.Linkage(site, caller, name, erased, body, instantiated));
        return site;
    }

    /** Stands in for {@link LambdaMetafactory#altMetafactory}, and gives what that does. */
    public static CallSite altMetafactory(MethodHandles.Lookup caller, String name, MethodType factory,
            Object... arguments) throws LambdaConversionException {
        CallSite site = LambdaMetafactory.altMetafactory(caller, name, factory, arguments);
        if (((Integer) arguments[3] & LambdaMetafactory.FLAG_SERIALIZABLE) == 0) {
            Lambdas.note(new Lambdas.Linkage(site, caller, name, (MethodType) arguments[0],
                    (MethodHandle) arguments[1], (MethodType) arguments[2]));
        }
        return site;
    }

    /** Comes before a stream's terminal operation. Another library's stream is asked nothing. */
    public static Object begin(BaseStream<?, ?> stream, Object function, int terminal, String place) {
        if (stream != null && stream.getClass().getClassLoader() == null && stream.isParallel()) {
            return begin((Object) stream, function, terminal, place);
        }
        Nesting.noteSequentialStream();
        return null;
    }

    /** Comes before {@code parallelSetAll}. */
    public static Object begin(Object subject, Object function, int terminal, String place) {
        Nesting.noteStream();
        return subject == null ? null : Site.begin(subject, function, Terminal.numbered(terminal), place);
    }

    /** Returns the stream or the array that the program's own call is to have. */
    public static Object subject(Object subject, Object run) {
        return run == null ? subject : ((Run) run).subject();
    }

    /** Follows that call, unless it threw. */
    public static void end(Object run) {
        end(run, null);
    }

    /** Takes what the call gave, and returns what the program is to get. */
    public static Object end(Object run, Object result) {
        return run == null ? result : ((Run) run).finish(result);
    }

    /** Likewise. */
    public static int end(Object run, int result) {
        return run == null ? result : (Integer) ((Run) run).finish(result);
    }

    /** Likewise. */
    public static long end(Object run, long result) {
        return run == null ? result : (Long) ((Run) run).finish(result);
    }

    /** Likewise. */
    public static double end(Object run, double result) {
        return run == null ? result : (Double) ((Run) run).finish(result);
    }

    static boolean isBootstrap(String method) {
        return method.equals("metafactory") || method.equals("altMetafactory");
    }
}
