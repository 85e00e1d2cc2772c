package gpujit.internal;

import gpujit.internal.graph.Walk;
import gpujit.internal.heap.Access;
import gpujit.internal.heap.KeptArrays;
import gpujit.internal.kernel.CompiledKernel;
import gpujit.internal.kernel.Invocation;
import gpujit.internal.objects.Copies;
import gpujit.internal.support.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * All that one call's work items can reach.
 *
 * @param walk its graph, or null if it needs none
 * @param outside the distinct objects that are in no graph
 * @param access what work items may do to each of those
 */
record Reach(Walk walk, Copies copies, List<Object> outside, List<Access> access) implements Function<Object, Access> {
    static Reach of(Invocation invocation, KeptArrays kept) throws Declined {
        CompiledKernel code = invocation.code();
        Object[] arguments = invocation.values().objects();
        Copies copies = new Copies(invocation.values().copies());
        if (code.layout().needsGraph()) {
            Walk walk = new Walk(code.layout(), arguments, code.access(), copies, kept.current(),
                    invocation.appetite().objects());
            invocation.appetite().noteObjects(walk.count());
            return new Reach(walk, copies, walk.outside(), walk.outside().stream().map(walk::access).toList());
        }
        Reach reach = new Reach(null, copies, new ArrayList<>(), new ArrayList<>());
        for (int index = 0; index < arguments.length; index++) {
            if (arguments[index] != null && reach.indexOf(arguments[index]) < 0) {
                reach.outside.add(arguments[index]);
                reach.access.add(code.access().get(index));
            }
        }
        return reach;
    }

    /** Returns whether the code knows the class of every object. */
    boolean isComplete() {
        return walk == null || walk.isComplete();
    }

    /** Returns where an argument is among those outside, or -1. Arguments come first, so the search is short. */
    int indexOf(Object argument) {
        for (int index = 0; index < outside.size(); index++) {
            if (outside.get(index) == argument) {
                return index;
            }
        }
        return -1;
    }

    /** Returns what work items may do to any array, even one that they cannot reach. */
    @Override
    public Access apply(Object array) {
        if (walk != null) {
            return walk.access(array);
        }
        return indexOf(array) < 0 ? Access.NONE : access.get(indexOf(array));
    }
}
