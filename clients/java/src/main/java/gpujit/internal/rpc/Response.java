package gpujit.internal.rpc;

import gpujit.GpuException;

/** The daemon's answer to one request. */
public record Response(Reply error, Reply result) {
    /** Returns whether the request failed. */
    public boolean failed() {
        return !error.isNil();
    }

    /** Returns whether the request failed with this error code. */
    public boolean failedWith(String code) {
        return failed() && error.get("code").asText().equals(code);
    }

    /** Returns the error of a failed request, for people. */
    public String explanation() {
        return error.get("message").asText() + " (" + error.get("code").asText() + ")";
    }

    /** Returns the result, or throws the error. */
    public Reply orThrow() {
        if (failed()) {
            boolean isStopped = failedWith("timeout") || failedWith("cancelled");
            throw isStopped ? new Stopped(explanation()) : new GpuException(explanation());
        }
        return result;
    }
}
