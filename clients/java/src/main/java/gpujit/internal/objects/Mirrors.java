package gpujit.internal.objects;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The JDK's classes of which the device has its own versions, whose fields are reached by public methods alone. */
final class Mirrors {
    private static final String LIST_CURSOR = "gpujit/library/ListCursor";
    private static final Map<Class<?>, Map<String, Member>> MEMBERS = new HashMap<>();
    private static final Map<Class<?>, Maker> MAKERS = new HashMap<>();

    static {
        addStrings();
        addBoxes();
        addLists();
        addAtomics();
        addAtomicArrays();
        add(Enum.class, "ordinal", primitive(constant -> ((Enum<?>) constant).ordinal(), null));
        add(Enum.class, "name", reference(constant -> ((Enum<?>) constant).name()));
        add(Enum.class, "family", reference(constant -> ((Enum<?>) constant).getDeclaringClass()));
    }

    private Mirrors() {
    }

    /** Returns null unless this is such a field. */
    static Member member(Class<?> owner, String name) {
        return MEMBERS.getOrDefault(owner, Map.of()).get(name);
    }

    /** Returns null unless this is such a class, and the device can make one. The type is null if the JVM has none. */
    static Maker maker(String name, Class<?> type) {
        return name.equals(LIST_CURSOR) ? Maker.from(List.of("list", "cursor"), Mirrors::cursor) : MAKERS.get(type);
    }

    static Member reference(UnaryOperator<Object> getter) {
        return new Member() {
            @Override
            public Object reference(Object owner, Copies copies) {
                return getter.apply(owner);
            }
        };
    }

    private static void addStrings() {
        add(String.class, "value", copied(text -> ((String) text).toCharArray(), null));
        add(String.class, "hash", primitive(Object::hashCode, null));
    }

    private static void addBoxes() {
        for (Class<?> box : List.of(Boolean.class, Byte.class, Character.class, Short.class, Integer.class, Long.class,
                Float.class, Double.class)) {
            add(box, "value", primitive(Kind::bitsOf, null));
            makeFrom(box, "value", value -> value);
        }
        addCache(Byte.class, Kind.BYTE, Byte.MIN_VALUE, Byte.MAX_VALUE, Byte[]::new);
        addCache(Character.class, Kind.CHAR, 0, Character.MAX_VALUE, Character[]::new);
        addCache(Short.class, Kind.SHORT, Byte.MIN_VALUE, Short.MAX_VALUE, Short[]::new);
        addCache(Integer.class, Kind.INT, Byte.MIN_VALUE, Integer.MAX_VALUE, Integer[]::new);
        addCache(Long.class, Kind.LONG, Byte.MIN_VALUE, Integer.MAX_VALUE, Long[]::new);
    }

    /** Finds by trial how many boxes are shared, because {@code -XX:AutoBoxCacheMax} can raise it. */
    private static void addCache(Class<?> box, Kind kind, int lowest, int highest, IntFunction<Object[]> arrays) {
        List<Object> shared = new ArrayList<>();
        for (long value = lowest; value <= highest && kind.box(value) == kind.box(value); value++) {
            shared.add(kind.box(value));
        }
        Object[] cache = shared.toArray(arrays);
        add(box, "CACHE", reference(none -> cache));
    }

    private static void addLists() {
        Function<Object, Object> elements = list -> ((List<?>) list).toArray(new Object[0]);
        add(ArrayList.class, "elements", copied(elements, Mirrors::forwardToList));
        add(List.of(1).getClass(), "elements", copied(elements, null));
        add(List.of().getClass(), "elements", copied(elements, null));
    }

