package gpujit.internal.rpc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.GpuException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessageUnpacker;

/** Our msgpack against msgpack-core's, on both sides of each change of format. */
class PackingTest {
    private static final long[] INTEGERS = LongStream.range(0, Long.SIZE).map(bit -> 1L << bit)
            .flatMap(power -> LongStream.of(power, power - 1, -power, -power - 1)).toArray();

    static Unpacking unpacking(ReadableByteChannel channel) {
        return new Unpacking(new Unpacking.Source() {
            @Override
            public int read(byte[] buffer) throws IOException {
                int count = channel.read(ByteBuffer.wrap(buffer));
                if (count < 0) {
                    throw new EOFException();
                }
                return count;
            }

            @Override
            public void await() {
                throw new AssertionError("the channel blocks");
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15, 16, 31, 32, 255, 256, 65_535, 65_536, 140_000})
    void readsWhatTheLibraryWrites(int size) throws IOException {
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
        packer.packMapHeader(7).packString("text").packString("x".repeat(size));
        packer.packString("bytes").packBinaryHeader(size).writePayload(bytes(size));
        packer.packString("unknown").packArrayHeader(2).packFloat(1).packDouble(2);
        packer.packString("yes").packBoolean(true).packString("no").packBoolean(false);
        packer.packString("list").packArrayHeader(size);
        for (long integer : integers(size)) {
            packer.packLong(integer);
        }
        packer.packString("map").packMapHeader(size);
        for (int key = 0; key < size; key++) {
            packer.packInt(key).packNil();
        }
        Reply reply = unpack(packer.toByteArray());
        assertEquals("x".repeat(size), reply.get("text").asText());
        assertArrayEquals(bytes(size), reply.get("bytes").asBytes());
        assertTrue(reply.get("yes").asFlag() && reply.get("yet").isNil());
        assertFalse(reply.get("no").asFlag());
        assertArrayEquals(integers(size), reply.get("list").asList().stream().mapToLong(Reply::asLong).toArray());
        assertEquals(size, reply.get("map").asNumbered().values().stream().filter(Reply::isNil).count());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 15, 16, 256, 65_536})
    void writesWhatTheLibraryReads(int size) throws IOException {
        Map<Integer, Object> map = new HashMap<>();
        IntStream.range(0, size).forEach(key -> map.put(key, null));
        ByteBuffer packed = new Packing().pack(List.of("x".repeat(size), bytes(size), integers(size), map));
        MessageUnpacker unpacker = MessagePack.newDefaultUnpacker(packed.array(), 0, packed.limit());
        assertEquals(4, unpacker.unpackArrayHeader());
        assertEquals("x".repeat(size), unpacker.unpackString());
        assertArrayEquals(bytes(size), unpacker.readPayload(unpacker.unpackBinaryHeader()));
        assertArrayEquals(integers(size), unpacker.unpackValue().asArrayValue().list().stream()
                .mapToLong(value -> value.asIntegerValue().asLong()).toArray());
        assertEquals(size, unpacker.unpackValue().asMapValue().map().size());
        assertFalse(unpacker.hasNext());
    }

    @Test
    void namesWhatIsMalformed() {
        assertEquals("a value starts with 0xc1", complaintAbout("c1"));
        assertEquals("values are nested more than 32 deep", complaintAbout("91".repeat(1000)));
        assertEquals("a value has 4294967295 bytes", complaintAbout("c6ffffffff"));
        assertThrows(EOFException.class, () -> unpack(HexFormat.of().parseHex("dfffffffff01")));
        assertThrows(GpuException.class, unpacked("ceffffffff")::asInt);
        assertThrows(GpuException.class, unpacked("80")::asList);
    }

    private static String complaintAbout(String hex) {
        return assertThrows(IOException.class, () -> unpack(HexFormat.of().parseHex(hex))).getMessage()
                .replace("the peer does not speak msgpack: ", "");
    }

    private static Reply unpacked(String hex) {
        return assertDoesNotThrow(() -> unpack(HexFormat.of().parseHex(hex)));
    }

    private static Reply unpack(byte[] bytes) throws IOException {
        return unpacking(Channels.newChannel(new ByteArrayInputStream(bytes))).unpack();
    }

    private static long[] integers(int size) {
        return IntStream.range(0, size).mapToLong(index -> INTEGERS[index % INTEGERS.length]).toArray();
    }

    private static byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
