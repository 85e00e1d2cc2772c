package gpujit.internal;

import gpujit.Deopt;
import gpujit.DeoptSite;
import gpujit.internal.support.Wrappers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Counts deopts by source line and reason. A trace costs the reading of class files, so it waits to be asked for. */
final class DeoptTally {
    private record Count(String reason, String detail, Supplier<List<StackTraceElement>> trace, boolean combining,
            long count) {
    }

    private final List<Count> counts = new ArrayList<>();

    /** Adds the work items that left where this one did. */
    void add(Deopt example, long count) {
        counts.add(new Count(example.reason(), example.detail(), example::trace, false, count));
    }

    /** Adds the work items of a pass that ran on the JVM, in a call whose others did not. */
    void addDeclined(String why, boolean combining, long count) {
        counts.add(new Count("unsupported", why, List::of, combining, count));
    }

    void addAll(DeoptTally other, boolean combining) {
        for (Count count : other.counts) {
            counts.add(new Count(count.reason(), count.detail(), count.trace(), combining, count.count()));
        }
    }

    /** Returns the sites, with the commonest first. */
    List<DeoptSite> sites() {
        Map<DeoptSite, Long> totals = new LinkedHashMap<>();
        for (Count count : counts) {
            StackTraceElement place = count.trace().get().stream().filter(DeoptTally::isUsers).findFirst().orElse(null);
            totals.merge(new DeoptSite(count.reason(), count.detail(), place, count.combining(), 0), count.count(),
                    Long::sum);
        }
        List<DeoptSite> sites = new ArrayList<>();
        totals.forEach((site, total) ->
                sites.add(new DeoptSite(site.reason(), site.detail(), site.place(), site.combining(), total)));
        sites.sort(Comparator.comparingLong(DeoptSite::count).reversed());
        return List.copyOf(sites);
    }

    private static boolean isUsers(StackTraceElement element) {
        String name = element.getClassName();
        return !name.startsWith("java.") && !name.startsWith("gpujit.library.") && !Wrappers.include(name);
    }
}
