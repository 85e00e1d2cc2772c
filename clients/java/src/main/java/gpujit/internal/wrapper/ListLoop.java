package gpujit.internal.wrapper;

import gpujit.ElementKernel;
import gpujit.Report;
import gpujit.internal.Client;
import gpujit.internal.passes.Passes;
import gpujit.internal.passes.UserFunction;
import java.util.List;

/** A loop over a list, as an ordinary kernel over an array of its elements. */
public final class ListLoop {
    private ListLoop() {
    }

    /** Runs one work item for each element. */
    public static <T> Report run(Client client, List<T> list, ElementKernel<? super T> kernel) {
        @SuppressWarnings("unchecked")
        T[] elements = (T[]) list.toArray();
        UserFunction function = new UserFunction(kernel, ElementKernel.class, i -> elements[i]);
        try (Passes passes = new Passes(client, elements.length, function)) {
            passes.runItems(0, elements.length, i -> kernel.run(elements[i]));
            return passes.finish();
        }
    }
}
