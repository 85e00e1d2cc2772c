package gpujit.internal.agent;

import gpujit.internal.support.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.BaseStream;
import java.util.stream.IntStream;

/**
 * One place in the program that ends a parallel stream. The less a call has to gain, the less is done for it: a small
 * one is only measured for size, and one at a site whose calls have all been brief is only timed, now and then.
 */
final class Site {
    static final String TOO_BRIEF = "it is too brief to gain";

    /** Fewer elements would not fill the lanes of one wave. */
    private static final int FEWEST_ELEMENTS = Agent.isEager() ? 1 : 64;
    private static final String TOO_SMALL = Agent.isEager() ? "it is empty"
            : "it has fewer than " + FEWEST_ELEMENTS + " elements";
    private static final int BRIEF_CALLS_PER_TIMED = 16;
    private static final int MOST_PROFILES = 1024;
    /** A plain loop's first call may be its only one, so if it has this many elements, a part of it is timed. */
    private static final int FEWEST_SAMPLED = 1024;
    private static final int ELEMENTS_PER_SAMPLED = 32;
    /** The first may be long only because it has loaded classes and started threads. */
    private static final int SAMPLES = 2;
    private static final long LONG_SAMPLE = Profile.FIRST_COST * 2 / 5;

    private static final Map<String, Site> ALL = new ConcurrentHashMap<>();
    private static volatile boolean hasOffloaded;
    /** Null while streams can be read. */
    private static volatile String whyBlind;

    /** By the size's number of bits, then the names of the functions' classes, which may thus still be unloaded. */
    private final Map<List<Object>, Profile> profiles = new ConcurrentHashMap<>();
    /** For the report: the calls that no profile has, by the reason. */
    private final Map<String, LongAdder> passedOver = new ConcurrentHashMap<>();
    private final Interest interest = new Interest();

    private Site() {
    }

    /** Decides a call, and makes it if that is for the device. Returns null to leave it alone. */
    static Run begin(Object subject, Object function, Terminal terminal, String place) {
        long size = sizeOf(subject, terminal);
        if (size < FEWEST_ELEMENTS) {
            if (Agent.reports()) {
                at(place).passOver(whyBlind != null ? whyBlind : size < 0 ? Pipelines.OTHER_SOURCE : TOO_SMALL);
            }
            return null;
        }
        Site site = at(place);
        if (!site.interest.extendsTo(size) && !Agent.isEager()) {
            site.passOver(TOO_BRIEF);
            // A count would be one more thing for threads to share.
            return ThreadLocalRandom.current().nextInt(BRIEF_CALLS_PER_TIMED) != 0 ? null
                    : site.new OnJvm(subject, null, size, System.nanoTime());
        }
        return site.read(subject, function, terminal, size);
    }

    static Map<String, Site> all() {
        return ALL;
    }

    Map<List<Object>, Profile> profiles() {
        return profiles;
    }

    Map<String, LongAdder> passedOver() {
        return passedOver;
    }

    private static long sizeOf(Object subject, Terminal terminal) {
        try {
            return whyBlind == null ? Pipelines.size(subject, terminal) : -1;
        } catch (LinkageError unreadable) {
            whyBlind = whyBlind == null ? unreadable.toString() : whyBlind;
            return -1;
        }
    }

    private static Site at(String place) {
        Site site = ALL.get(place);
        if (site == null) {
            ALL.putIfAbsent(place, new Site());
            site = ALL.get(place);
        }
        return site;
    }

    private Run read(Object subject, Object function, Terminal terminal, long size) {
        interest.noteBegun(size);
        Pipeline pipeline;
        try {
            ForkJoinPool pool = ForkJoinTask.getPool();
            if (pool != null && pool != ForkJoinPool.commonPool()) {
                throw new Declined("it runs in a pool of the program's own, which limits its threads");
            }
            pipeline = Pipelines.read(subject, function, terminal, size);
        } catch (Declined declined) {
            passOver(declined.getMessage());
            return new OnJvm(subject, null, size, System.nanoTime());
        }
        return decide(pipeline);
    }

