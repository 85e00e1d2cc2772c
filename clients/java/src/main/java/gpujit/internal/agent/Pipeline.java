package gpujit.internal.agent;

import java.util.ArrayList;
import java.util.List;

/**
 * What a hooked call has been asked to do.
 *
 * @param subject the program's stream, or the array of {@code parallelSetAll}
 * @param list the source, or null if that is the {@code count} numbers from {@code first}
 * @param functions the program's, in the order in which they see an element. The last may be the terminal's
 */
record Pipeline(Object subject, Terminal terminal, ArrayList<?> list, int first, int count, List<Function> functions) {
    /** A function, and the interface by which the stream calls it: it may have several. */
    record Function(Class<?> type, Object object) {
        boolean isFilter() {
            return type.getName().endsWith("Predicate");
        }
    }

    boolean hasFilter() {
        for (Function function : functions) {
            if (function.isFilter()) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether this is a range's {@code forEach} and no more, which may as well be done in two parts. */
    boolean isPlainLoop() {
        return terminal == Terminal.FOR_EACH && list == null && functions.size() == 1;
    }

    Object lastFunction() {
        return functions.get(functions.size() - 1).object();
    }

    List<Class<?>> functionClasses() {
        List<Class<?>> classes = new ArrayList<>();
        for (Function function : functions) {
            classes.add(function.object().getClass());
        }
        return classes;
    }
}
