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

/**
 * Whole msgpack values over a Unix socket. Any thread may send, and one at a time may receive.
 *
 * <p>The channel is non-blocking because an interrupt closes a blocking one, for every thread. Here an interrupt only
 * ends {@link #awaitMessage}, and the thread's flag stays set.
 */
final class MessageSocket implements Closeable, Unpacking.Source {
    /** The JDK copies all that is offered to a write, however little of it the socket takes. */
    private static final int WRITE_BYTES = 256 * 1024;
    private static final long POLL_NANOS = 60_000;
    private static final int MOST_PENALTY = 255;

    private final SocketChannel channel;
    private final Selector readable;
    private final Selector writable;
    private final Packing packing = new Packing();
    private final Unpacking unpacking = new Unpacking(this);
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
        ByteBuffer bytes = packing.pack(message);
        for (int end = bytes.limit(); bytes.position() < end;) {
            if (channel.write(bytes.limit(Math.min(end, bytes.position() + WRITE_BYTES))) == 0) {
                selectDespiteInterrupt(writable);
            }
        }
    }

    /** Returns true once a message has begun to arrive, or false at an interrupt or the time limit; 0 is none. */
    boolean awaitMessage(long milliseconds) throws IOException {
        return unpacking.hasBytes() || pollBriefly() || select(readable, milliseconds);
    }

    /** Returns the next message. */
    Reply receive() throws IOException {
        return unpacking.unpack();
    }

    @Override
    public int read(byte[] buffer) throws IOException {
        int count = channel.read(ByteBuffer.wrap(buffer));
        if (count < 0) {
            throw new EOFException("the connection was closed");
        }
        return count;
    }

    @Override
    public void await() throws IOException {
        selectDespiteInterrupt(readable);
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
            if (unpacking.poll()) {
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
}
