package gpujit;

import java.util.List;

/** A work item that left the device and was finished by the JVM. */
public interface Deopt {
    /** Returns the work item's number: {@code y * width + x} in two dimensions. */
    long workItem();

    /**
     * Returns {@code null_check}, {@code bounds_check}, {@code zero_divisor}, {@code cast_check}, {@code store_check},
     * {@code negative_size}, {@code heap_full}, {@code stack_overflow}, {@code monitor}, {@code throw}, {@code call},
     * {@code unsupported} or {@code records_full}. Later versions may add reasons.
     */
    String reason();

    /** Returns what the device could not do, or an empty string if the reason says it all. */
    String detail();

    /** Returns the instruction that failed, then the calls that led to it. */
    List<StackTraceElement> trace();

    /**
     * Returns where the JVM took over, outermost frame first. An item that had had no effect yet was run afresh, and
     * has one frame: the kernel's method at index 0, with its arguments.
     */
    List<Frame> frames();

    /**
     * The state of one method. Its locals and its stack have an entry for each JVM word: an {@code Integer},
     * {@code Long}, {@code Float}, {@code Double} or reference, or null for a word that is never read again and for
     * the second word of a {@code long} or {@code double}. An object that awaits its constructor is null too.
     */
    interface Frame {
        /** Returns the name of the method's class, as {@link Class#getName} gives it. */
        String className();

        /** Returns the method's name. */
        String methodName();

        /** Returns the index of the next instruction, or in an outer frame that of the call in progress. */
        int bytecodeIndex();

        /** Returns that instruction's source line, or 0 if it is unknown. */
        int line();

        /** Returns the local variables. */
        List<Object> locals();

        /** Returns the operand stack, from the bottom up. */
        List<Object> stack();
    }
}
