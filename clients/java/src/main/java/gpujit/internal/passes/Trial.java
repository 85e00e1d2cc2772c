package gpujit.internal.passes;

import gpujit.internal.finish.DeoptRecords;
import gpujit.internal.heap.Access;
import gpujit.internal.kernel.CompiledKernel;
import gpujit.internal.kernel.Veto;
import java.util.List;

/**
 * Lets a kernel do the work of many of the user's items in each of its own, as long as nobody could tell: it must write
 * only its own results, and never leave the device. Otherwise it is abandoned, and since it was pure the items can
 * then be run one by one.
 */
final class Trial implements Veto {
    /** By the class of the user's function, so that a kernel does not pay call after call for a trial that fails. */
    private static final ClassValue<History> HISTORIES = new ClassValue<>() {
        @Override
        protected History computeValue(Class<?> function) {
            return new History();
        }
    };

    private final History history;
    private final Object results;

    /** Threads may race to update it: any outcome will do. */
    private static final class History {
        private volatile boolean isImpure;
        private volatile boolean deoptimized;
    }

    /** Ends a call that has had no effect. */
    static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Abandoned() {
            super(null, null, false, false);
        }
    }

    /** Takes the user's function, and the array that the kernel captures first. */
    Trial(Object function, Object results) {
        this.history = HISTORIES.get(function.getClass());
        this.results = results;
    }

    /** Notes whether any item of a function's latest call left the device. */
    static void noteCall(Object function, boolean deoptimized) {
        HISTORIES.get(function.getClass()).deoptimized = deoptimized;
    }

    boolean isPromising() {
        return !history.isImpure && !history.deoptimized;
    }

    @Override
    public void beforeFallback(String reason) {
        throw new Abandoned();
    }

    /** With no graph, arguments are all that a kernel can write to. */
    @Override
    public void beforeCopy(CompiledKernel code, List<Object> outside) {
        boolean isPure = !code.layout().needsGraph() && outside.get(0) == results;
        for (Access access : code.access().subList(1, code.access().size())) {
            isPure &= !access.writes();
        }
        if (!isPure) {
            history.isImpure = true;
            throw new Abandoned();
        }
    }

    @Override
    public void beforeWriteBack(DeoptRecords records) {
        if (records.count() > 0) {
            throw new Abandoned();
        }
    }
}
