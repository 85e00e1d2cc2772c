package gpujit.internal.rpc;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.core.buffer.MessageBuffer;
import org.msgpack.core.buffer.MessageBufferInput;

/**
 * Whole msgpack values over a Unix socket. Any thread may send, and one at a time may receive.
 *
 * <p>The channel is non-blocking because an interrupt closes a blocking one, for every thread. Here an interrupt only
 * ends {@link #awaitMessage}, and the thread's flag stays set.
 */
final class MessageSocket implements Closeable {
    private static final int READ_BYTES = 64 * 1024;
    /** The JDK copies all that is offered to a write, however little of it the socket takes. */
    private static final int WRITE_BYTES = 256 * 1024;
    private static final long POLL_NANOS = 60_000;
    private static final int MOST_PENALTY = 255;

    private final SocketChannel channel;
    private final Selector readable;
    private final Selector writable;
    private final MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
    private final Input input = new Input();
    private final MessageUnpacker unpacker = MessagePack.newDefaultUnpacker(input);
    private long bytesReceived;
    private int waitsToSkip;
    private int penalty;

    private MessageSocket(SocketChannel channel) throws IOException {
        this.channel = channel;
        channel.configureBlocking(false);
        readable = channel.register(Selector.open(), SelectionKey.OP_READ).selector();
        writable = channel.register(Selector.open(), SelectionKey.OP_WRITE).selector();
    }

    static MessageSocket open(Path path) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return new MessageSocket(SocketChannel.open(UnixDomainSocketAddress.of(path)));
        } finally {
            restoreInterrupt(interrupted);
        }
    }

    /** Sends a value that {@link Packing} knows. */
    synchronized void send(Object message) throws IOException {
        packer.clear();
        Packing.pack(packer, message);
        ByteBuffer bytes = ByteBuffer.wrap(packer.toByteArray());
        for (int end = bytes.limit(); bytes.position() < end;) {
            if (channel.write(bytes.limit(Math.min(end, bytes.position() + WRITE_BYTES))) == 0) {
                selectDespiteInterrupt(writable);
            }
        }
    }

    /** Returns true once a message has begun to arrive, or false at an interrupt or the time limit; 0 is none. */
    boolean awaitMessage(long milliseconds) throws IOException {
        return unpacker.getTotalReadBytes() < bytesReceived || pollBriefly() || select(readable, milliseconds);
    }

    /** Returns the next message. */
    Reply receive() throws IOException {
        try {
            return Unpacking.unpack(unpacker);
        } catch (MessagePackException malformed) {
            throw new IOException("the peer does not speak msgpack: " + malformed.getMessage(), malformed);
        }
    }

    /** Makes sure that the peer, if it is still there, ends the connection. */
    void endOutput() {
        try {
            channel.shutdownOutput();
        } catch (IOException closed) {
            // It has ended already.
        }
    }

    /** Also fails any thread that is waiting to send or receive. */
    @Override
    public void close() throws IOException {
        try (readable; writable) {
            channel.close();
        }
    }

    /**
     * Going to sleep and being woken takes as long as a short call does. But polling is a waste in a long one, and a
     * hindrance if the worker needs this core. So after each poll that comes to nothing, twice as many are skipped.
     */
    private boolean pollBriefly() throws IOException {
        if (waitsToSkip > 0) {
            waitsToSkip--;
            return false;
        }
        for (long start = System.nanoTime(); System.nanoTime() - start < POLL_NANOS; Thread.onSpinWait()) {
            if (input.poll()) {
                penalty /= 2;
                return true;
            }
        }
        penalty = Math.min(2 * penalty + 1, MOST_PENALTY);
        waitsToSkip = penalty;
        return false;
    }

    private static boolean select(Selector selector, long milliseconds) throws IOException {
        try {
            selector.selectedKeys().clear();
            return selector.select(milliseconds) > 0;
        } catch (ClosedSelectorException closed) {
            throw new ClosedChannelException();
        }
    }

    private static void selectDespiteInterrupt(Selector selector) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            select(selector, 0);
        } finally {
            restoreInterrupt(interrupted);
        }
    }

    private static void restoreInterrupt(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The unpacker cannot stop within a value, so this waits for the rest of one. */
    private final class Input implements MessageBufferInput {
        private final byte[] bytes = new byte[READ_BYTES];
        private int waiting;

        /** Returns whether there are bytes for {@link #next}. The unpacker must have used up the last ones. */
        boolean poll() throws IOException {
            if (waiting == 0) {
                int count = channel.read(ByteBuffer.wrap(bytes));
                if (count < 0) {
                    throw new EOFException("the connection was closed");
                }
                waiting = count;
                bytesReceived += count;
            }
            return waiting > 0;
        }

        @Override
        public MessageBuffer next() throws IOException {
            while (!poll()) {
                selectDespiteInterrupt(readable);
            }
            MessageBuffer buffer = MessageBuffer.wrap(bytes, 0, waiting);
            waiting = 0;
            return buffer;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
