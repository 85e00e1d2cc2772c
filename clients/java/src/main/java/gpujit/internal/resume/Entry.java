package gpujit.internal.resume;

import gpujit.Deopt;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Type;

/** The frame in which a call of a user's function begins, for a report. */
public record Entry(String className, String methodName, int bytecodeIndex, int line, List<Object> locals,
        List<Object> stack) implements Deopt.Frame {
    /** Takes an interface with one method, of one parameter. Returns nothing if the code is not to be had. */
    public static Optional<Deopt.Frame> of(Object function, Class<?> type, Object argument) {
        Method method = type.getDeclaredMethods()[0];
        Callee callee = Callees.selectVirtual(
                type, method.getName(), Type.getMethodDescriptor(method), new Object[] {function, argument});
        if (callee == null) {
            return Optional.empty();
        }
        StackTraceElement start = callee.method().traceElement(callee.method().positionOf(0));
        return Optional.of(new Entry(start.getClassName(), start.getMethodName(), 0, Math.max(0, start.getLineNumber()),
                Collections.unmodifiableList(Arrays.asList(callee.words())), List.of()));
    }
}
