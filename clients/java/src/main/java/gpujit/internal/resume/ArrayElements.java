package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Array;

/** The instructions that load and store array elements. */
final class ArrayElements {
    private ArrayElements() {
    }

    static void load(int opcode, Activation frame) throws Fault {
        int index = frame.popInt();
        Object array = popArray(frame, index);
        switch (opcode) {
            case IALOAD -> frame.pushInt(((int[]) array)[index]);
            case LALOAD -> frame.pushLong(((long[]) array)[index]);
            case FALOAD -> frame.pushFloat(((float[]) array)[index]);
            case DALOAD -> frame.pushDouble(((double[]) array)[index]);
            case AALOAD -> frame.pushReference(((Object[]) array)[index]);
            case BALOAD -> {
                if (array instanceof boolean[] flags) {
                    frame.pushInt(flags[index] ? 1 : 0);
                } else {
                    frame.pushInt(((byte[]) array)[index]);
                }
            }
            case CALOAD -> frame.pushInt(((char[]) array)[index]);
            case SALOAD -> frame.pushInt(((short[]) array)[index]);
            default -> throw new AssertionError("Not an array load: " + opcode);
        }
    }

    static void store(int opcode, Activation frame) throws Fault {
        if (opcode == AASTORE) {
            storeReference(frame);
            return;
        }
        long bits = opcode == LASTORE || opcode == DASTORE ? frame.popLong() : frame.popInt();
        int index = frame.popInt();
        Object array = popArray(frame, index);
        switch (opcode) {
            case IASTORE -> ((int[]) array)[index] = (int) bits;
            case LASTORE -> ((long[]) array)[index] = bits;
            case FASTORE -> ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
            case DASTORE -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
            case BASTORE -> {
                if (array instanceof boolean[] flags) {
                    flags[index] = (bits & 1) != 0;
                } else {
                    ((byte[]) array)[index] = (byte) bits;
                }
            }
            case CASTORE -> ((char[]) array)[index] = (char) bits;
            case SASTORE -> ((short[]) array)[index] = (short) bits;
            default -> throw new AssertionError("Not an array store: " + opcode);
        }
    }

    private static void storeReference(Activation frame) throws Fault {
        Object value = frame.popReference();
        int index = frame.popInt();
        Object[] array = (Object[]) popArray(frame, index);
        if (value != null && !array.getClass().getComponentType().isInstance(value)) {
            throw Fault.wrongElement(value);
        }
        array[index] = value;
    }

    private static Object popArray(Activation frame, int index) throws Fault {
        Object array = Fault.requireNonNull(frame.popReference(), frame);
        int length = Array.getLength(array);
        if (index < 0 || index >= length) {
            throw Fault.outOfBounds(index, length);
        }
        return array;
    }
}
