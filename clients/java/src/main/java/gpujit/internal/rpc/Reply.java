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
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/** A value from the daemon. Asking for what it is not gives a {@link GpuException} that says so. */
public final class Reply {
    private final Value value;

    Reply(Value value) {
        this.value = value;
    }

    /** Returns whether this is nil, as an absent key is too. */
    public boolean isNil() {
        return value.isNilValue();
    }

    /** Returns this map's value for a key, or nil. */
    public Reply get(String key) {
        expect(value.isMapValue(), "a map");
        ByteBuffer wanted = ByteBuffer.wrap(key.getBytes(StandardCharsets.UTF_8));
        Value[] pairs = value.asMapValue().getKeyValueArray();
        for (int at = 0; at < pairs.length; at += 2) {
            if (pairs[at].isStringValue() && pairs[at].asRawValue().asByteBuffer().equals(wanted)) {
                return new Reply(pairs[at + 1]);
            }
        }
        return new Reply(ValueFactory.newNil());
    }

    /** Returns an element of this array. */
    public Reply get(int index) {
        expect(value.isArrayValue() && index < value.asArrayValue().size(), "a longer array");
        return new Reply(value.asArrayValue().get(index));
    }

    /** Returns this array's elements. */
    public List<Reply> asList() {
        expect(value.isArrayValue(), "an array");
        return value.asArrayValue().list().stream().map(Reply::new).toList();
    }

    /** Returns this map, whose keys are integers. */
    public Map<Integer, Reply> asNumbered() {
        expect(value.isMapValue(), "a map");
        Map<Integer, Reply> numbered = new HashMap<>();
        value.asMapValue().map().forEach((key, entry) -> numbered.put(new Reply(key).asInt(), new Reply(entry)));
        return numbered;
    }

    /** Returns this integer's 64 bits, whether it was sent as signed or unsigned. */
    public long asLong() {
        expect(value.isIntegerValue(), "an integer");
        return value.asIntegerValue().toLong();
    }

    /** Returns this integer, which must fit. */
    public int asInt() {
        expect(value.isIntegerValue() && value.asIntegerValue().isInIntRange(), "a 32-bit integer");
        return value.asIntegerValue().toInt();
    }

    /** Returns this boolean, or false for nil. */
    public boolean asFlag() {
        expect(isNil() || value.isBooleanValue(), "a boolean");
        return !isNil() && value.asBooleanValue().getBoolean();
    }

    /** Returns a copy of these bytes. */
    public byte[] asBytes() {
        expect(value.isRawValue(), "bytes");
        return value.asRawValue().asByteArray();
    }

    /** Returns these bytes, read-only and uncopied. */
    public ByteBuffer asBuffer() {
        expect(value.isRawValue(), "bytes");
        return value.asRawValue().asByteBuffer();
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
            throw new GpuException("gpujitd sent a name that is not modified UTF-8: " + value, malformed);
        }
    }

    private void expect(boolean holds, String wanted) {
        if (!holds) {
            throw new GpuException("gpujitd broke the protocol: expected " + wanted + ", got " + value.getValueType());
        }
    }
}
