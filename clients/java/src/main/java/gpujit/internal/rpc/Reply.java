package gpujit.internal.rpc;

import gpujit.GpuException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A value from the daemon. Asking for what it is not gives a {@link GpuException} that says so. */
public final class Reply {
    static final Reply NIL = new Reply(null);

    /** Null, a box, the bytes of a string or of binary data, or an array of elements or of keys and values in turn. */
    private final Object value;
    private final boolean isMap;

    Reply(Object value) {
        this(value, false);
    }

    private Reply(Object value, boolean isMap) {
        this.value = value;
        this.isMap = isMap;
    }

    static Reply ofPairs(Reply[] keysAndValues) {
        return new Reply(keysAndValues, true);
    }

    /** Returns whether this is nil, as an absent key is too. */
    public boolean isNil() {
        return value == null;
    }

    /** Returns this map's value for a key, which is in ASCII, or nil. */
    public Reply get(String key) {
        expect(isMap, "a map");
        Reply[] pairs = (Reply[]) value;
        for (int at = 0; at < pairs.length; at += 2) {
            if (pairs[at].spells(key)) {
                return pairs[at + 1];
            }
        }
        return NIL;
    }

    /** Returns an element of this array. */
    public Reply get(int index) {
        expect(index < length(), "a longer array");
        return ((Reply[]) value)[index];
    }

    /** Returns this array's elements. */
    public List<Reply> asList() {
        expect(length() >= 0, "an array");
        return List.of((Reply[]) value);
    }

    /** Returns this map, whose keys are integers. */
    public Map<Integer, Reply> asNumbered() {
        expect(isMap, "a map");
        Reply[] pairs = (Reply[]) value;
        Map<Integer, Reply> numbered = new HashMap<>();
        for (int at = 0; at < pairs.length; at += 2) {
            numbered.put(pairs[at].asInt(), pairs[at + 1]);
        }
        return numbered;
    }

    /** Returns this integer's 64 bits, whether it was sent as signed or unsigned. */
    public long asLong() {
        expect(value instanceof Long, "an integer");
        return (Long) value;
    }

    /** Returns this integer, which must fit. */
    public int asInt() {
        expect(value instanceof Long integer && integer == integer.intValue(), "a 32-bit integer");
        return (int) asLong();
    }

    /** Returns this boolean, or false for nil. */
    public boolean asFlag() {
        expect(isNil() || value instanceof Boolean, "a boolean");
        return Boolean.TRUE.equals(value);
    }

    /** Returns these bytes, uncopied. */
    public byte[] asBytes() {
        expect(value instanceof byte[], "bytes");
        return (byte[]) value;
    }

    /** Returns these bytes, uncopied. */
    public ByteBuffer asBuffer() {
        return ByteBuffer.wrap(asBytes());
    }

    /** Returns this string. */
    public String asText() {
        return new String(asBytes(), StandardCharsets.UTF_8);
    }

    /** Returns this string, which is in a class file's encoding. */
    public String asName() {
        byte[] bytes = asBytes();
        byte[] counted = ByteBuffer.allocate(Short.BYTES + bytes.length).putShort((short) bytes.length).put(bytes)
                .array();
        try {
            return new DataInputStream(new ByteArrayInputStream(counted)).readUTF();
        } catch (IOException malformed) {
            throw new GpuException("gpujitd sent a name that is not modified UTF-8: " + asText(), malformed);
        }
    }

    /** Returns -1 unless this is an array. */
    int length() {
        return !isMap && value instanceof Reply[] elements ? elements.length : -1;
    }

    private boolean spells(String key) {
        if (!(value instanceof byte[] bytes) || bytes.length != key.length()) {
            return false;
        }
        int at = 0;
        while (at < bytes.length && bytes[at] == key.charAt(at)) {
            at++;
        }
        return at == bytes.length;
    }

    private void expect(boolean holds, String wanted) {
        if (!holds) {
            String found = isNil() ? "nil" : isMap ? "a map" : length() >= 0 ? "an array of " + length()
                    : value instanceof byte[] ? "bytes" : value.toString();
            throw new GpuException("gpujitd broke the protocol: expected " + wanted + ", got " + found);
        }
    }
}
