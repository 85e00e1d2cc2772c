package conformance.harness;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A copy of what one object holds. The JDK's classes are read through their public methods.
 *
 * @param kind its class, with whatever of its state is neither a field nor an element
 * @param values an array of primitives, or else an {@code Object[]} of references and {@link Plain} values
 * @param fields those that the first values belong to. The rest are elements
 */
record Contents(String kind, Object values, List<Field> fields) {
    /** A value with no identity. */
    record Plain(Object value) {
        @Override
        public String toString() {
            return value instanceof Character code ? Integer.toString(code) : value.toString();
        }
    }

    /** Stands for the static fields of a class. */
    record Statics(Class<?> owner) {
    }

    private static final ClassValue<List<Field>> INSTANCE_FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, owner -> owner.getClassLoader() != null, Class::getSuperclass)
                    .flatMap(owner -> declaredFields(owner, false).stream()).toList();
        }
    };

    static Contents of(Object object) {
        Class<?> type = object.getClass();
        if (type.isArray() && type.getComponentType().isPrimitive()) {
            int length = Array.getLength(object);
            Object copy = Array.newInstance(type.getComponentType(), length);
            System.arraycopy(object, 0, copy, 0, length);
            return new Contents(type.getTypeName(), copy, List.of());
        }
        List<Field> fields =
                object instanceof Statics statics ? declaredFields(statics.owner(), true) : INSTANCE_FIELDS.get(type);
        List<Object> values = new ArrayList<>();
        fields.forEach(field -> values.add(read(field, object)));
        values.addAll(elements(object));
        return new Contents(kind(object), values.toArray(), fields);
    }

    /** How Java would name one of the values. */
    String step(int index) {
        return index < fields.size() ? "." + fields.get(index).getName() : "[" + (index - fields.size()) + "]";
    }

    private static String kind(Object object) {
        Class<?> type = object.getClass();
        if (type.isHidden()) {
            return "a lambda for " + type.getInterfaces()[0].getName();
        }
        if (object instanceof String text) {
            // Interning a copy cannot make this the literal.
            return (new String(text).intern() == text ? "the literal \"" : "a string \"") + text + "\"";
        }
        if (object instanceof Throwable exception) {
            return type.getName() + ": " + Comparison.dependableMessage(exception);
        }
        boolean printsItsState = object instanceof Number || object instanceof Character || object instanceof Boolean
                || object instanceof AtomicBoolean || object instanceof StringBuilder || object instanceof Class;
        if (object instanceof Enum || printsItsState && type.getClassLoader() == null) {
            return (isCachedBox(object) ? "the cached " : "") + type.getName() + " " + object;
        }
        return type.getTypeName();
    }

    private static boolean isCachedBox(Object box) {
        return box instanceof Integer whole && Integer.valueOf(whole.intValue()) == box
                || box instanceof Long wide && Long.valueOf(wide.longValue()) == box
                || box instanceof Short small && Short.valueOf(small.shortValue()) == box
                || box instanceof Byte tiny && Byte.valueOf(tiny.byteValue()) == box
                || box instanceof Character letter && Character.valueOf(letter.charValue()) == box
                || box == Boolean.TRUE || box == Boolean.FALSE;
    }

    private static List<?> elements(Object object) {
        if (object instanceof Object[] array) {
            return Arrays.asList(array);
        }
        if (object instanceof AtomicReference<?> atomic) {
            return Arrays.asList(new Object[] {atomic.get()});
        }
        if (object instanceof AtomicIntegerArray atomics) {
            return IntStream.range(0, atomics.length()).mapToObj(i -> new Plain(atomics.get(i))).toList();
        }
        if (object instanceof AtomicLongArray atomics) {
            return IntStream.range(0, atomics.length()).mapToObj(i -> new Plain(atomics.get(i))).toList();
        }
        return object instanceof List<?> list ? list : List.of();
    }

    private static List<Field> declaredFields(Class<?> owner, boolean statics) {
        List<Field> fields = Stream.of(owner.getDeclaredFields())
                .filter(field -> Modifier.isStatic(field.getModifiers()) == statics).toList();
        fields.forEach(field -> field.setAccessible(true));
        return fields;
    }

    private static Object read(Field field, Object object) {
        try {
            return field.getType().isPrimitive() ? new Plain(field.get(object)) : field.get(object);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
