package gpujit.internal.heap;

import java.nio.ByteBuffer;

/**
 * The inner loops of {@link ElementType#loadChanges}, one for each type so that each compiles to tight code. They
 * compare integers, because {@code ==} takes -0.0 for 0.0 and any NaN for a change.
 */
final class Changes {
    private Changes() {
    }

    static void load(boolean[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            byte bits = now.get(at);
            if (bits != before.get(at)) {
                array[from + at] = bits != 0;
            }
        }
    }

    static void load(byte[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            byte bits = now.get(at);
            if (bits != before.get(at)) {
                array[from + at] = bits;
            }
        }
    }

    static void load(char[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            char bits = now.getChar(at * Character.BYTES);
            if (bits != before.getChar(at * Character.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    static void load(short[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            short bits = now.getShort(at * Short.BYTES);
            if (bits != before.getShort(at * Short.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    static void load(int[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            int bits = now.getInt(at * Integer.BYTES);
            if (bits != before.getInt(at * Integer.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    static void load(long[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            long bits = now.getLong(at * Long.BYTES);
            if (bits != before.getLong(at * Long.BYTES)) {
                array[from + at] = bits;
            }
        }
    }

    static void load(float[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            int bits = now.getInt(at * Float.BYTES);
            if (bits != before.getInt(at * Float.BYTES)) {
                array[from + at] = Float.intBitsToFloat(bits);
            }
        }
    }

    static void load(double[] array, int from, int first, int end, ByteBuffer now, ByteBuffer before) {
        for (int at = first; at < end; at++) {
            long bits = now.getLong(at * Double.BYTES);
            if (bits != before.getLong(at * Double.BYTES)) {
                array[from + at] = Double.longBitsToDouble(bits);
            }
        }
    }
}
