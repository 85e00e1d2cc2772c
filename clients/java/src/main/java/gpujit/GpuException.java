package gpujit;

/**
 * The daemon could not be reached, or a call failed in it: a crash, a time-out, a limit or an interrupt. The failed
 * call has left the JVM's heap as it was. An exception from a kernel is never wrapped in this one.
 */
public class GpuException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Creates an exception whose message gives the cause. */
    public GpuException(String message) {
        super(message);
    }

    /** Creates an exception that another one led to. */
    public GpuException(String message, Throwable cause) {
        super(message, cause);
    }
}
