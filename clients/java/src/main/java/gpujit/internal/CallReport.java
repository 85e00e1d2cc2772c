package gpujit.internal;

import gpujit.Deopt;
import gpujit.Report;
import gpujit.internal.kernel.CompiledKernel;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A report that its call fills in as it goes, so that one that throws still has a report. It is then left alone. */
final class CallReport implements Report {
    private static final int DEOPTS_PRINTED = 3;

    private final long workItems;
    private String device;
    private String fallbackReason;
    private CompiledKernel.Statistics code = CompiledKernel.Statistics.NONE;
    private long finishedOnDevice;
    private long deoptCount;
    private List<Deopt> deopts = List.of();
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
        deopts.stream().limit(DEOPTS_PRINTED).forEach(deopt -> text.append(format("%n  %s", deopt)));
        if (deoptCount > DEOPTS_PRINTED) {
            text.append(format("%n  and %,d more", deoptCount - DEOPTS_PRINTED));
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
