package conformance.generator;

import static conformance.generator.Things.items;
import static conformance.generator.Things.numberOf;

import conformance.generator.Things.Cell;
import conformance.generator.Things.Frozen;
import conformance.generator.Things.Item;
import conformance.generator.Things.Leaf;
import conformance.generator.Things.Thing;
import conformance.harness.Deopts;
import conformance.harness.Scenario;
import org.junit.jupiter.api.Test;

/** A generated kernel, shrunk. Some lanes carry a replaced object through the dispatcher, and others a real one. */
class DispatcherTest {
    private static final int COUNT = 75;

    @Test
    void readsNoHeaderThroughAnotherLanesIdentity() {
        Scenario.check(COUNT, Deopts.FAILURES_IF_ANY.excusing("call", "monitor"), in -> {
            Item[] items = items(COUNT, in.caught());
            return i -> run(items[i], i);
        });
    }

    private static Thing descend(Item item, int i, int depth, int x0, Thing t0, Cell c0) {
        int x1 = i * 7 >> 2;
        Thing t1 = null;
        Thing t2 = t0;
        Cell c1 = new Cell(x1, t0);
        int[] ints = new int[4];
        Thing[] things = new Thing[4];
        if ((i & 4) == 0) {
            for (int k1 = i % 3; k1 > 0; k1--) {
                ints[1] += numberOf(t2);
                if ((i & 1) == 0) {
                    break;
                }
                t0 = (depth > 0 ? descend(item, i, depth - 1, item.note(i), t0, c0) : t0);
            }
            t1 = (depth > 0 ? descend(item, i, depth - 1, i,
                    (depth > 0 ? descend(item, i, depth - 1, i, t0, c1) : t0), c0) : t0);
        } else {
            t0 = new Frozen(((i & 7) == 4 ? ((Thing) t2).number() : 0),
                    (depth > 0 ? descend(item, i, depth - 1, 3, t1, c1) : t0));
        }
        return t0;
    }

    private static void run(Item item, int i) {
        int depth = 2;
        int x0 = i;
        Thing t0 = new Leaf(i, 2);
        Cell c0 = new Cell(i, null);
        int x1 = i * 7 >> 2;
        Thing t1 = null;
        Thing t2 = t0;
        Cell c1 = c0;
        int[] ints = new int[4];
        Thing[] things = new Thing[4];
        if ((i & 1) == 0) {
            t0 = descend(item, i, depth, i, t0, c0);
        } else {
            t2 = descend(item, i, depth, i, t0, c0);
        }
        things[1] = descend(item, i, depth, i, t2, c1);
        t0 = ((i & 1) == 0 ? descend(item, i, depth, i, t2, c0) : new Frozen(i, t0));
        for (int k3 = x0 & 3; k3 > 0; k3--) {
            try {
                x0 += numberOf(descend(item, i, depth, 3, t1, c0));
                x1 += ((i & 7) == 5 ? ((Thing) t0).number() : 0);
            } catch (RuntimeException e4) {
                item.handle(e4);
            }
        }
    }
}
