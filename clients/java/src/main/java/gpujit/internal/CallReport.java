package gpujit.internal;

import gpujit.Deopt;
import gpujit.DeoptSite;
import gpujit.Report;
import gpujit.internal.kernel.CompiledKernel;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A report that its call fills in as it goes, so that one that throws still has a report. It is then left alone. */
public final class CallReport implements Report {
    private static final int DEOPTS_LISTED = 1000;
    private static final int SITES_PRINTED = 10;

    private final long workItems;
    private final DeoptTally tally = new DeoptTally();
    private String device;
    private String fallbackReason;
    private CompiledKernel.Statistics code = CompiledKernel.Statistics.NONE;
    private long finishedOnDevice;
    private long deoptCount;
    private List<Deopt> deopts = List.of();
    private long itemsAdded;
    private long copyNanos;
    private long runNanos;

    CallReport(long workItems, String device) {
        this.workItems = workItems;
        this.device = device;
    }

    void fellBack(String reason) {
        device = Client.JVM;
        fallbackReason = reason;
        code = CompiledKernel.Statistics.NONE;
    }

    void compiled(CompiledKernel.Statistics statistics) {
        code = statistics;
    }

    void ranOnDevice(long deoptimized, List<Deopt> lowest) {
        finishedOnDevice = workItems - deoptimized;
        deoptCount = deoptimized;
        deopts = lowest;
    }

    /** Notes that {@code count} work items in all left the device at the site of this one. */
    void leftAt(Deopt example, long count) {
        tally.add(example, count);
    }

    /** Takes in the report of the next batch of work items. {@code view} tells its deopts in this report's terms. */
    public void addItems(CallReport part, UnaryOperator<Deopt> view) {
        if (itemsAdded == 0) {
            device = part.device;
            fallbackReason = part.fallbackReason;
            code = part.code;
        } else if (fallbackReason != null && part.fallbackReason == null) {
            countDeclined(fallbackReason, itemsAdded);
            device = part.device;
            fallbackReason = null;
            code = part.code;
        } else if (fallbackReason == null && part.fallbackReason != null) {
            countDeclined(part.fallbackReason, part.workItems);
        } else {
            addCompilation(part.code);
        }
        itemsAdded += part.workItems;
        finishedOnDevice += part.finishedOnDevice;
        deoptCount += part.deoptCount;
        if (!part.deopts.isEmpty()) {
            deopts = Stream.concat(deopts.stream(), part.deopts.stream().map(view)).limit(DEOPTS_LISTED).toList();
        }
        addCosts(part, false);
    }

    /** Takes in the report of a pass that combines the work items' values. */
    public void addCombining(CallReport part) {
        if (part.fallbackReason != null && fallbackReason == null) {
            tally.addDeclined(part.fallbackReason, true, part.workItems);
        }
        addCompilation(part.code);
        addCosts(part, true);
    }

    /** Where only some batches reached the device, the others' items count as having left it. */
    private void countDeclined(String why, long count) {
        tally.addDeclined(why, false, count);
        deoptCount += count;
    }

    private void addCompilation(CompiledKernel.Statistics more) {
        if (more != CompiledKernel.Statistics.NONE) {
            code = new CompiledKernel.Statistics(code.cacheHit() && more.cacheHit(), code.time().plus(more.time()),
                    code.vectorRegisters(), code.scalarRegisters(), code.spills(), code.scratchBytes(),
                    code.occupancy());
        }
    }

    private void addCosts(CallReport part, boolean combining) {
        tally.addAll(part.tally, combining);
        copyNanos += part.copyNanos;
        runNanos += part.runNanos;
    }

    void addCopyTime(long nanos) {
        copyNanos += nanos;
    }

    void addRunTime(long nanos) {
        runNanos += nanos;
    }

    @Override
    public String device() {
        return device;
    }

    @Override
    public String fallbackReason() {
        return fallbackReason;
    }

    @Override
    public long workItems() {
        return workItems;
    }

    @Override
    public long finishedOnDevice() {
        return finishedOnDevice;
    }

    @Override
    public long deoptCount() {
        return deoptCount;
    }

    @Override
    public List<Deopt> deopts() {
        return deopts;
    }

    @Override
    public List<DeoptSite> deoptSites() {
        return tally.sites();
    }

    @Override
    public boolean cacheHit() {
        return code.cacheHit();
    }

    @Override
    public int vectorRegisters() {
        return code.vectorRegisters();
    }

    @Override
    public int scalarRegisters() {
        return code.scalarRegisters();
    }

    @Override
    public int spills() {
        return code.spills();
    }

    @Override
    public int scratchBytes() {
        return code.scratchBytes();
    }

    @Override
    public int occupancy() {
        return code.occupancy();
    }

    @Override
    public Duration compileTime() {
        return code.time();
    }

    @Override
    public Duration copyTime() {
        return Duration.ofNanos(copyNanos);
    }

    @Override
    public Duration runTime() {
        return Duration.ofNanos(runNanos);
    }

    @Override
    public String toString() {
        if (fallbackReason != null) {
            return format("%,d work items on the JVM in %s, because %s", workItems, millis(runTime()), fallbackReason);
        }
        StringBuilder text = new StringBuilder(format(
                "%,d work items on %s: %,d finished there, %,d deoptimized%n"
                        + "  %s, copy %s, run %s; %d vector and %d scalar registers, %d spills",
                workItems, device, finishedOnDevice, deoptCount,
                cacheHit() ? "cache hit" : "compile " + millis(compileTime()), millis(copyTime()), millis(runTime()),
                vectorRegisters(), scalarRegisters(), spills()));
        if (occupancy() > 0) {
            text.append(format(", %d scratch bytes, occupancy %d", scratchBytes(), occupancy()));
        }
        List<DeoptSite> sites = deoptSites();
        sites.stream().limit(SITES_PRINTED).forEach(site -> text.append(format("%n  %s", site)));
        if (sites.size() > SITES_PRINTED) {
            text.append(format("%n  and %,d more at other lines",
                    sites.stream().skip(SITES_PRINTED).mapToLong(DeoptSite::count).sum()));
        }
        return text.toString();
    }

    private static String millis(Duration time) {
        return format("%.2f ms", time.toNanos() / 1e6);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
