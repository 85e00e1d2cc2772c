package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Plants each kind of difference between two object graphs, and sees the comparison catch it. */
class ScenarioTest {
    private static class Base {
        float weight;
    }

    private static final class Node extends Base {
        Node next;
        Object left;
        Object right;
    }

    private static final class Globals {
        static int count;
    }

    /** Changes one side's graph by {@code onDevice} and the other's by {@code onJvm}, as if a call had. */
    private static void compare(Consumer<Node> onDevice, Consumer<Node> onJvm) {
        Census reference = new Census();
        List<Contents> actual = change(new Census(), onDevice);
        reference.assertAlike(change(reference, onJvm), actual);
    }

    private static List<Contents> change(Census census, Consumer<Node> change) {
        Node root = new Node();
        root.next = new Node();
        Globals.count = 0;
        census.addRoot(root, "root");
        census.addRoot(new Contents.Statics(Globals.class), "Globals");
        census.describe();
        change.accept(root);
        return census.describe();
    }

    private static void assertCaught(String complaint, Consumer<Node> onDevice, Consumer<Node> onJvm) {
        compare(onDevice, onDevice);
        compare(onJvm, onJvm);
        String message = assertThrows(AssertionError.class, () -> compare(onDevice, onJvm)).getMessage();
        assertTrue(message.contains(complaint), message);
    }

    private static Consumer<Node> chainEndingIn(float weight) {
        return root -> {
            Node last = root;
            for (int length = 0; length < 20_000; length++) {
                last = last.next = new Node();
            }
            last.weight = weight;
        };
    }

    @Test
    void values() {
        assertCaught("root.next.weight: expected 0.0 but was -0.0", root -> root.next.weight = -0f, root -> { });
        assertCaught("Globals.count", root -> Globals.count = 1, root -> { });
        assertCaught("root.left[1]", root -> root.left = new long[] {1, 2}, root -> root.left = new long[] {1});
        assertCaught("root.left[0]", root -> root.left = new AtomicLongArray(new long[] {1}),
                root -> root.left = new AtomicLongArray(1));
        assertCaught("root.left[0]", root -> root.left = new ArrayList<>(List.of(root)),
                root -> root.left = new ArrayList<>(List.of(root.next)));
        assertCaught("...", chainEndingIn(1), chainEndingIn(2));
    }

    @Test
    void classes() {
        assertCaught("but was java.lang.Object[]", root -> root.left = new Object[0], root -> root.left = new Node[0]);
    }

    @Test
    void identities() {
        assertCaught("root.next: expected object", root -> root.next = new Node(), root -> { });
        assertCaught("root.right", root -> root.left = root.right = new Node(), root -> {
            root.left = new Node();
            root.right = new Node();
        });
        assertCaught("the literal", root -> root.left = new String("text"), root -> root.left = "text");
    }

    @Test
    void anObjectThatIsNoLongerReachable() {
        assertCaught("root.next.weight", root -> root.next = null, root -> {
            root.next.weight = 1;
            root.next = null;
        });
    }

    @Test
    void aDifferenceThatALaterCallWouldHide() {
        List<Calls> sides = new ArrayList<>();
        int deviceCount = Device.forCase(Mode.PLAIN).size();
        String message = assertThrows(AssertionError.class, () -> Scenario.checkCalls((in, calls) -> {
            sides.add(calls);
            int[] out = new int[1];
            calls.forEachThen(1, Deopts.NONE, i -> out[i] = 1, () -> out[0] += sides.size() > deviceCount ? 0 : 1);
            calls.forEach(1, i -> out[i] = 3);
        })).getMessage();
        assertTrue(message.contains("Call 1: kernel.arg$1[0]: expected 1 but was 2"), message);
    }

    @Test
    void helpFromTheJvm() {
        String message = assertThrows(AssertionError.class,
                () -> Scenario.check(in -> i -> Thread.onSpinWait())).getMessage();
        assertTrue(message.contains("Finished on device"), message);
    }
}
