package gpujit.internal.graph;

import gpujit.GpuException;
import gpujit.internal.objects.Kind;
import gpujit.internal.objects.LayoutField;
import gpujit.internal.objects.Shape;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Turns an object that the device made into a JVM object, with all the new ones that it reaches, each once.
 *
 * <p>Most objects are made blank and filled in later. A record, a lambda or a box is made from its values, so their
 * objects must exist first, though they may still be blank. No cycle runs through those alone, since each was made
 * after its values on the device too. Neither order takes recursion.
 */
public abstract class Rebuilder {
    private static final Object[] NO_VALUES = {};

    /** Those that wait for an ingredient, and those whose references are yet to be set. */
    private final Deque<DeviceObject> waiting = new ArrayDeque<>(0);
    private final Deque<DeviceObject> blank = new ArrayDeque<>(0);

    /** Returns the object for a reference that is not null, or null if it is one to make and is yet unmade. */
    protected abstract Object known(long reference);

    /** Returns what an object that is not {@link #known} is to be made from. */
    protected abstract DeviceObject open(long reference);

    /** Makes an object known. */
    protected abstract void remember(long reference, Object object);

    /** Returns a number that the count of objects to make cannot exceed. */
    protected abstract long mostObjects();

    /** Returns the finished object for a reference. */
    protected final Object rebuild(long reference) {
        Object object = ensureMade(reference);
        while (!blank.isEmpty()) {
            fill(blank.pop());
        }
        return object;
    }

    private Object ensureMade(long reference) {
        Object object = reference == 0 ? null : known(reference);
        if (object != null || reference == 0) {
            return object;
        }
        DeviceObject source = open(reference);
        while (source != null) {
            long ingredient = firstUnmadeIngredient(source);
            if (ingredient == 0) {
                object = make(source);
                remember(source.reference(), object);
                source = waiting.poll();
            } else if (waiting.size() < mostObjects()) {
                waiting.push(source);
                source = open(ingredient);
            } else {
                throw new GpuException("gpujitd broke the protocol: an immutable object contains itself");
            }
        }
        return object;
    }

    private long firstUnmadeIngredient(DeviceObject source) {
        if (source.shape().elements() == null) {
            for (LayoutField field : source.shape().making().ingredients()) {
                long reference = field != null && field.isReference() ? source.bits(field) : 0;
                if (reference != 0 && known(reference) == null) {
                    return reference;
                }
            }
        }
        return 0;
    }

    private Object make(DeviceObject source) {
        Shape shape = source.shape();
        if (shape.elements() != null) {
            return makeArray(source);
        }
        LayoutField[] ingredients = shape.making().ingredients();
        if (ingredients.length == 0) {
            return makeBlank(source);
        }
        Object[] values = new Object[ingredients.length];
        for (int index = 0; index < values.length; index++) {
            LayoutField field = ingredients[index];
            if (field != null) {
                long bits = source.bits(field);
                values[index] = !field.isReference() ? field.kind().box(bits) : bits == 0 ? null : known(bits);
            }
        }
        return shape.making().maker().recipe().apply(values);
    }

    private Object makeBlank(DeviceObject source) {
        Object object = source.shape().making().maker().recipe().apply(NO_VALUES);
        source.copyPrimitives(object);
        if (source.shape().references().length > 0) {
            blank.push(source);
        }
        return object;
    }

    private Object makeArray(DeviceObject source) {
        Object array = Array.newInstance(source.shape().type().getComponentType(), source.length());
        if (source.shape().elements() == Kind.REFERENCE) {
            blank.push(source);
        } else {
            source.copyElements(array);
        }
        return array;
    }

    private void fill(DeviceObject source) {
        Object object = known(source.reference());
        if (object instanceof Object[] array) {
            for (int index = 0; index < array.length; index++) {
                array[index] = ensureMade(source.element(index));
            }
        }
        for (LayoutField field : source.shape().references()) {
            field.member().setReference(object, ensureMade(source.bits(field)));
        }
    }
}
