package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

/** The instructions that compute on primitives: operators, conversions and comparisons. */
final class Arithmetic {
    private Arithmetic() {
    }

    static void execute(int opcode, Activation frame) throws Fault {
        switch (opcode) {
            case IADD, ISUB, IMUL, IDIV, IREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR -> {
                int right = frame.popInt();
                frame.pushInt(onInts(opcode, frame.popInt(), right));
            }
            case LADD, LSUB, LMUL, LDIV, LREM, LAND, LOR, LXOR -> {
                long right = frame.popLong();
                frame.pushLong(onLongs(opcode, frame.popLong(), right));
            }
            case LSHL, LSHR, LUSHR -> {
                int count = frame.popInt();
                frame.pushLong(onLongs(opcode, frame.popLong(), count));
            }
            case FADD, FSUB, FMUL, FDIV, FREM -> {
                float right = frame.popFloat();
                frame.pushFloat(onFloats(opcode, frame.popFloat(), right));
            }
            case DADD, DSUB, DMUL, DDIV, DREM -> {
                double right = frame.popDouble();
                frame.pushDouble(onDoubles(opcode, frame.popDouble(), right));
            }
            case LCMP -> {
                long right = frame.popLong();
                frame.pushInt(Long.compare(frame.popLong(), right));
            }
            case FCMPL, FCMPG -> {
                float right = frame.popFloat();
                frame.pushInt(compare(frame.popFloat(), right, opcode == FCMPG ? 1 : -1));
            }
            case DCMPL, DCMPG -> {
                double right = frame.popDouble();
                frame.pushInt(compare(frame.popDouble(), right, opcode == DCMPG ? 1 : -1));
            }
            default -> executeUnary(opcode, frame);
        }
    }

    private static void executeUnary(int opcode, Activation frame) {
        switch (opcode) {
            case INEG -> frame.pushInt(-frame.popInt());
            case LNEG -> frame.pushLong(-frame.popLong());
            case FNEG -> frame.pushFloat(-frame.popFloat());
            case DNEG -> frame.pushDouble(-frame.popDouble());
            case I2L -> frame.pushLong(frame.popInt());
            case I2F -> frame.pushFloat(frame.popInt());
            case I2D -> frame.pushDouble(frame.popInt());
            case L2I -> frame.pushInt((int) frame.popLong());
            case L2F -> frame.pushFloat(frame.popLong());
            case L2D -> frame.pushDouble(frame.popLong());
            case F2I -> frame.pushInt((int) frame.popFloat());
            case F2L -> frame.pushLong((long) frame.popFloat());
            case F2D -> frame.pushDouble(frame.popFloat());
            case D2I -> frame.pushInt((int) frame.popDouble());
            case D2L -> frame.pushLong((long) frame.popDouble());
            case D2F -> frame.pushFloat((float) frame.popDouble());
            case I2B -> frame.pushInt((byte) frame.popInt());
            case I2C -> frame.pushInt((char) frame.popInt());
            case I2S -> frame.pushInt((short) frame.popInt());
            default -> throw new AssertionError("Not arithmetic: " + opcode);
        }
    }

    private static int onInts(int opcode, int left, int right) throws Fault {
        if (right == 0 && (opcode == IDIV || opcode == IREM)) {
            throw Fault.zeroDivisor();
        }
        return switch (opcode) {
            case IADD -> left + right;
            case ISUB -> left - right;
            case IMUL -> left * right;
            case IDIV -> left / right;
            case IREM -> left % right;
            case ISHL -> left << right;
            case ISHR -> left >> right;
            case IUSHR -> left >>> right;
            case IAND -> left & right;
            case IOR -> left | right;
            case IXOR -> left ^ right;
            default -> throw new AssertionError("Not an int operator: " + opcode);
        };
    }

    private static long onLongs(int opcode, long left, long right) throws Fault {
        if (right == 0 && (opcode == LDIV || opcode == LREM)) {
            throw Fault.zeroDivisor();
        }
        return switch (opcode) {
            case LADD -> left + right;
            case LSUB -> left - right;
            case LMUL -> left * right;
            case LDIV -> left / right;
            case LREM -> left % right;
            case LSHL -> left << right;
            case LSHR -> left >> right;
            case LUSHR -> left >>> right;
            case LAND -> left & right;
            case LOR -> left | right;
            case LXOR -> left ^ right;
            default -> throw new AssertionError("Not a long operator: " + opcode);
        };
    }

    private static float onFloats(int opcode, float left, float right) {
        return switch (opcode) {
            case FADD -> left + right;
            case FSUB -> left - right;
            case FMUL -> left * right;
            case FDIV -> left / right;
            case FREM -> left % right;
            default -> throw new AssertionError("Not a float operator: " + opcode);
        };
    }

    private static double onDoubles(int opcode, double left, double right) {
        return switch (opcode) {
            case DADD -> left + right;
            case DSUB -> left - right;
            case DMUL -> left * right;
            case DDIV -> left / right;
            case DREM -> left % right;
            default -> throw new AssertionError("Not a double operator: " + opcode);
        };
    }

    /** Unlike {@link Double#compare}, this holds the two zeros equal. */
    private static int compare(double left, double right, int ifUnordered) {
        if (left == right) {
            return 0;
        }
        if (left < right) {
            return -1;
        }
        return left > right ? 1 : ifUnordered;
    }
}
