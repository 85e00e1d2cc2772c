package gpujit.internal.graph;

import gpujit.internal.classes.LambdaRecipe;
import gpujit.internal.heap.Access;
import gpujit.internal.heap.Memory;
import gpujit.internal.objects.Copies;
import gpujit.internal.objects.Kind;
import gpujit.internal.objects.Layout;
import gpujit.internal.objects.LayoutField;
import gpujit.internal.objects.Shape;
import gpujit.internal.support.Declined;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds all that a kernel can reach through the fields that it reads, and gives each object its place in the graph.
 *
 * <p>It goes breadth first, with the list of objects as its queue, as Cheney's collector does. Each reference is read
 * once, and what it led to is noted as an <em>edge</em>. So copying needs no look-up and can be shared among threads,
 * and is not upset by a thread that changes the objects meanwhile.
 *
 * <p>Object 0 is the globals, and the arguments come next. An array of primitives stays <em>outside</em> if it is an
 * argument, is kept or is large, and is then copied as an argument is.
 */
public final class Walk {
    /** An edge is this for null, an object's position in units, or the complement of an index among those outside. */
    static final int NULL_EDGE = 0;

    /** References wait to be looked up together, so that their cache misses overlap. */
    private static final int BATCH = 128;
    /** Up to here, positions and counts of edges fit an {@code int}. */
    private static final long MOST_UNITS = (32L << 30) / Memory.UNIT_BYTES - 1;
    private static final int MOST_EDGES = Integer.MAX_VALUE - 2 * BATCH;

    private final Layout layout;
    private final Copies copies;
    private final Set<Object> kept;
    private final IdentityTable objects;
    private final Map<Object, Access> argumentAccess = new IdentityHashMap<>(4);
    private final List<Object> outside = new ArrayList<>();
    private final Map<Object, Integer> outsideIndices = new IdentityHashMap<>(4);
    private final Set<Class<?>> classes = new LinkedHashSet<>();
    private final Shape[] recentShapes = new Shape[2];
    private final List<Chunk> chunks = new ArrayList<>();
    private final Object[] waiting = new Object[BATCH];
    private final boolean[] fresh = new boolean[BATCH];
    private final int[] hashes = new int[BATCH];
    private final int roots;
    private int waitingCount;
    /** By object, in units. The last is where the graph ends. */
    private int[] positions;
    private char[] shapes;
    private int[] edges;
    private int edgeCount;
    private boolean lacksClass;
    /** The chunk that is being filled, whose end is yet unknown. */
    private Chunk open = new Chunk(0, 0, 0, 0, 0, false);
    private boolean openIsWritten;

    /**
     * Walks from the static fields and the arguments.
     *
     * @param arguments each object, or null
     * @param expected a guess at the number of objects
     */
    public Walk(Layout layout, Object[] arguments, List<Access> access, Copies copies, Set<Object> kept, int expected)
            throws Declined {
        this.layout = layout;
        this.copies = copies;
        this.kept = kept;
        objects = new IdentityTable(expected + 1);
        positions = new int[expected + 2];
        shapes = new char[positions.length];
        edges = new int[expected + BATCH];
        place(objects.append(null), layout.globals(), 0);
        for (int index = 0; index < arguments.length; index++) {
            if (arguments[index] != null && argumentAccess.put(arguments[index], access.get(index)) == null) {
                edgeTo(arguments[index], IdentityTable.hash(arguments[index]), false);
            }
        }
        roots = objects.count();
        for (int next = 0; next < objects.count() || waitingCount > 0;) {
            if (next < objects.count()) {
                scan(next++);
            } else {
                lookUpWaiting();
            }
        }
        cut(position(count()), count(), count());
        objects.freeze();
    }

    /** Returns whether the layout has all the {@link #classes}. If not, the walk is good for nothing else. */
    public boolean isComplete() {
        return !lacksClass;
    }

    /** Returns the classes of the objects that it met. */
    public Set<Class<?>> classes() {
        return classes;
    }

    /** Returns the arrays of primitives that are not in the graph, with the arguments among them first. */
    public List<Object> outside() {
        return outside;
    }

    /** Returns what work items may do to an array. */
    public Access access(Object array) {
        Access access = argumentAccess.get(array);
        return access != null ? access
                : layout.elements(Kind.of(array.getClass().getComponentType().descriptorString()));
    }

    /** Returns the number of objects in the graph. */
    public int count() {
        return objects.count();
    }

    Layout layout() {
        return layout;
    }

    List<Chunk> chunks() {
        return chunks;
    }

    /** Returns null for the globals. */
    Object object(int number) {
        return objects.get(number);
    }

    Shape shape(int number) {
        return layout.shape(shapes[number]);
    }

    /** Returns where an object starts, in bytes, or for {@link #count} where the graph ends. */
    long position(int number) {
        return (long) positions[number] * Memory.UNIT_BYTES;
    }

    int edge(int number) {
        return edges[number];
    }

