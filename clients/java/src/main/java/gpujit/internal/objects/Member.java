package gpujit.internal.objects;

import gpujit.internal.classes.Namespace;
import gpujit.internal.support.Declined;

/**
 * A field that the device has, and the way to it in the JVM. A static one ignores its owner. Only the methods for the
 * field's {@link Kind} are called, and only those that change it if the device can.
 */
public interface Member {
    /** Finds a field by its name in the protocol. */
    static Member find(String owner, String name, String descriptor, Namespace classes) throws Declined {
        if (owner.isEmpty()) {
            Object literal = descriptor.equals("Ljava/lang/Class;") ? classes.resolve(name) : name.intern();
            if (literal == null) {
                throw new Declined(name.replace('/', '.') + " cannot be found by name");
            }
            return Mirrors.reference(none -> literal);
        }
        Class<?> type = classes.resolve(owner);
        if (type == null) {
            throw new Declined(owner.replace('/', '.') + " cannot be found by name");
        }
        Member mirrored = Mirrors.member(type, name);
        return mirrored != null ? mirrored : RealField.find(type, name, descriptor);
    }

    /** Reads a primitive. The bits of a type narrower than {@code int} are the {@code int}'s. */
    default long bits(Object owner) {
        throw new UnsupportedOperationException();
    }

    /** Writes a primitive. */
    default void setBits(Object owner, long bits) {
        throw new UnsupportedOperationException();
    }

    /** Reads a reference, as the call that has these copies sees it. */
    default Object reference(Object owner, Copies copies) {
        throw new UnsupportedOperationException();
    }

    /** Writes a reference. */
    default void setReference(Object owner, Object value) {
        throw new UnsupportedOperationException();
    }
}
