package gpujit.internal.resume;

import java.lang.invoke.MethodType;
import org.objectweb.asm.Type;

/**
 * What a lambda's own frame does between its interface's method and its body: it boxes, unboxes, widens, casts or drops
 * each value, as {@link java.lang.invoke.LambdaMetafactory} lays down. Values are words, as in a {@link Frame}.
 */
final class Conversions {
    static final Type OBJECT = Type.getType(Object.class);

    private Conversions() {
    }

    /** The type that stands for all whose descriptors begin with this letter. */
    static Type typeOf(char letter) {
        return letter == 'L' || letter == '[' ? OBJECT : Type.getType(String.valueOf(letter));
    }

    /** {@code linker} is that of a class that names {@code to}. */
    static Object convert(Object value, Type from, Type to, Linker linker) throws Fault {
        if (from.equals(to) || to.getSort() == Type.VOID) {
            return value;
        }
        if (!isReference(to)) {
            return widen(isReference(from) ? unbox(value, to) : value, to);
        }
        Class<?> target = linker.resolveClass(to.getInternalName());
        if (isReference(from)) {
            return cast(value, target);
        }
        Type boxed = Type.getType(MethodType.methodType(target).unwrap().returnType());
        return isReference(boxed) ? box(value, from) : box(widen(value, boxed), boxed);
    }

    /** Returns the word for a primitive in its own box. */
    static Object word(Object box) {
        if (box instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (box instanceof Character character) {
            return (int) character;
        }
        return box instanceof Byte || box instanceof Short ? (Object) ((Number) box).intValue() : box;
    }

    static boolean isReference(Type type) {
        return type.getSort() >= Type.ARRAY;
    }

    private static Object unbox(Object box, Type to) throws Fault {
        if (box == null) {
            // HotSpot describes no null that it meets in a hidden frame.
            throw new Fault(new NullPointerException());
        }
        return word(switch (to.getSort()) {
            case Type.BOOLEAN -> cast(box, Boolean.class);
            case Type.CHAR -> cast(box, Character.class);
            default -> box instanceof Character ? box : cast(box, Number.class);
        });
    }

    private static Object widen(Object word, Type to) {
        Number number = (Number) word;
        return switch (to.getSort()) {
            case Type.LONG -> Long.valueOf(number.longValue());
            case Type.FLOAT -> Float.valueOf(number.floatValue());
            case Type.DOUBLE -> Double.valueOf(number.doubleValue());
            default -> Integer.valueOf(number.intValue());
        };
    }

    private static Object box(Object word, Type type) {
        Number number = (Number) word;
        return switch (type.getSort()) {
            case Type.BOOLEAN -> Boolean.valueOf(number.intValue() != 0);
            case Type.CHAR -> Character.valueOf((char) number.intValue());
            case Type.BYTE -> Byte.valueOf(number.byteValue());
            case Type.SHORT -> Short.valueOf(number.shortValue());
            default -> widen(word, type);
        };
    }

    private static Object cast(Object value, Class<?> target) throws Fault {
        if (value != null && !target.isInstance(value)) {
            throw Fault.wrongCast(value.getClass(), target);
        }
        return value;
    }
}
