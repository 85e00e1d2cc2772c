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
import org.msgpack.value.Value;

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

    private final SocketChannel channel;
    private final Selector readable;
    private final Selector writable;
    private final MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
    private final MessageUnpacker unpacker = MessagePack.newDefaultUnpacker(new Input());
    private long bytesReceived;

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
        byte[] bytes = packer.toByteArray();
        for (int sent = 0; sent < bytes.length;) {
            int written = channel.write(ByteBuffer.wrap(bytes, sent, Math.min(bytes.length - sent, WRITE_BYTES)));
            if (written == 0) {
                selectDespiteInterrupt(writable);
            }
            sent += written;
        }
    }

    /** Returns true once a message has begun to arrive, or false at an interrupt or the time limit; 0 is none. */
    boolean awaitMessage(long milliseconds) throws IOException {
        return unpacker.getTotalReadBytes() < bytesReceived || select(readable, milliseconds);
    }

    /** Returns the next message. */
    Value receive() throws IOException {
        try {
            return unpacker.unpackValue();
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

    private static boolean select(Selector selector, long milliseconds) throws IOException {
        try {
            return selector.select(key -> { }, milliseconds) > 0;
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

        @Override
        public MessageBuffer next() throws IOException {
            int count = channel.read(ByteBuffer.wrap(bytes));
            while (count == 0) {
                selectDespiteInterrupt(readable);
                count = channel.read(ByteBuffer.wrap(bytes));
            }
            if (count < 0) {
                throw new EOFException("the connection was closed");
            }
            bytesReceived += count;
            return MessageBuffer.wrap(bytes, 0, count);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
