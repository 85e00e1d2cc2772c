package gpujit.internal.kernel;

import gpujit.internal.objects.Copies;
import gpujit.internal.objects.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The arguments of one call: those that the kernel captured, then the derived ones as they are read. */
public final class ArgumentValues {
    private final int captured;
    private final Copies copies = new Copies();
    private Object[] objects;
    private long[] bits;
    private int count;

    ArgumentValues(BoundKernel kernel) {
        captured = kernel.arguments().length;
        count = captured;
        objects = new Object[captured];
        bits = new long[captured];
        for (int index = 0; index < captured; index++) {
            if (kernel.method().isReference(index)) {
                objects[index] = kernel.arguments()[index];
            } else {
                bits[index] = Kind.bitsOf(kernel.arguments()[index]);
            }
        }
    }

    /** Returns each argument's object, with null for a primitive. */
    public Object[] objects() {
        return Arrays.copyOf(objects, count);
    }

    /** Returns each argument's bits, with 0 for a reference. */
    public long[] bits() {
        return Arrays.copyOf(bits, count);
    }

    /** Returns the copies that stand for fields of the JDK's classes. */
    public Copies copies() {
        return copies;
    }

    int count() {
        return count;
    }

    Object object(int argument) {
        return objects[argument];
    }

    Fact fact(int argument) {
        Object object = objects[argument];
        int first = object == null ? argument : 0;
        while (objects[first] != object) {
            first++;
        }
        return new Fact(object == null ? null : object.getClass(), first);
    }

    List<Fact> facts() {
        List<Fact> facts = new ArrayList<>(count);
        for (int argument = 0; argument < count; argument++) {
            facts.add(fact(argument));
        }
        return facts;
    }

    /** Reads one more argument. */
    void derive(Derivation derivation) {
        if (count == objects.length) {
            objects = Arrays.copyOf(objects, 2 * count + 4);
            bits = Arrays.copyOf(bits, objects.length);
        }
        Object parent = derivation.parent() == null ? null : objects[derivation.parent()];
        objects[count] = derivation.isReference() ? derivation.member().reference(parent, copies) : null;
        bits[count] = derivation.isReference() ? 0 : derivation.member().bits(parent);
        count++;
    }

    void dropDerived() {
        count = captured;
    }
}
