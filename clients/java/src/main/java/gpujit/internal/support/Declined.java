package gpujit.internal.support;

/** A valid kernel that no device can run, so the JVM must. The message is the report's fallback reason. */
public final class Declined extends Exception {
    private static final long serialVersionUID = 1;

    /** Has no stack trace, so one may be thrown many times. */
    public Declined(String reason) {
        super(reason, null, false, false);
    }
}
