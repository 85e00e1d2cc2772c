package gpujit.internal.agent;

/**
 * The times of one site's calls with one set of functions and about one size, and from them, where the next should run.
 *
 * <p>The faster place is the <em>favourite</em>. Times change, as the JIT warms up or a daemon comes back, so the other
 * gets a call now and then: when the favourite has run for many times as long as that call is expected to lose. This
 * bounds what is lost to a few percent, whatever the reason that the other is worse. All times are in nanoseconds.
 */
final class Profile {
    /** A call that is briefer on the JVM has too little to gain to be worth a compilation. */
    static final long BRIEF = 250_000;
    /** About what a first offload costs, with connecting and compiling. No less is spent on the JVM before one. */
    static final long FIRST_COST = 100_000_000;

    /** The same, once there is a connection. */
    private static final long LATER_COST = 20_000_000;
    /**
     * A first offload also keeps the JIT busy, which slows the calls after it. So until a site has run this long, it
     * gets none if copying would take more than one such part of the JVM's time.
     */
    private static final long LONG_RUN = 20 * FIRST_COST;
    private static final int LONG_SHOT = 5;
    /** About how many calls the JIT needs, and the most that it is likely to gain in them. */
    private static final int WARM_CALLS = 3;
    private static final int CLEAR_LEAD = 4;
    /** The device must be this much faster, since it also takes memory. */
    private static final double MARGIN = 0.9;
    /** An estimate falls at once, but rises only so fast, because noise only ever adds time. */
    private static final double MOST_RISE = 1.25;
    /** Even a close rival is expected to lose this share of a call, or it would get every other one. */
    private static final double LEAST_LOSS = 0.25;
    /** By how often the rival has been tried. Early times are the least sure. */
    private static final int[] PATIENCE = {8, 32, 64};

    private final String name;
    private final Initialisers initialisers = new Initialisers();
    private final Times jvm = new Times();
    private final Times device = new Times();
    private String deviceName;
    /** Why the latest offload was declined, and what that cost. Null if it was not. */
    private String refusal;
    private long refusalCost;
    private long sinceChallenge;
    private boolean hasBegun;
    private int challenges;
    private int latestItems;

    /** What the calls in one place have taken. */
    private static final class Times {
        private long calls;
        private long total;
        private double perItem = Double.POSITIVE_INFINITY;

        void add(int items, long nanos) {
            calls++;
            total += nanos;
            perItem = Math.min((double) nanos / items, perItem * MOST_RISE);
        }
    }

    /** A profile as the report shows it. Times are for a call of {@code items}, and infinite where there was none. */
    record Standing(String name, int items, long jvmCalls, double jvmNanos, long deviceCalls, double deviceNanos,
            String device, String whyJvm) {
    }

    /** Takes what the report is to call the functions. */
    Profile(String name) {
        this.name = name;
    }

    Initialisers initialisers() {
        return initialisers;
    }

    /** Returns true once at most, and only if no call has ended. */
    synchronized boolean claimFirstCall() {
        boolean isFirst = !hasBegun && jvm.calls == 0;
        hasBegun = true;
        return isFirst;
    }

    /** Returns how long copying may take, at best, if the device is to get a try. */
    synchronized long copyBudget(int items) {
        return jvmNanos(items) / (device.calls == 0 && jvm.total < LONG_RUN ? LONG_SHOT : 1);
    }

    /** Decides a call. {@code isWarm} tells whether any stream has been offloaded yet. */
    synchronized boolean choosesDevice(int items, boolean isWarm) {
        latestItems = items;
        if (refusal == null && device.calls == 0) {
            // The JVM's first calls are mostly spent in its interpreter and its first compiler, unless they are long.
            return jvm.total >= (jvm.calls < WARM_CALLS ? 2 * FIRST_COST : isWarm ? LATER_COST : FIRST_COST)
                    && jvmNanos(items) >= BRIEF;
        }
        if (refusal == null && device.calls == 1) {
            // The device's first time is mostly compiling, and touching new memory.
            return true;
        }
        if (jvm.calls == 0 || jvm.calls <= WARM_CALLS && device.perItem * CLEAR_LEAD > jvm.perItem) {
            // So far there is only a sample, or the JVM may yet warm up enough to win.
            return false;
        }
        double rivalLoses = refusal != null ? refusalCost : Math.abs(device.perItem - jvm.perItem) * items;
        double loss = Math.max(rivalLoses, LEAST_LOSS * jvm.perItem * items);
        if (sinceChallenge < loss * PATIENCE[Math.min(challenges, PATIENCE.length - 1)]) {
            return favoursDevice();
        }
        sinceChallenge = 0;
        challenges = Math.min(challenges + 1, PATIENCE.length);
        return !favoursDevice() && jvmNanos(items) >= BRIEF;
    }

    /** Takes the time of the first few items of a call, as a stand-in until the JVM has made a whole one. */
    synchronized void noteSample(int items, long nanos) {
        jvm.perItem = (double) nanos / items;
    }

    synchronized void noteJvm(int items, long nanos) {
        sinceChallenge += favoursDevice() || device.calls == 0 && refusal == null ? 0 : nanos;
        jvm.perItem = jvm.calls == 0 ? Double.POSITIVE_INFINITY : jvm.perItem;
        jvm.add(items, nanos);
        latestItems = items;
    }

    synchronized void noteDevice(String where, int items, long nanos) {
        sinceChallenge += favoursDevice() ? nanos : 0;
        device.add(items, nanos);
        deviceName = where;
        refusal = null;
        latestItems = items;
    }

    synchronized void noteRefusal(String reason, int items, long nanos) {
        refusal = reason;
        refusalCost = nanos;
        sinceChallenge = 0;
        latestItems = items;
    }

    synchronized Standing standing() {
        String whyJvm = refusal != null ? refusal
                : device.calls > 0 ? favoursDevice() || jvm.calls == 0 ? null : "the device was no faster"
                : jvm.calls == 0 ? "every call threw or was still running"
                : jvmNanos(latestItems) < BRIEF ? Site.TOO_BRIEF : "it ran too little to repay a compilation";
        return new Standing(name, latestItems, jvm.calls, jvm.perItem * latestItems, device.calls,
                device.perItem * latestItems, deviceName, whyJvm);
    }

    private long jvmNanos(int items) {
        return (long) (jvm.perItem * items);
    }

    private boolean favoursDevice() {
        return refusal == null && device.perItem < MARGIN * jvm.perItem;
    }
}
