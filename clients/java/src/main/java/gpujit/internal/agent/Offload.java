package gpujit.internal.agent;

import gpujit.Deopt;
import gpujit.GpuException;
import gpujit.internal.CallReport;
import gpujit.internal.Client;
import gpujit.internal.classes.LambdaRecipe;
import gpujit.internal.finish.DeoptRecords;
import gpujit.internal.heap.ElementType;
import gpujit.internal.kernel.CompiledKernel;
import gpujit.internal.kernel.Job;
import gpujit.internal.kernel.Veto;
import gpujit.internal.support.Declined;
import gpujit.internal.support.Parallel;
import gpujit.internal.support.Unchecked;
import gpujit.internal.support.Wrappers;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.BaseStream;

/** One attempt to run a pipeline on the device. It takes effect as a whole, or leaves no trace and declines. */
final class Offload implements Veto {
    static final String INTERRUPTED = "its thread was interrupted";
    /** One work item in this many may be left for the JVM to finish. */
    static final int ITEMS_PER_DEOPT = 8;

    /** More than any host is likely to manage, so that what fails the test on this figure would fail a trial. */
    private static final long COPIED_BYTES_PER_NANOSECOND = 5L * Math.min(Parallel.THREADS, 8);
    /** For any other reason, an exception is on its way. The real stream gives that its true trace and thread. */
    private static final Set<String> RESUMED = Set.of("call", "unsupported", "heap_full", "stack_overflow");

    private final Pipeline pipeline;
    private final Initialisers initialisers;
    private final long copyBudget;
    private long excessiveCopy;
    private Tasks.Task task;
    private List<Throwable> escaped;
    private boolean hasTakenEffect;
    private CallReport report;

    /** Carries a veto out through the call. */
    private static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;

        Abandoned(String reason) {
            super(reason, null, false, false);
        }
    }

    /** Takes the nanoseconds beyond which copying is not worth while. */
    Offload(Pipeline pipeline, Initialisers initialisers, long copyBudget) {
        this.pipeline = pipeline;
        this.initialisers = initialisers;
        this.copyBudget = copyBudget;
    }

    /** Runs every work item, or none. */
    void run() throws Declined {
        try {
            LoadedClasses.requireCurrent();
            if (Thread.currentThread().isInterrupted()) {
                throw new Declined(INTERRUPTED);
            }
            requireWorthCopying(capturedValues());
            Client client = Daemon.client();
            task = Tasks.of(pipeline);
            escaped = attempt(client);
        } catch (RuntimeException | Error failure) {
            if (hasTakenEffect) {
                throw failure;
            }
            boolean isExplained = failure instanceof Abandoned || failure instanceof GpuException;
            throw new Declined(isExplained ? failure.getMessage() : failure.toString());
        }
    }

    /** Returns what the stream would have, or throws what it would. */
    Object result() {
        if (!escaped.isEmpty()) {
            throw Unchecked.rethrow(escaped.get(0));
        }
        return task.result().get();
    }

    /** Returns the nanoseconds that copying would take, if it declined for that, and otherwise 0. */
    long excessiveCopy() {
        return excessiveCopy;
    }

    /** Returns the device that it ran on. */
    String device() {
        return report.device();
    }

    @Override
    public void beforeFallback(String reason) {
        throw new Abandoned(reason);
    }

    @Override
    public void beforeCopy(CompiledKernel code, List<Object> outside) {
        if (code.layout().synchronises()) {
            throw new Abandoned("it uses a volatile field, an atomic or a monitor, which other threads may share");
        }
        requireWorthCopying(outside);
    }

    @Override
    public void beforeWriteBack(DeoptRecords records) {
        if (records.count() > task.items() / ITEMS_PER_DEOPT) {
            throw new Abandoned(String.format(Locale.ROOT, "%,d of its %,d work items deoptimized, the first for %s",
                    records.count(), task.items(), describe(records.lowest().get(0))));
        }
        records.forEachSite((lowest, count) -> {
            if (!RESUMED.contains(lowest.reason())) {
                throw new Abandoned("it throws: " + describe(lowest));
            }
        });
        if (pipeline.subject() instanceof BaseStream<?, ?> stream) {
            // This marks it as consumed, and runs nothing.
            stream.spliterator();
        }
        Initialisers.standDown();
        hasTakenEffect = true;
    }

    private List<Throwable> attempt(Client client) {
        // Code is cached by these classes too, so a kernel is compiled again once a withheld one can be had.
        List<Class<?>> classes = new ArrayList<>(pipeline.functionClasses());
        classes.addAll(initialisers.released());
        report = client.newReport(task.items());
        initialisers.guard();
        try {
            return client.attempt(new Job(task.kernel(), 1, task.items(), 1, classes, this), report);
        } finally {
            Initialisers.standDown();
        }
    }

    /** These are known without a daemon, so a program whose streams only move data never starts one. */
    private List<Object> capturedValues() throws Declined {
        Set<Object> values = Collections.newSetFromMap(new IdentityHashMap<>());
        values.add(pipeline.subject());
        Deque<SerializedLambda> waiting = new ArrayDeque<>();
        for (Pipeline.Function function : pipeline.functions()) {
            if (function.object().getClass().isHidden()) {
                waiting.add(reveal(function.object()));
            }
        }
        while (!waiting.isEmpty()) {
            SerializedLambda lambda = waiting.remove();
            for (int index = 0; index < lambda.getCapturedArgCount(); index++) {
                Object value = lambda.getCapturedArg(index);
                if (value != null && values.add(value) && value.getClass().isHidden()) {
                    try {
                        waiting.add(LambdaRecipe.reveal(value));
                    } catch (Declined unseen) {
                        // The device will not have what it has captured either.
                    }
                }
            }
        }
        return new ArrayList<>(values);
    }

    private static SerializedLambda reveal(Object lambda) throws Declined {
        try {
            return LambdaRecipe.reveal(lambda);
        } catch (Declined unseen) {
            throw new Declined("its function was made by " + lambda.getClass().getNestHost().getName()
                    + ", which the agent does not hook");
        }
    }

    private void requireWorthCopying(List<Object> values) {
        long bytes = 0;
        for (Object value : values) {
            ElementType type = value == null ? null : ElementType.of(value);
            bytes += type == null ? 0 : (long) Array.getLength(value) * type.bytes();
        }
        if (bytes / COPIED_BYTES_PER_NANOSECOND > copyBudget) {
            excessiveCopy = bytes / COPIED_BYTES_PER_NANOSECOND;
            throw new Abandoned("copying its " + (bytes + 500_000) / 1_000_000 + " MB would leave too little to gain");
        }
    }

    private static String describe(Deopt deopt) {
        String detail = deopt.detail().isEmpty() ? "" : " (" + deopt.detail() + ")";
        return deopt.reason() + detail + deopt.trace().stream().filter(place -> !Wrappers.include(place.getClassName()))
                .findFirst().map(place -> " at " + place).orElse("");
    }
}
