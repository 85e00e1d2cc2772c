package gpujit.internal.agent;

import java.util.Arrays;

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
    /** About what a first offload costs, with connecting and compiling. None comes before it could have saved that. */
    static final long FIRST_COST = 100_000_000;

    /** The same, once there is a connection. */
    private static final long LATER_COST = 20_000_000;
    /**
     * A first offload also keeps the JIT busy, which slows the calls after it, and the more it must copy, the less
     * likely it is to gain. So the share of a call's time that copying may take grows as a site runs, up to this long.
     */
    private static final long LONG_RUN = 50 * FIRST_COST;
    /** After each of the few calls that the JIT needs, the most that it is still likely to gain. */
    private static final int[] CLEAR_LEAD = {8, 4, 4};
    private static final int WARM_CALLS = CLEAR_LEAD.length;
    /** The device must be this much faster, since it also takes memory. */
    private static final double MARGIN = 0.9;
    /** An estimate is the best of this many calls, because noise only ever adds time. */
    private static final int RECENT_CALLS = 5;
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
    /** If that was for the time that copying would take, that time, and otherwise 0. */
    private long excessiveCopy;
    /** The most that a device could have saved so far. */
    private long forgone;
    private long sinceChallenge;
    private boolean hasBegun;
    /** As of the JVM's latest call. */
    private boolean nests;
    private int challenges;
    private int latestItems;

    /** What the calls in one place have taken. */
    private static final class Times {
        private final double[] recent = new double[RECENT_CALLS];
        private long calls;
        private double perItem = Double.POSITIVE_INFINITY;

        Times() {
            Arrays.fill(recent, perItem);
        }

        void add(int items, long nanos) {
            recent[(int) (calls++ % RECENT_CALLS)] = (double) nanos / items;
            perItem = Double.POSITIVE_INFINITY;
            for (double time : recent) {
                perItem = Math.min(perItem, time);
            }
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
        long call = jvmNanos(items);
        // At the present pace, so that slow first calls do not count.
        double ran = (double) Math.max(1, jvm.calls) * call;
        return device.calls > 0 || ran >= LONG_RUN ? call : (long) (call * ran / LONG_RUN);
    }

    /** Decides a call. {@code isWarm} tells whether any stream has been offloaded yet. */
    synchronized boolean choosesDevice(int items, boolean isWarm) {
        latestItems = items;
        if (nests && !favoursDevice()) {
            return false;
        }
        if (refusal == null && device.calls == 0) {
            // The JVM's first calls are mostly spent in its interpreter and its first compiler, unless they are long.
            return forgone >= (jvm.calls < WARM_CALLS ? 2 * FIRST_COST : isWarm ? LATER_COST : FIRST_COST)
                    && jvmNanos(items) >= BRIEF;
        }
        if (refusal == null && device.calls == 1) {
            // The device's first time is mostly compiling, and touching new memory.
            return true;
        }
        if (refusal != null && excessiveCopy > 0 && excessiveCopy <= copyBudget(items)) {
            return true;
        }
        if (jvm.calls == 0
                || jvm.calls <= WARM_CALLS && device.perItem * CLEAR_LEAD[(int) jvm.calls - 1] > jvm.perItem) {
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

    /** Also takes whether the call's elements ran streams: see {@link Nesting}. */
    synchronized void noteJvm(int items, long nanos, boolean hasNested) {
        nests = hasNested;
        sinceChallenge += favoursDevice() || device.calls == 0 && refusal == null ? 0 : nanos;
        jvm.add(items, nanos);
        forgone += Math.max(0, jvmNanos(items) - BRIEF);
        latestItems = items;
    }

    synchronized void noteDevice(String where, int items, long nanos) {
        sinceChallenge += favoursDevice() ? nanos : 0;
        device.add(items, nanos);
        deviceName = where;
        refusal = null;
        latestItems = items;
    }

    /** {@code copyNanos} is 0 unless the reason is that they are over the {@link #copyBudget}. */
    synchronized void noteRefusal(String reason, int items, long nanos, long copyNanos) {
        refusal = reason;
        refusalCost = nanos;
        excessiveCopy = copyNanos;
        sinceChallenge = 0;
        latestItems = items;
    }

    synchronized Standing standing() {
        String whyJvm = refusal != null ? refusal
                : nests && device.calls == 0 ? Nesting.REASON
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
