package gpujit.internal.agent;

/** One hooked call, between the agent's decision and the program's own instruction. */
abstract class Run {
    private final Object subject;

    Run(Object subject) {
        this.subject = subject;
    }

    /** Returns the stream or the array with the work that is left for that instruction. */
    final Object subject() {
        return subject;
    }

    /** Takes the instruction's result, and returns the call's. */
    abstract Object finish(Object result);
}
