package gpujit.internal.objects;

import gpujit.GpuException;
import gpujit.internal.support.Unchecked;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How an object that the device made becomes one of the JVM's, with no effect of its constructor repeated.
 *
 * @param ingredients the fields that the object is made from, whose objects must exist first. If there are none, it is
 *     made blank and its fields are set afterwards, which is what lets it be on a cycle
 * @param recipe takes their values, primitives boxed, with null for one that the layout lacks
 */
public record Maker(List<String> ingredients, Function<Object[], Object> recipe) {
    private static final ClassValue<Maker> OF_CLASS = new ClassValue<>() {
        @Override
        protected Maker computeValue(Class<?> type) {
            try {
                return type.isRecord() ? ofRecord(type) : withoutConstructor(type);
            } catch (ReflectiveOperationException failure) {
                throw new GpuException("cannot rebuild the " + type.getName() + " that the device made", failure);
            }
        }
    };

    static Maker from(List<String> ingredients, Function<Object[], Object> recipe) {
        return new Maker(ingredients, recipe);
    }

    static Maker blank(Supplier<Object> recipe) {
        return new Maker(List.of(), none -> recipe.get());
    }

    static Maker of(Class<?> type) {
        return OF_CLASS.get(type);
    }

    /** Nothing else can set a record's fields. The compiler lets one escape only if this constructor just assigns. */
    private static Maker ofRecord(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        Object[] defaults = Arrays.stream(types)
                .map(component -> component.isPrimitive() ? Kind.of(component.descriptorString()).box(0) : null)
                .toArray();
        Constructor<?> canonical = type.getDeclaredConstructor(types);
        canonical.setAccessible(true);
        return from(Arrays.stream(components).map(RecordComponent::getName).toList(), values -> {
            for (int index = 0; index < values.length; index++) {
                values[index] = values[index] == null ? defaults[index] : values[index];
            }
            return construct(canonical, values);
        });
    }

    /** The factory is supported, in {@code jdk.unsupported}, but javac warns of any use of it by name. */
    private static Maker withoutConstructor(Class<?> type) throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> allocator = (Constructor<?>) factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, Object.class.getConstructor());
        return from(List.of(), none -> construct(allocator, none));
    }

    private static Object construct(Constructor<?> constructor, Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException failure) {
            throw Unchecked.rethrow(failure.getCause());
        } catch (ReflectiveOperationException failure) {
            throw new GpuException("cannot rebuild an object with " + constructor, failure);
        }
    }
}
