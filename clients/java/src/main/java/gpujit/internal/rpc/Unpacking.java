package gpujit.internal.rpc;

import java.io.IOException;
import java.util.Arrays;

/** Reads msgpack values from a stream. It cannot stop within one. The protocol has no extension types. */
final class Unpacking {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int DEEPEST = 32;

    private final Source source;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int position;
    private int limit;

    /** Where the bytes come from. */
    interface Source {
        /** Returns how many bytes it has put in the buffer without waiting, which may be none. Throws at the end. */
        int read(byte[] buffer) throws IOException;

        /** Waits until a read is worth trying. */
        void await() throws IOException;
    }

    Unpacking(Source source) {
        this.source = source;
    }

    /** Returns whether there are bytes that have been read and not yet unpacked. */
    boolean hasBytes() {
        return position < limit;
    }

    /** As {@link #hasBytes}, after taking in any that have arrived. */
    boolean poll() throws IOException {
        if (!hasBytes()) {
            limit = source.read(buffer);
            position = 0;
        }
        return hasBytes();
    }

    Reply unpack() throws IOException {
        return value(0);
    }

    private Reply value(int depth) throws IOException {
        int format = nextByte();
        if (format < Format.SHORT_MAP || format >= Format.SHORT_NEGATIVE) {
            return new Reply((long) (byte) format);
        } else if (format < Format.SHORT_ARRAY) {
            return Reply.ofPairs(values(2L * (format - Format.SHORT_MAP), depth));
        } else if (format < Format.SHORT_STRING) {
            return new Reply(values(format - Format.SHORT_ARRAY, depth));
        } else if (format < Format.NIL) {
            return new Reply(bytes(format - Format.SHORT_STRING));
        }
        return switch (format) {
            case Format.NIL -> Reply.NIL;
            case Format.FALSE, Format.TRUE -> new Reply(format == Format.TRUE);
            case Format.UNSIGNED_8, Format.UNSIGNED_16, Format.UNSIGNED_32, Format.UNSIGNED_64 ->
                new Reply(number(1 << format - Format.UNSIGNED_8));
            case Format.SIGNED_8 -> new Reply((long) (byte) number(Byte.BYTES));
            case Format.SIGNED_16 -> new Reply((long) (short) number(Short.BYTES));
            case Format.SIGNED_32 -> new Reply((long) (int) number(Integer.BYTES));
            case Format.SIGNED_64 -> new Reply(number(Long.BYTES));
            case Format.FLOAT_32 -> new Reply(Float.intBitsToFloat((int) number(Float.BYTES)));
            case Format.FLOAT_64 -> new Reply(Double.longBitsToDouble(number(Double.BYTES)));
            case Format.BINARY_8, Format.BINARY_16, Format.BINARY_32 ->
                new Reply(bytes(number(1 << format - Format.BINARY_8)));
            case Format.STRING_8, Format.STRING_16, Format.STRING_32 ->
                new Reply(bytes(number(1 << format - Format.STRING_8)));
            case Format.ARRAY_16, Format.ARRAY_32 -> new Reply(values(number(2 << format - Format.ARRAY_16), depth));
            case Format.MAP_16, Format.MAP_32 -> Reply.ofPairs(values(2 * number(2 << format - Format.MAP_16), depth));
            default -> throw malformed("a value starts with 0x" + Integer.toHexString(format));
        };
    }

    /** Room is taken as the values come, so a false count costs nothing. */
    private Reply[] values(long count, int depth) throws IOException {
        if (depth == DEEPEST) {
            throw malformed("values are nested more than " + DEEPEST + " deep");
        }
        Reply[] values = new Reply[(int) Math.min(count, BUFFER_BYTES)];
        for (int index = 0; index < count; index++) {
            if (index == values.length) {
                values = Arrays.copyOf(values, (int) Math.min(count, 2L * index));
            }
            values[index] = value(depth + 1);
        }
        return values;
    }

    private byte[] bytes(long count) throws IOException {
        if (count > Integer.MAX_VALUE) {
            throw malformed("a value has " + count + " bytes");
        }
        byte[] bytes = new byte[(int) count];
        for (int filled = 0; filled < bytes.length;) {
            int part = Math.min(available(), bytes.length - filled);
            System.arraycopy(buffer, position, bytes, filled, part);
            position += part;
            filled += part;
        }
        return bytes;
    }

    private long number(int bytes) throws IOException {
        long number = 0;
        for (int place = 0; place < bytes; place++) {
            number = number << Byte.SIZE | nextByte();
        }
        return number;
    }

    private int nextByte() throws IOException {
        available();
        return Byte.toUnsignedInt(buffer[position++]);
    }

    /** Waits until there is at least one byte. */
    private int available() throws IOException {
        while (!poll()) {
            source.await();
        }
        return limit - position;
    }

    private static IOException malformed(String why) {
        return new IOException("the peer does not speak msgpack: " + why);
    }
}
