package gpujit.internal.kernel;

import gpujit.internal.support.Declined;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The variants of one kernel for one set of facts about its captured arguments. Threads share it with no lock. */
final class Family {
    /** The next derives nothing, so it admits every call, and there is no compiling without end. */
    static final int MOST_SPECIALISED = 16;

    private final List<Variant> variants = new CopyOnWriteArrayList<>();
    private final Appetite appetite = new Appetite();
    private volatile Refusal refusal;

    /** The latest graph for which there is no code, though there is for others. */
    private record Refusal(Set<Class<?>> instances, Declined declined) {
    }

    /** Returns the variant for a call, whose derived arguments are then in {@code values}, or null. */
    Variant find(ArgumentValues values) {
        for (Variant variant : variants) {
            if (variant.admits(values)) {
                return variant;
            }
        }
        return null;
    }

    boolean maySpecialise() {
        return variants.size() < MOST_SPECIALISED;
    }

    void add(Variant variant) {
        variants.add(variant.reused());
    }

    void remove(Variant variant) {
        variants.removeIf(known -> known.derived() == variant.derived());
    }

    Appetite appetite() {
        return appetite;
    }

    void refuse(Set<Class<?>> instances, Declined declined) {
        refusal = new Refusal(instances, declined);
    }

    void requireNotRefused(Set<Class<?>> instances) throws Declined {
        Refusal latest = refusal;
        if (latest != null && latest.instances().equals(instances)) {
            throw latest.declined();
        }
    }
}