    @SuppressWarnings("unchecked")
    private static void addAtomics() {
        add(AtomicBoolean.class, "value", primitive(atomic -> ((AtomicBoolean) atomic).get() ? 1 : 0,
                (atomic, bits) -> ((AtomicBoolean) atomic).set((int) bits != 0)));
        add(AtomicInteger.class, "value", primitive(atomic -> ((AtomicInteger) atomic).get(),
                (atomic, bits) -> ((AtomicInteger) atomic).set((int) bits)));
        add(AtomicLong.class, "value", primitive(atomic -> ((AtomicLong) atomic).get(),
                (atomic, bits) -> ((AtomicLong) atomic).set(bits)));
        add(AtomicReference.class, "value", new Member() {
            @Override
            public Object reference(Object atomic, Copies copies) {
                return ((AtomicReference<?>) atomic).get();
            }

            @Override
            public void setReference(Object atomic, Object value) {
                ((AtomicReference<Object>) atomic).set(value);
            }
        });
        MAKERS.put(AtomicBoolean.class, Maker.blank(AtomicBoolean::new));
        MAKERS.put(AtomicInteger.class, Maker.blank(AtomicInteger::new));
        MAKERS.put(AtomicLong.class, Maker.blank(AtomicLong::new));
        MAKERS.put(AtomicReference.class, Maker.blank(AtomicReference::new));
    }

    private static void addAtomicArrays() {
        add(AtomicIntegerArray.class, "elements", copied(Mirrors::copyInts, Mirrors::forwardInts));
        add(AtomicLongArray.class, "elements", copied(Mirrors::copyLongs, Mirrors::forwardLongs));
        makeFrom(AtomicIntegerArray.class, "elements", elements -> new AtomicIntegerArray((int[]) elements));
        makeFrom(AtomicLongArray.class, "elements", elements -> new AtomicLongArray((long[]) elements));
    }

    @SuppressWarnings("unchecked")
    private static void forwardToList(Object list, Object before, Object now) {
        Object[] old = (Object[]) before;
        Object[] current = (Object[]) now;
        for (int index = 0; index < current.length; index++) {
            if (current[index] != old[index]) {
                ((List<Object>) list).set(index, current[index]);
            }
        }
    }

    private static int[] copyInts(Object owner) {
        AtomicIntegerArray atomics = (AtomicIntegerArray) owner;
        int[] copy = new int[atomics.length()];
        Arrays.setAll(copy, atomics::get);
        return copy;
    }

    private static long[] copyLongs(Object owner) {
        AtomicLongArray atomics = (AtomicLongArray) owner;
        long[] copy = new long[atomics.length()];
        Arrays.setAll(copy, atomics::get);
        return copy;
    }

    private static void forwardInts(Object atomics, Object before, Object now) {
        int[] current = (int[]) now;
        IntStream.range(0, current.length).filter(index -> current[index] != ((int[]) before)[index])
                .forEach(index -> ((AtomicIntegerArray) atomics).setRelease(index, current[index]));
    }

    private static void forwardLongs(Object atomics, Object before, Object now) {
        long[] current = (long[]) now;
        IntStream.range(0, current.length).filter(index -> current[index] != ((long[]) before)[index])
                .forEach(index -> ((AtomicLongArray) atomics).setRelease(index, current[index]));
    }

    private static Object cursor(Object[] listAndCursor) {
        Iterator<?> iterator = ((List<?>) listAndCursor[0]).iterator();
        for (int given = listAndCursor[1] == null ? 0 : (int) listAndCursor[1]; given > 0; given--) {
            iterator.next();
        }
        return iterator;
    }

    private static void add(Class<?> owner, String name, Member member) {
        MEMBERS.computeIfAbsent(owner, type -> new HashMap<>()).put(name, member);
    }

    private static void makeFrom(Class<?> type, String field, UnaryOperator<Object> maker) {
        MAKERS.put(type, Maker.from(List.of(field), values -> maker.apply(values[0])));
    }

    private static Member primitive(ToLongFunction<Object> getter, ObjLongConsumer<Object> setter) {
        return new Member() {
            @Override
            public long bits(Object owner) {
                return getter.applyAsLong(owner);
            }

            @Override
            public void setBits(Object owner, long bits) {
                setter.accept(owner, bits);
            }
        };
    }

    private static Member copied(Function<Object, Object> copier, Copies.Forwarder forwarder) {
        return new Member() {
            @Override
            public Object reference(Object owner, Copies copies) {
                return copies.copyOf(owner, copier, forwarder);
            }
        };
    }
}
