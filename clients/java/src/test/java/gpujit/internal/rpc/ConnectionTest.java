package gpujit.internal.rpc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigInteger;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessageUnpacker;

/** The transport, with the test as its peer. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConnectionTest {
    private final ExecutorService callers = Executors.newCachedThreadPool();
    private Connection connection;
    private SocketChannel peer;
    private MessageUnpacker requests;

    @BeforeEach
    void connect(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("peer.sock");
        try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(path));
            connection = new Connection(path);
            peer = listener.accept();
        }
        requests = MessagePack.newDefaultUnpacker(peer);
    }

    @AfterEach
    void disconnect() throws IOException {
        connection.close(new IOException("the test is over"));
        peer.close();
        callers.shutdown();
    }

    @Test
    void givesEachCallerItsOwnResponseInAnyOrder() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            List<Future<Response>> calls = new ArrayList<>();
            List<Reply> pending = new ArrayList<>();
            for (int caller = 0; caller < 8; caller++) {
                calls.add(echo(new byte[] {(byte) caller}));
                pending.add(nextRequest());
            }
            while (!pending.isEmpty()) {
                answer(pending.remove(random.nextInt(pending.size())));
            }
            for (int caller = 0; caller < 8; caller++) {
                assertEquals(caller, calls.get(caller).get().result().asBytes()[0]);
            }
        }
    }

    @Test
    void carriesMessagesLargerThanTheSocketsBuffer() throws Exception {
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        Future<Response> call = echo(bytes);
        answer(nextRequest());
        assertArrayEquals(bytes, call.get().result().asBytes());
    }

    @Test
    void sendsNamesInAClassFilesEncoding() throws Exception {
        String name = "caf\u00e9/\u0000/\ud835\udc00";
        callers.submit(() -> connection.exchange(name, Map.of(), false));
        Reply method = nextRequest().get(2);
        assertEquals(3 + 2 + 1 + 2 + 1 + 6, method.asBytes().length);
        assertEquals(name, method.asName());
    }

    @Test
    void anInterruptSendsCancelAndLeavesTheChannelOpen() throws Exception {
        Future<Boolean> flagKept = callers.submit(() -> {
            Thread.currentThread().interrupt();
            connection.exchange("run", Map.of("bytes", new byte[0]), true);
            return Thread.interrupted();
        });
        Reply run = nextRequest();
        Reply cancel = nextRequest();
        assertEquals("cancel", cancel.get(1).asText());
        assertEquals(run.get(1).asLong(), cancel.get(2).get(0).get("request").asLong());
        answer(run);
        assertTrue(flagKept.get());
        assertFalse(connection.isClosed());
    }

    @Test
    void endOfFileFailsEveryCaller() throws Exception {
        List<Future<Response>> calls = List.of(echo(new byte[0]), echo(new byte[0]), echo(new byte[0]));
        for (int call = 0; call < calls.size(); call++) {
            nextRequest();
        }
        peer.close();
        for (Future<Response> call : calls) {
            Throwable cause = assertThrows(ExecutionException.class, call::get).getCause();
            assertEquals("the connection was closed", cause.getMessage());
        }
    }

    @Test
    void namesAPeerThatSpeaksAnotherProtocol() throws IOException {
        peer.write(ByteBuffer.wrap("HTTP/1.1 400 Bad Request".getBytes()));
        Exception failure = assertThrows(IOException.class, () -> connection.exchange("hello", Map.of(), false));
        assertEquals("the peer does not speak msgpack-RPC", failure.getMessage());
    }

    @Test
    void namesValuesThatNestTooDeeply() throws IOException {
        byte[] arrays = new byte[1000];
        Arrays.fill(arrays, (byte) 0x91);
        peer.write(ByteBuffer.wrap(arrays));
        Exception failure = assertThrows(IOException.class, () -> connection.exchange("hello", Map.of(), false));
        assertEquals("the peer's values are nested more than 32 deep", failure.getMessage());
    }

    @Test
    void readsLongArraysAndAllSixtyFourBits() throws IOException {
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
        packer.packArrayHeader(5000);
        for (int index = 0; index < 5000; index++) {
            packer.packBigInteger(BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.valueOf(index + 1)));
        }
        List<Reply> values = Unpacking.unpack(MessagePack.newDefaultUnpacker(packer.toByteArray())).asList();
        assertEquals(LongStream.range(0, 5000).map(index -> ~index).boxed().toList(),
                values.stream().map(Reply::asLong).toList());
    }

    @Test
    void givesUpGreetingASilentPeer() {
        Exception failure =
                assertThrows(IOException.class, () -> connection.greet("hello", Map.of(), Duration.ofMillis(20)));
        assertTrue(failure.getMessage().startsWith("no answer"));
    }

    private Future<Response> echo(byte[] bytes) {
        return callers.submit(() -> connection.exchange("echo", Map.of("bytes", bytes), false));
    }

    private Reply nextRequest() throws IOException {
        return Unpacking.unpack(requests);
    }

    private void answer(Reply request) throws IOException {
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
        byte[] bytes = request.get(3).get(0).get("bytes").asBytes();
        Packing.pack(packer, Arrays.asList(1, request.get(1).asLong(), null, bytes));
        peer.write(ByteBuffer.wrap(packer.toByteArray()));
    }
}
