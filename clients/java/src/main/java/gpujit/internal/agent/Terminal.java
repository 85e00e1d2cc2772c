package gpujit.internal.agent;

/** The calls that the agent hooks. Rewritten code names one by its ordinal. */
enum Terminal {
    FOR_EACH("forEach"),
    SUM("sum"),
    MIN("min"),
    MAX("max"),
    COUNT("count"),
    TO_ARRAY("toArray"),
    SET_ALL("parallelSetAll");

    private static final Terminal[] ALL = values();

    private final String method;

    Terminal(String method) {
        this.method = method;
    }

    static Terminal numbered(int ordinal) {
        return ALL[ordinal];
    }

    /** Returns the one that a class file means by a method of this class, or null. */
    static Terminal called(String owner, String name) {
        return switch (owner) {
            case "java/util/stream/IntStream", "java/util/stream/LongStream", "java/util/stream/DoubleStream" ->
                named(name);
            case "java/util/stream/Stream" -> name.equals(FOR_EACH.method) ? FOR_EACH : null;
            case "java/util/Arrays" -> name.equals(SET_ALL.method) ? SET_ALL : null;
            default -> null;
        };
    }

    String method() {
        return method;
    }

    /** Returns whether the call has a function for an argument. If not, it has a result. */
    boolean takesFunction() {
        return this == FOR_EACH || this == SET_ALL;
    }

    private static Terminal named(String name) {
        for (Terminal terminal : ALL) {
            if (terminal.method.equals(name)) {
                return terminal;
            }
        }
        return null;
    }
}
