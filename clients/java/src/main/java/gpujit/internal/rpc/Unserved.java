package gpujit.internal.rpc;

import gpujit.GpuException;
import java.util.function.Supplier;

/**
 * A request that its worker never began, having ended or been told to leave, as at a restart of the daemon. Work that
 * has had no effect yet can start again with the next worker.
 */
public final class Unserved extends GpuException {
    private static final long serialVersionUID = 1;

    Unserved(String message, Throwable cause) {
        super(message, cause);
    }

    /** Does work that has no effect when it fails, a second time if its worker had gone. */
    public static <T> T retrying(Supplier<T> work) {
        try {
            return work.get();
        } catch (Unserved unserved) {
            return work.get();
        }
    }
}
