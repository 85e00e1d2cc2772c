package gpujit.internal.support;

import java.util.List;

/** Throws what escaped from the work items of a call. */
public final class Escapes {
    /** One is thrown, and the rest are attached to it. */
    public static final int KEPT = 6;

    private Escapes() {
    }

    /** Throws the first as it is, with the others attached as suppressed. */
    public static void throwIfAny(List<Throwable> lowestFirst) {
        if (lowestFirst.isEmpty()) {
            return;
        }
        Throwable first = lowestFirst.get(0);
        for (Throwable thrown : lowestFirst) {
            // Items may share one exception object.
            if (thrown != first && !List.of(first.getSuppressed()).contains(thrown)) {
                first.addSuppressed(thrown);
            }
        }
        throw Unchecked.rethrow(first);
    }
}
