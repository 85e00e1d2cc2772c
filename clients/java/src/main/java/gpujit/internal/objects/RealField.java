package gpujit.internal.objects;

import gpujit.internal.support.Declined;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;

/** A field that the JVM has too. */
final class RealField extends Member {
    private final Field field;
    private final Kind kind;

    private RealField(Field field) {
        this.field = field;
        this.kind = Kind.of(field.getType().descriptorString());
    }

    static Member find(Class<?> owner, String name, String descriptor) throws Declined {
        try {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name) && field.getType().descriptorString().equals(descriptor)) {
                    field.setAccessible(true);
                    return new RealField(field);
                }
            }
        } catch (InaccessibleObjectException closed) {
            throw new Declined(owner.getModule() + " does not open " + owner.getPackageName() + " to gpujit");
        } catch (LinkageError unreadable) {
            throw new Declined("the fields of " + owner.getName() + " could not be listed: " + unreadable);
        }
        throw new Declined(owner.getName() + " shows reflection no field " + name);
    }

    @Override
    public long bits(Object owner) {
        try {
            return switch (kind) {
                case BOOLEAN -> field.getBoolean(owner) ? 1 : 0;
                case FLOAT -> Float.floatToRawIntBits(field.getFloat(owner));
                case DOUBLE -> Double.doubleToRawLongBits(field.getDouble(owner));
                default -> field.getLong(owner);
            };
        } catch (IllegalAccessException refused) {
            throw new IllegalStateException(refused);
        }
    }

    @Override
    public void setBits(Object owner, long bits) {
        try {
            switch (kind) {
                case BOOLEAN -> field.setBoolean(owner, (byte) bits != 0);
                case BYTE -> field.setByte(owner, (byte) bits);
                case CHAR -> field.setChar(owner, (char) bits);
                case SHORT -> field.setShort(owner, (short) bits);
                case INT -> field.setInt(owner, (int) bits);
                case FLOAT -> field.setFloat(owner, Float.intBitsToFloat((int) bits));
                case DOUBLE -> field.setDouble(owner, Double.longBitsToDouble(bits));
                default -> field.setLong(owner, bits);
            }
        } catch (IllegalAccessException refused) {
            throw new IllegalStateException(refused);
        }
    }

    @Override
    public Object reference(Object owner, Copies copies) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException refused) {
            throw new IllegalStateException(refused);
        }
    }

    @Override
    public void setReference(Object owner, Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException refused) {
            throw new IllegalStateException(refused);
        }
    }
}
