package gpujit.internal.rpc;

import gpujit.GpuException;

/** A run that was stopped on purpose, by a time-out or a cancellation. */
public final class Stopped extends GpuException {
    private static final long serialVersionUID = 1;

    Stopped(String message) {
        super(message);
    }
}
