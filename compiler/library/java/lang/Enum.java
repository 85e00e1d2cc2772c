package java.lang;

import gpujit.library.Device;
import java.io.Serializable;

public abstract class Enum<E extends Enum<E>> implements Comparable<E>, Serializable {
    private final String name;
    private final int ordinal;
    private final Object family;

    protected Enum(String name, int ordinal) {
        this.name = name;
        this.ordinal = ordinal;
        this.family = null;
    }

    public final String name() {
        return name;
    }

    public final int ordinal() {
        return ordinal;
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public final boolean equals(Object other) {
        return this == other;
    }

    @Override
    public final native int hashCode();

    /** A constant with a body has a class of its own, but the same family as the others. */
    @Override
    public final int compareTo(E other) {
        if (other == null || family != ((Enum<?>) other).family) {
            throw Device.deoptimize();
        }
        return ordinal - other.ordinal();
    }
}