    /** Returns the number of an argument that is in the graph. */
    int numberOf(Object argument) {
        int number = 1;
        while (objects.get(number) != argument) {
            number++;
        }
        return number;
    }

    Access access(int number, Shape array) {
        return number < roots ? argumentAccess.get(objects.get(number)) : layout.elements(array.elements());
    }

    private void scan(int number) throws Declined {
        Shape shape = shape(number);
        if (position(number + 1) - open.start() > Memory.PIECE_BYTES) {
            cut(position(number), number, number);
        }
        if (shape.elements() == null) {
            openIsWritten |= shape.isWritten();
            for (LayoutField field : shape.followed()) {
                follow(field.member().reference(objects.get(number), copies));
            }
        } else if (shape.elements() == Kind.REFERENCE) {
            scanElements(number, (Object[]) objects.get(number), access(number, shape));
        } else {
            openIsWritten |= access(number, shape).writes();
        }
    }

    private void scanElements(int number, Object[] array, Access access) throws Declined {
        long elements = position(number) + Memory.UNIT_BYTES;
        for (int next = 0; true;) {
            long limit = open.start() + Memory.PIECE_BYTES;
            int end = (int) Math.min(array.length, (limit - elements) / Integer.BYTES);
            for (; access.reads() && next < end; next++) {
                follow(array[next]);
            }
            openIsWritten |= access.writes();
            if (end == array.length) {
                return;
            }
            cut(limit, number + 1, number);
        }
    }

    private void cut(long at, int endObject, int nextObject) {
        if (at > open.start()) {
            chunks.add(new Chunk(open.start(), (int) (at - open.start()), open.firstObject(), endObject,
                    open.firstEdge(), openIsWritten));
        }
        open = new Chunk(at, 0, nextObject, nextObject, edgeCount + waitingCount, false);
        openIsWritten = false;
    }

    private void follow(Object target) throws Declined {
        fresh[waitingCount] = copies.isFresh(target);
        waiting[waitingCount++] = target;
        if (waitingCount == BATCH) {
            lookUpWaiting();
        }
    }

    private void lookUpWaiting() throws Declined {
        if (edges.length - edgeCount < BATCH) {
            requireRoom(edgeCount < MOST_EDGES);
            edges = Arrays.copyOf(edges, (int) Math.min(2L * edges.length, MOST_EDGES + BATCH));
        }
        for (int index = 0; index < waitingCount; index++) {
            hashes[index] = fresh[index] ? 0 : IdentityTable.hash(waiting[index]);
        }
        objects.prefetch(hashes, waitingCount);
        for (int index = 0; index < waitingCount; index++) {
            Object target = waiting[index];
            edges[edgeCount++] = target == null ? NULL_EDGE : edgeTo(target, hashes[index], fresh[index]);
        }
        waitingCount = 0;
    }

    private int edgeTo(Object target, int hash, boolean isFresh) throws Declined {
        Shape shape = shapeOf(target);
        if (shape == null) {
            return NULL_EDGE;
        }
        int length = shape.lengthOf(target);
        if (shape.isPrimitiveArray() && staysOutside(target, shape.bytes(length), isFresh)) {
            return ~outsideIndices.computeIfAbsent(target, array -> {
                outside.add(array);
                return outside.size() - 1;
            });
        }
        int known = objects.count();
        int number = isFresh ? objects.append(target) : objects.number(target, hash);
        if (number == known) {
            place(number, shape, length);
        }
        return positions[number];
    }

    private boolean staysOutside(Object array, long bytes, boolean isFresh) {
        return bytes > Memory.PIECE_BYTES || !isFresh && (argumentAccess.containsKey(array) || kept.contains(array));
    }

    private Shape shapeOf(Object target) {
        Class<?> type = target.getClass();
        for (Shape recent : recentShapes) {
            if (recent != null && recent.type() == type) {
                return recent;
            }
        }
        Shape shape = layout.shapeOf(type);
        if (classes.add(type) && shape == null) {
            lacksClass = true;
            LambdaRecipe.learnFrom(target);
        }
        recentShapes[1] = recentShapes[0];
        recentShapes[0] = shape;
        return shape;
    }

    private void place(int number, Shape shape, int length) throws Declined {
        if (number + 1 == positions.length) {
            positions = Arrays.copyOf(positions, 2 * positions.length);
            shapes = Arrays.copyOf(shapes, positions.length);
        }
        long end = positions[number] + Memory.unitsFor(shape.bytes(length));
        requireRoom(end <= MOST_UNITS && number + 1 < IdentityTable.MOST_OBJECTS);
        positions[number + 1] = (int) end;
        shapes[number] = (char) shape.number();
    }

    private static void requireRoom(boolean hasRoom) throws Declined {
        if (!hasRoom) {
            throw new Declined("the kernel reaches more than 32 GiB of objects, 2^29 objects or 2^31 references");
        }
    }
}
