package gpujit.internal.support;

/** Throws checked exceptions without declaring them. */
public final class Unchecked {
    private Unchecked() {
    }

    /** Throws {@code thrown} as it is. The result is there only so that the caller can write {@code throw}. */
    @SuppressWarnings("unchecked")
    public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
