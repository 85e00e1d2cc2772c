package gpujit.internal.passes;

import gpujit.internal.finish.DeoptRecords;
import gpujit.internal.heap.Access;
import gpujit.internal.kernel.CompiledKernel;
import gpujit.internal.kernel.Veto;
import java.util.ArrayList;
import java.util.List;

/**
 * Watches the passes that run the user's items for the first that may change the user's heap. From then on the call
 * can no longer fail and leave that heap as it was, so it has to be finished, by the JVM if need be. For that no value
 * may be on the device alone, where it would be lost with the worker.
 */
final class Effects implements Veto {
    private final List<Scratch> scratches = new ArrayList<>();
    private boolean isImpure;
    private boolean haveBegun;

    Scratch watch(Scratch scratch) {
        scratches.add(scratch);
        return scratch;
    }

    boolean haveBegun() {
        return haveBegun;
    }

    /** Must follow each pass that succeeds. An item that ran on the JVM has brought all scratch there. */
    void afterPass() {
        if (haveBegun) {
            scratches.forEach(Scratch::stayHome);
        }
    }

    @Override
    public void beforeFallback(String reason) {
        haveBegun = true;
    }

    /** One array is the pass's own. It is about to be filled, so its contents need not come home. */
    @Override
    public void beforeCopy(CompiledKernel code, List<Object> outside) {
        int written = 0;
        for (Access access : code.access()) {
            written += access.writes() ? 1 : 0;
        }
        isImpure = written > 1 || code.layout().writesObjects();
        if (isImpure) {
            scratches.forEach(Scratch::stayHome);
        }
    }

    @Override
    public void beforeWriteBack(DeoptRecords records) {
        haveBegun |= isImpure || records.count() > 0;
    }
}
