package gpujit.internal.rpc;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Writes plain Java values as msgpack. This and {@link Unpacking} stand in for msgpack-core, whose sixty classes
 * take a JVM longer to load than the rest of a first call takes.
 */
final class Packing {
    private static final int USUAL_BYTES = 8192;

    private byte[] bytes = new byte[USUAL_BYTES];
    private int size;

    /** Packs null, an integer, a string, a {@code byte[]}, a {@code long[]}, or a list or map of these. */
    ByteBuffer pack(Object value) throws IOException {
        size = 0;
        put(value);
        ByteBuffer packed = ByteBuffer.wrap(bytes, 0, size);
        if (bytes.length > USUAL_BYTES) {
            bytes = new byte[USUAL_BYTES];
        }
        return packed;
    }

    private void put(Object value) throws IOException {
        if (value == null) {
            putHead(Format.NIL, 0, 0);
        } else if (value instanceof String text) {
            putText(text);
        } else if (value instanceof Number integer) {
            putInteger(integer.longValue());
        } else if (value instanceof byte[] binary) {
            putHead(Format.BINARY_32, binary.length, Integer.BYTES);
            putBytes(binary, 0);
        } else if (value instanceof long[] integers) {
            putCount(Format.SHORT_ARRAY, Format.ARRAY_32, integers.length);
            for (long integer : integers) {
                putInteger(integer);
            }
        } else if (value instanceof Map<?, ?> map) {
            putCount(Format.SHORT_MAP, Format.MAP_32, map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                put(entry.getKey());
                put(entry.getValue());
            }
        } else {
            List<?> list = (List<?>) value;
            putCount(Format.SHORT_ARRAY, Format.ARRAY_32, list.size());
            for (Object element : list) {
                put(element);
            }
        }
    }

    private void putInteger(long integer) {
        if (integer >= 0 && integer < Format.SHORT_MAP) {
            putHead((int) integer, 0, 0);
        } else if (integer == (int) integer) {
            putHead(Format.SIGNED_32, integer, Integer.BYTES);
        } else {
            putHead(Format.SIGNED_64, integer, Long.BYTES);
        }
    }

    /** The daemon compares names with a class file's bytes, which are modified UTF-8. */
    private void putText(String text) throws IOException {
        int start = size;
        putCount(Format.SHORT_STRING, Format.STRING_32, text.length());
        reserve(text.length());
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            if (character == 0 || character > Byte.MAX_VALUE) {
                size = start;
                putBeyondAscii(text);
                return;
            }
            bytes[size++] = (byte) character;
        }
    }

    private void putBeyondAscii(String text) throws IOException {
        ByteArrayOutputStream counted = new ByteArrayOutputStream();
        new DataOutputStream(counted).writeUTF(text);
        putHead(Format.STRING_32, counted.size() - Short.BYTES, Integer.BYTES);
        putBytes(counted.toByteArray(), Short.BYTES);
    }

    private void putCount(int shortForm, int longForm, int count) {
        if (count <= Format.SHORT_COUNT) {
            putHead(shortForm + count, 0, 0);
        } else {
            putHead(longForm, count, Integer.BYTES);
        }
    }

    private void putHead(int format, long number, int numberBytes) {
        reserve(1 + numberBytes);
        bytes[size++] = (byte) format;
        for (int place = numberBytes - 1; place >= 0; place--) {
            bytes[size++] = (byte) (number >>> place * Byte.SIZE);
        }
    }

    private void putBytes(byte[] source, int from) {
        reserve(source.length - from);
        System.arraycopy(source, from, bytes, size, source.length - from);
        size += source.length - from;
    }

    private void reserve(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
    }
}
