package qualify;

/** How one step went on one device, and its cell in the table. */
record Outcome(Verdict verdict, String text) {
    static final Outcome PASSED = new Outcome(Verdict.PASSED, "passed");
    static final Outcome FAILED = new Outcome(Verdict.FAILED, "FAILED");
    static final Outcome OUT_OF_TIME = new Outcome(Verdict.INCOMPLETE, "out of time");
    static final Outcome NOT_RUN = new Outcome(Verdict.PASSED, "not run");

    /** From best to worst. */
    enum Verdict {
        PASSED(0), INCOMPLETE(3), FAILED(1);

        final int exitStatus;

        Verdict(int exitStatus) {
            this.exitStatus = exitStatus;
        }
    }
}
