package gpujit.internal.objects;

import static java.lang.invoke.MethodType.methodType;

import gpujit.internal.support.Declined;
import gpujit.internal.support.Unchecked;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;

/**
 * A field that the JVM has too. It is a record so that, where it is a constant, the JIT takes its handles for constants
 * and makes a plain load or store of each.
 *
 * @param getter takes an {@code Object}, and gives one, a {@code float}, a {@code double}, or else a {@code long}
 * @param setter likewise; null if nothing can set the field
 */
record RealField(Kind kind, MethodHandle getter, MethodHandle setter) implements Member {
    static Member find(Class<?> owner, String name, String descriptor) throws Declined {
        try {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name) && field.getType().descriptorString().equals(descriptor)) {
                    field.setAccessible(true);
                    return of(field, Kind.of(descriptor));
                }
            }
        } catch (InaccessibleObjectException | IllegalAccessException closed) {
            throw new Declined(owner.getModule() + " does not open " + owner.getPackageName() + " to gpujit");
        } catch (LinkageError unreadable) {
            throw new Declined("the fields of " + owner.getName() + " could not be listed: " + unreadable);
        }
        throw new Declined(owner.getName() + " shows reflection no field " + name);
    }

    @Override
    public long bits(Object owner) {
        try {
            return kind == Kind.FLOAT ? Float.floatToRawIntBits((float) getter.invokeExact(owner))
                    : kind == Kind.DOUBLE ? Double.doubleToRawLongBits((double) getter.invokeExact(owner))
                    : (long) getter.invokeExact(owner);
        } catch (Throwable thrown) {
            throw Unchecked.rethrow(thrown);
        }
    }

    @Override
    public void setBits(Object owner, long bits) {
        try {
            if (kind == Kind.FLOAT) {
                setter.invokeExact(owner, Float.intBitsToFloat((int) bits));
            } else if (kind == Kind.DOUBLE) {
                setter.invokeExact(owner, Double.longBitsToDouble(bits));
            } else {
                setter.invokeExact(owner, bits);
            }
        } catch (Throwable thrown) {
            throw Unchecked.rethrow(thrown);
        }
    }

    @Override
    public Object reference(Object owner, Copies copies) {
        try {
            return getter.invokeExact(owner);
        } catch (Throwable thrown) {
            throw Unchecked.rethrow(thrown);
        }
    }

    @Override
    public void setReference(Object owner, Object value) {
        try {
            setter.invokeExact(owner, value);
        } catch (Throwable thrown) {
            throw Unchecked.rethrow(thrown);
        }
    }

    private static Member of(Field field, Kind kind) throws IllegalAccessException {
        Class<?> value = kind == Kind.REFERENCE ? Object.class
                : kind == Kind.FLOAT || kind == Kind.DOUBLE ? field.getType() : long.class;
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        boolean isFixed = Modifier.isFinal(field.getModifiers())
                && (isStatic || field.getDeclaringClass().isRecord() || field.getDeclaringClass().isHidden());
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        return new RealField(kind, adapt(lookup.unreflectGetter(field), isStatic, methodType(value, Object.class)),
                isFixed ? null
                        : adapt(lookup.unreflectSetter(field), isStatic, methodType(void.class, Object.class, value)));
    }

    /** An explicit cast converts every integral type, but would let any object pass for an interface. */
    private static MethodHandle adapt(MethodHandle access, boolean isStatic, MethodType type) {
        MethodHandle owned = isStatic ? MethodHandles.dropArguments(access, 0, Object.class) : access;
        return type.lastParameterType() == Object.class && type.returnType() == void.class ? owned.asType(type)
                : MethodHandles.explicitCastArguments(owned, type);
    }
}
