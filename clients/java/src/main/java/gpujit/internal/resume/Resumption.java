package gpujit.internal.resume;

/** A work item on its way to its end. One thread uses it at a time, though not always the same one. */
public final class Resumption {
    private final Interpreter interpreter;

    Resumption(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    /**
     * Takes the monitors that the frames had entered, and runs until it has left them all. If there are none it does
     * nothing. An exception goes on its way in {@link #finish}.
     */
    public void leaveMonitors() {
        interpreter.leaveMonitors();
    }

    /**
     * Runs until the outermost frame completes, and drops its result. Leaves the monitors first, if that is yet to do.
     *
     * @throws Throwable whatever escapes the outermost frame
     */
    public void finish() throws Throwable {
        interpreter.finish(true);
    }

    /**
     * As {@link #finish}, but the trace of an escaping exception may end at the outermost frame. That more than halves
     * the cost of an exception that nobody will see.
     */
    public void finishUnseen() throws Throwable {
        interpreter.finish(false);
    }
}
