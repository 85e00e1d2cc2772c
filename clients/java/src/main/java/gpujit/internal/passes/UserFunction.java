package gpujit.internal.passes;

import java.util.function.IntFunction;

/**
 * What a wrapper calls first for each work item, and so the kernel as the user knows it.
 *
 * @param type the function's interface, whose one method has one parameter
 * @param argument gives that for a work item's number
 */
public record UserFunction(Object function, Class<?> type, IntFunction<Object> argument) {
}
