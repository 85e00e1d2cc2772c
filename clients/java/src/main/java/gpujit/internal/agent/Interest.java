package gpujit.internal.agent;

/**
 * Whether a site's calls are still worth reading. One that throws never reports its time, so every call counts as brief
 * from its beginning, until it has turned out to be long.
 *
 * <p>Threads race on the fields, and any outcome will do. Once interest is lost they only read them.
 */
final class Interest {
    /** It takes this many brief calls in a row to lose. */
    static final int BRIEF_CALLS = 32;

    private int callsLeft = BRIEF_CALLS;
    /** A call of up to twice this size is taken to be brief too. */
    private long briefSize;

    boolean extendsTo(long size) {
        return callsLeft > 0 || size / 2 > briefSize;
    }

    /** Takes a call that interest extends to. */
    void noteBegun(long size) {
        callsLeft = Math.max(0, callsLeft - 1);
        briefSize = Math.max(briefSize, size);
    }

    void noteLong(long size) {
        callsLeft = BRIEF_CALLS;
        briefSize = Math.min(briefSize, size / 4);
    }
}
