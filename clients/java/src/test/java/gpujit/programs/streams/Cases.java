package gpujit.programs.streams;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A program that knows nothing of gpujit. It prints what each case gives, which the agent must not change. */
public final class Cases {
    private Cases() {
    }

    /** Returns the cases, in order. */
    public static List<Method> all() {
        return Stream.of(Shapes.class, Refusals.class, Effects.class)
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Runs.class))
                .sorted(Comparator.comparing(Method::getName)).toList();
    }

    /** Takes no arguments. */
    public static void main(String[] arguments) throws IllegalAccessException {
        for (Method method : all()) {
            Object outcome;
            try {
                outcome = method.invoke(null);
            } catch (InvocationTargetException thrown) {
                outcome = "FAILED with " + thrown.getCause();
            }
            System.out.println(method.getName() + ": " + Arrays.deepToString(new Object[] {outcome}));
        }
    }

    /** Returns the class of what some work throws. Its message depends on which thread it came from. */
    static String thrownBy(Runnable work) {
        try {
            work.run();
            return "FAILED to throw";
        } catch (Throwable thrown) {
            return thrown.getClass().getName();
        }
    }

    static Object[] results(Object... results) {
        return results;
    }
}
