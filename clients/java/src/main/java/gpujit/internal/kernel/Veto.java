package gpujit.internal.kernel;

import gpujit.internal.finish.DeoptRecords;
import java.util.List;

/** A caller's chances to abandon a call, by throwing, while the JVM's heap is still as it was. */
public interface Veto {
    /** Lets every call go on. */
    Veto NONE = new Veto() {
    };

    /** The kernel has been declined, and all its items are about to run on the JVM. */
    default void beforeFallback(String reason) {
    }

    /** This code is about to run. {@code outside} has the objects that it reaches outside any graph. */
    default void beforeCopy(CompiledKernel code, List<Object> outside) {
    }

    /** The device has finished. Once this returns, the call takes effect. */
    default void beforeWriteBack(DeoptRecords records) {
    }
}
