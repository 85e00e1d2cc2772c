package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Describes an object graph so that it can be compared with another, by value and by identity.
 *
 * <p>Objects are numbered as a breadth-first walk meets them, and keep their numbers from one description to the next.
 * So two graphs are described alike only if they share alike, and if the same places hold the objects that were there
 * before.
 */
final class Census {
    /** The object with this number. */
    private record Link(int number) {
    }

    /** Where an object was first met: as one of another's values, or as a root if {@code parent} is negative. */
    private record Origin(int parent, String step) {
    }

    private static final int PATH_STEPS = 8;

    private final Map<Object, Link> links = new IdentityHashMap<>();
    private final List<Object> objects = new ArrayList<>();
    private final List<Origin> origins = new ArrayList<>();

    void addRoot(Object root, String name) {
        link(root, -1, name);
    }

    /** The contents, by number, of all that the roots reach or have ever reached. */
    List<Contents> describe() {
        List<Contents> description = new ArrayList<>();
        for (int number = 0; number < objects.size(); number++) {
            Contents contents = Contents.of(objects.get(number));
            if (contents.values() instanceof Object[] values) {
                for (int index = 0; index < values.length; index++) {
                    if (values[index] != null && !(values[index] instanceof Contents.Plain)) {
                        values[index] = link(values[index], number, contents.step(index));
                    }
                }
            }
            description.add(contents);
        }
        return description;
    }

    /** {@code expected} must be a description from this census. */
    void assertAlike(List<Contents> expected, List<Contents> actual) {
        for (int number = 0; number < Math.min(expected.size(), actual.size()); number++) {
            Contents wanted = expected.get(number);
            Contents found = actual.get(number);
            if (!wanted.kind().equals(found.kind())) {
                fail(path(number) + ": expected " + wanted.kind() + " but was " + found.kind());
            }
            if (!Objects.deepEquals(wanted.values(), found.values())) {
                int index = firstDifference(wanted.values(), found.values());
                fail(path(number) + wanted.step(index) + ": expected " + show(wanted, index, expected) + " but was "
                        + show(found, index, actual));
            }
        }
        assertEquals(expected.size(), actual.size(), "Objects in the graph");
    }

    private Link link(Object object, int parent, String step) {
        return links.computeIfAbsent(object, unseen -> {
            objects.add(unseen);
            origins.add(new Origin(parent, step));
            return new Link(objects.size() - 1);
        });
    }

    private String path(int number) {
        Deque<String> steps = new ArrayDeque<>();
        int at = number;
        for (; at >= 0 && steps.size() < PATH_STEPS; at = origins.get(at).parent()) {
            steps.push(origins.get(at).step());
        }
        return (at < 0 ? "" : "...") + String.join("", steps);
    }

    private static int firstDifference(Object expected, Object actual) {
        int common = Math.min(Array.getLength(expected), Array.getLength(actual));
        int index = 0;
        while (index < common && Objects.equals(Array.get(expected, index), Array.get(actual, index))) {
            index++;
        }
        return index;
    }

    private static String show(Contents contents, int index, List<Contents> description) {
        if (index >= Array.getLength(contents.values())) {
            return "nothing";
        }
        Object value = Array.get(contents.values(), index);
        return value instanceof Link link
                ? "object " + link.number() + " (" + description.get(link.number()).kind() + ")"
                : String.valueOf(value);
    }
}
