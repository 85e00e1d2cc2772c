package conformance.generator;

import static conformance.generator.Things.items;
import static conformance.generator.Things.numberOf;
import static conformance.harness.Conformance.check;

import conformance.generator.Things.Cell;
import conformance.generator.Things.Frozen;
import conformance.generator.Things.Item;
import conformance.generator.Things.Leaf;
import conformance.generator.Things.Thing;
import conformance.harness.Deopts;
import org.junit.jupiter.api.Test;

/** A generated kernel, shrunk. Some lanes carry a replaced object through the dispatcher, and others a real one. */
class DispatcherTest {
    private static final int COUNT = 75;

    @Test
    void readsNoHeaderThroughAnotherLanesIdentity() {
        check(COUNT, Deopts.FAILURES_IF_ANY.excusing("call", "monitor"), in -> {
            Item[] items = items(COUNT, in.caught());
            return i -> run(items[i], i);
        });
    }

    private static Thing descend(Item item, int i, int depth, int unused, Thing given, Cell cell) {
        Thing thing = given;
        Cell inner = new Cell(i * 7 >> 2, given);
        int[] sums = new int[4];
        if ((i & 4) != 0) {
            return new Frozen((i & 7) == 4 ? given.number() : 0,
                    depth > 0 ? descend(item, i, depth - 1, 3, null, inner) : thing);
        }
        for (int k = i % 3; k > 0; k--) {
            sums[1] += numberOf(given);
            if ((i & 1) == 0) {
                break;
            }
            thing = depth > 0 ? descend(item, i, depth - 1, item.note(i), thing, cell) : thing;
        }
        if (depth > 0) {
            descend(item, i, depth - 1, i, descend(item, i, depth - 1, i, thing, inner), cell);
        }
        return thing;
    }

    private static void run(Item item, int i) {
        int depth = 2;
        Thing one = new Leaf(i, 2);
        Thing other = one;
        Cell cell = new Cell(i, null);
        Thing[] things = new Thing[4];
        if ((i & 1) == 0) {
            one = descend(item, i, depth, i, one, cell);
        } else {
            other = descend(item, i, depth, i, one, cell);
        }
        things[1] = descend(item, i, depth, i, other, cell);
        one = (i & 1) == 0 ? descend(item, i, depth, i, other, cell) : new Frozen(i, one);
        int sum = i;
        for (int k = i & 3; k > 0; k--) {
            try {
                sum += numberOf(descend(item, i, depth, 3, null, cell));
                sum += (i & 7) == 5 ? one.number() : 0;
            } catch (RuntimeException e) {
                item.handle(e);
            }
        }
    }
}
