package gpujit.internal.rpc;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.msgpack.core.MessagePacker;

/** Writes plain Java values as msgpack. */
final class Packing {
    private Packing() {
    }

    /** Packs null, an integer, a string, a {@code byte[]}, a {@code long[]}, or a list or map of these. */
    static void pack(MessagePacker packer, Object value) throws IOException {
        if (value == null) {
            packer.packNil();
        } else if (value instanceof String text) {
            byte[] bytes = modifiedUtf8(text);
            packer.packRawStringHeader(bytes.length).writePayload(bytes);
        } else if (value instanceof Number integer) {
            packer.packLong(integer.longValue());
        } else if (value instanceof byte[] bytes) {
            packer.packBinaryHeader(bytes.length).writePayload(bytes);
        } else if (value instanceof long[] integers) {
            packer.packArrayHeader(integers.length);
            for (long integer : integers) {
                packer.packLong(integer);
            }
        } else if (value instanceof Map<?, ?> map) {
            packer.packMapHeader(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                pack(packer, entry.getKey());
                pack(packer, entry.getValue());
            }
        } else {
            List<?> list = (List<?>) value;
            packer.packArrayHeader(list.size());
            for (Object element : list) {
                pack(packer, element);
            }
        }
    }

    /** The daemon compares names with a class file's bytes. For ASCII, the two encodings agree. */
    private static byte[] modifiedUtf8(String text) throws IOException {
        if (isAscii(text)) {
            return text.getBytes(StandardCharsets.US_ASCII);
        }
        ByteArrayOutputStream counted = new ByteArrayOutputStream();
        new DataOutputStream(counted).writeUTF(text);
        return Arrays.copyOfRange(counted.toByteArray(), Short.BYTES, counted.size());
    }

    private static boolean isAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) == 0 || text.charAt(at) > Byte.MAX_VALUE) {
                return false;
            }
        }
        return true;
    }
}
