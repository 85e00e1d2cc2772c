package gpujit.internal.heap;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Copies to an array just those elements of a piece whose bits differ from its snapshot. It compares integers, because
 * {@code ==} takes -0.0 for 0.0 and any NaN for a change.
 *
 * <p>Kernels tend to change whole stretches or to leave them alone. So it goes by blocks, and looks at single elements
 * only in a block that is partly changed.
 */
public final class Changes {
    private static final int BLOCK_BYTES = 2048;
    private static final int BLOCK_WORDS = BLOCK_BYTES / Long.BYTES;
    /** A graph may have millions of arrays this small, for which blocks cost more than they save. */
    private static final int FEW_BYTES = 128;

    private final ElementType type;
    private final Object array;
    private long[] wordsNow;
    private long[] wordsBefore;

    /** Takes the array to write to. */
    public Changes(ElementType type, Object array) {
        this.type = type;
        this.array = array;
    }

    /** Takes a piece that starts at element {@code from}, as it is now and as it was. */
    public void load(int from, ByteBuffer pieceNow, ByteBuffer pieceBefore) {
        if (pieceNow.limit() <= FEW_BYTES) {
            loadEach(from, pieceNow.limit() / type.bytes(), pieceNow, pieceBefore);
            return;
        }
        for (int at = 0; at < pieceNow.limit(); at += BLOCK_BYTES) {
            int bytes = Math.min(BLOCK_BYTES, pieceNow.limit() - at);
            ByteBuffer now = pieceNow.slice(at, bytes).order(ByteOrder.LITTLE_ENDIAN);
            ByteBuffer before = pieceBefore.slice(at, bytes).order(ByteOrder.LITTLE_ENDIAN);
            if (now.equals(before)) {
                continue;
            }
            if (bytes == BLOCK_BYTES && allDiffer(now, before)) {
                type.load(array, from + at / type.bytes(), bytes / type.bytes(), now);
            } else {
                loadEach(from + at / type.bytes(), bytes / type.bytes(), now, before);
            }
        }
    }

    /** Subtracting one from every element of a word sets a top bit that was clear only if some element was zero. */
    private boolean allDiffer(ByteBuffer now, ByteBuffer before) {
        if (wordsNow == null) {
            wordsNow = new long[BLOCK_WORDS];
            wordsBefore = new long[BLOCK_WORDS];
        }
        now.asLongBuffer().get(wordsNow);
        before.asLongBuffer().get(wordsBefore);
        int elementBits = type.bytes() * Byte.SIZE;
        long lowestBits = 0;
        for (int bit = 0; bit < Long.SIZE; bit += elementBits) {
            lowestBits |= 1L << bit;
        }
        long borrows = 0;
        for (int word = 0; word < BLOCK_WORDS; word++) {
            long difference = wordsNow[word] ^ wordsBefore[word];
            borrows |= (difference - lowestBits) & ~difference;
        }
        return (borrows & (lowestBits << (elementBits - 1))) == 0;
    }

    /** There is a loop for each type, so that each compiles to tight code. */
    private void loadEach(int from, int count, ByteBuffer now, ByteBuffer before) {
        switch (type) {
            case BOOLEAN -> loadEach((boolean[]) array, from, count, now, before);
            case BYTE -> loadEach((byte[]) array, from, count, now, before);
            case CHAR -> loadEach((char[]) array, from, count, now, before);
            case SHORT -> loadEach((short[]) array, from, count, now, before);
            case INT -> loadEach((int[]) array, from, count, now, before);
            case LONG -> loadEach((long[]) array, from, count, now, before);
            case FLOAT -> loadEach((float[]) array, from, count, now, before);
            case DOUBLE -> loadEach((double[]) array, from, count, now, before);
            default -> throw new AssertionError(type);
        }
    }

    private static void loadEach(boolean[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            byte bits = now.get(at);
            if (bits != before.get(at)) {
                array[from + at] = bits != 0;
            }
        }
    }

    private static void loadEach(byte[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            byte bits = now.get(at);
            if (bits != before.get(at)) {
                array[from + at] = bits;
            }
        }
    }

    private static void loadEach(char[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            char bits = now.getChar(at * Character.BYTES);
            if (bits != before.getChar(at * Character.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    private static void loadEach(short[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            short bits = now.getShort(at * Short.BYTES);
            if (bits != before.getShort(at * Short.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    private static void loadEach(int[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            int bits = now.getInt(at * Integer.BYTES);
            if (bits != before.getInt(at * Integer.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    private static void loadEach(long[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            long bits = now.getLong(at * Long.BYTES);
            if (bits != before.getLong(at * Long.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    private static void loadEach(float[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            int bits = now.getInt(at * Float.BYTES);
            if (bits != before.getInt(at * Float.BYTES)) {
                array[from + at] = Float.intBitsToFloat(bits);
            }
        }
    }

    private static void loadEach(double[] array, int from, int count, ByteBuffer now, ByteBuffer before) {
        for (int at = 0; at < count; at++) {
            long bits = now.getLong(at * Double.BYTES);
            if (bits != before.getLong(at * Double.BYTES)) {
                array[from + at] = Double.longBitsToDouble(bits);
            }
        }
    }
}
