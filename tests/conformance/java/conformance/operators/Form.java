package conformance.operators;

import java.util.List;

/** How an operand reaches an operator. The compiler has different code for each. */
enum Form {
    /** Loaded at the work item's index. */
    VARYING,
    /** Loaded at an index that all work items share. */
    UNIFORM,
    /** The work item's number, crossing zero. */
    STRIDED,
    /** A multiple of the work item's number, crossing the end of {@code int} within a group of lanes. */
    WRAPPING,
    CAPTURED,
    /** A constant that only inlining reveals, so that javac cannot fold it. */
    CONSTANT;

    /** The combinations to try for an operator with this many operands. */
    static List<List<Form>> combinations(int operandCount) {
        return switch (operandCount) {
            case 1 -> List.of(values()).stream().map(List::of).toList();
            case 2 -> List.of(
                    List.of(VARYING, VARYING), List.of(VARYING, UNIFORM), List.of(UNIFORM, VARYING),
                    List.of(UNIFORM, UNIFORM), List.of(STRIDED, VARYING), List.of(STRIDED, UNIFORM),
                    List.of(WRAPPING, UNIFORM), List.of(CAPTURED, CAPTURED), List.of(VARYING, CONSTANT),
                    List.of(CONSTANT, VARYING), List.of(UNIFORM, CONSTANT), List.of(STRIDED, CONSTANT),
                    List.of(WRAPPING, CONSTANT), List.of(CONSTANT, CONSTANT));
            default -> List.of(
                    List.of(VARYING, VARYING, VARYING), List.of(UNIFORM, UNIFORM, UNIFORM),
                    List.of(VARYING, UNIFORM, CONSTANT), List.of(UNIFORM, CONSTANT, VARYING),
                    List.of(CONSTANT, CONSTANT, CONSTANT));
        };
    }

    /** Whether each value takes a line of the kernel. */
    boolean isUnrolled() {
        return this == CAPTURED || this == CONSTANT;
    }
}