    private Run decide(Pipeline pipeline) {
        Profile profile = profileOf(pipeline);
        int count = pipeline.count();
        if (Agent.isEager() || profile.choosesDevice(count, hasOffloaded)) {
            return offload(pipeline, profile);
        }
        if (pipeline.isPlainLoop() && count >= FEWEST_SAMPLED && profile.claimFirstCall()) {
            return sample(pipeline, profile);
        }
        return new OnJvm(pipeline.subject(), profile, count, System.nanoTime());
    }

    /** Runs the first few elements on the JVM, as a sequential stream might have, and decides by their time. */
    private Run sample(Pipeline whole, Profile profile) {
        int sampled = whole.count() / ELEMENTS_PER_SAMPLED;
        int next = whole.first();
        int last = whole.first() + (whole.count() - 1);
        ((BaseStream<?, ?>) whole.subject()).spliterator();
        long start = System.nanoTime();
        for (int sample = 0; sample < SAMPLES; sample++) {
            long begun = System.nanoTime();
            IntStream.range(next, next + sampled).parallel().forEach((IntConsumer) whole.lastFunction());
            long nanos = System.nanoTime() - begun;
            next += sampled;
            if (nanos < LONG_SAMPLE) {
                return new OnJvm(IntStream.rangeClosed(next, last).parallel(), profile, whole.count(), start);
            }
            profile.noteSample(sampled, nanos);
        }
        IntStream rest = IntStream.rangeClosed(next, last).parallel();
        return offload(new Pipeline(rest, whole.terminal(), null, next, last - next + 1, whole.functions()), profile);
    }

    private Run offload(Pipeline pipeline, Profile profile) {
        long start = System.nanoTime();
        int count = pipeline.count();
        Offload offload = new Offload(pipeline, profile.initialisers(),
                Agent.isEager() ? Long.MAX_VALUE : profile.copyBudget(count));
        try {
            offload.run();
        } catch (Declined declined) {
            profile.noteRefusal(declined.getMessage(), count, System.nanoTime() - start, offload.excessiveCopy());
            return new OnJvm(pipeline.subject(), profile, count, System.nanoTime());
        }
        try {
            return new Done(Tasks.emptyLike(pipeline.subject()), offload.result());
        } finally {
            profile.noteDevice(offload.device(), count, System.nanoTime() - start);
            hasOffloaded = true;
            interest.noteLong(count);
        }
    }

    private Profile profileOf(Pipeline pipeline) {
        List<Object> key = new ArrayList<>();
        key.add(Integer.SIZE - Integer.numberOfLeadingZeros(pipeline.count()));
        for (Class<?> type : pipeline.functionClasses()) {
            key.add(type.getName());
        }
        Profile profile = profiles.get(key);
        if (profile == null) {
            if (profiles.size() >= MOST_PROFILES) {
                profiles.clear();
            }
            profile = new Profile(Agent.reports() ? Summary.nameOf(pipeline) : "");
            Profile rival = profiles.putIfAbsent(key, profile);
            profile = rival == null ? profile : rival;
        }
        return profile;
    }

    private void passOver(String reason) {
        if (Agent.reports()) {
            LongAdder calls = passedOver.get(reason);
            (calls != null ? calls : passedOver.computeIfAbsent(reason, absent -> new LongAdder())).increment();
        }
    }

    /** A call that the device has made. */
    private record Done(Object subject, Object result) implements Run {
        @Override
        public Object finish(Object ofNothing) {
            return result;
        }
    }

    /** A call that the JVM makes, and that is timed. */
    private final class OnJvm implements Run {
        private final Object subject;
        /** Both are null if the call has been passed over. */
        private final Profile profile;
        private final Nesting nesting;
        private final long count;
        private final long start;

        OnJvm(Object subject, Profile profile, long count, long start) {
            this.subject = subject;
            this.profile = profile;
            this.nesting = profile == null ? null : Nesting.watch();
            this.count = count;
            this.start = start;
        }

        @Override
        public Object subject() {
            return subject;
        }

        @Override
        public Object finish(Object result) {
            long nanos = System.nanoTime() - start;
            if (nanos >= Profile.BRIEF) {
                interest.noteLong(count);
            }
            if (profile != null) {
                profile.noteJvm((int) count, nanos, nesting.wasCommon(count));
            }
            return result;
        }
    }
}
