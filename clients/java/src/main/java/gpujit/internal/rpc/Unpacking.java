package gpujit.internal.rpc;

import java.io.IOException;
import java.util.Arrays;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessageUnpacker;

/** Reads msgpack as {@link Reply}s. The library's own values are forty more classes for a first call to load. */
final class Unpacking {
    private static final int DEEPEST = 32;
    private static final int MOST_ROOM_AHEAD = 1024;

    private Unpacking() {
    }

    static Reply unpack(MessageUnpacker unpacker) throws IOException {
        return value(unpacker, 0);
    }

    private static Reply value(MessageUnpacker unpacker, int depth) throws IOException {
        MessageFormat format = unpacker.getNextFormat();
        return switch (format.getValueType()) {
            case BOOLEAN -> new Reply(unpacker.unpackBoolean());
            case INTEGER -> new Reply(
                    format == MessageFormat.UINT64 ? unpacker.unpackBigInteger().longValue() : unpacker.unpackLong());
            case STRING -> new Reply(unpacker.readPayload(unpacker.unpackRawStringHeader()));
            case BINARY -> new Reply(unpacker.readPayload(unpacker.unpackBinaryHeader()));
            case ARRAY -> new Reply(values(unpacker, unpacker.unpackArrayHeader(), depth));
            case MAP -> Reply.ofPairs(values(unpacker, 2L * unpacker.unpackMapHeader(), depth));
            default -> {
                // Nil, or a type that no key of this version of the protocol has.
                unpacker.skipValue();
                yield Reply.NIL;
            }
        };
    }

    /** Room is taken as the values come, so a false count costs nothing. */
    private static Reply[] values(MessageUnpacker unpacker, long count, int depth) throws IOException {
        if (depth == DEEPEST) {
            throw new IOException("the peer's values are nested more than " + DEEPEST + " deep");
        }
        Reply[] values = new Reply[(int) Math.min(count, MOST_ROOM_AHEAD)];
        for (int index = 0; index < count; index++) {
            if (index == values.length) {
                values = Arrays.copyOf(values, (int) Math.min(count, 2L * index));
            }
            values[index] = value(unpacker, depth + 1);
        }
        return values;
    }
}
