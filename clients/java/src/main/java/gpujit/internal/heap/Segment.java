package gpujit.internal.heap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file that is shared with the worker. */
public final class Segment implements Memory {
    private final long number;
    private final long heapOffset;
    private final long bytes;
    private final FileChannel file;
    private final ByteBuffer[] windows;
    /** By {@link System#nanoTime}, and guarded by the lock of its pool. */
    private long idleSince;

    Segment(long number, Path path, long heapOffset, long bytes) throws IOException {
        this.number = number;
        this.heapOffset = heapOffset;
        this.bytes = bytes;
        windows = new ByteBuffer[(int) ((bytes + WINDOW_BYTES - 1) / WINDOW_BYTES)];
        file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        boolean interrupted = Thread.interrupted();
        try {
            for (int window = 0; window < windows.length; window++) {
                long start = window * WINDOW_BYTES;
                long length = Math.min(bytes - start, WINDOW_BYTES + PIECE_BYTES);
                windows[window] = file.map(FileChannel.MapMode.READ_WRITE, start, length)
                        .order(ByteOrder.LITTLE_ENDIAN);
            }
        } catch (IOException cause) {
            file.close();
            throw cause;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    long number() {
        return number;
    }

    long idleSince() {
        return idleSince;
    }

    void becomeIdle() {
        idleSince = System.nanoTime();
    }

    long bytes() {
        return bytes;
    }

    @Override
    public long heapOffset() {
        return heapOffset;
    }

    @Override
    public ByteBuffer window(long position) {
        return windows[(int) (position / WINDOW_BYTES)];
    }

    /** Frees the pages now: only the garbage collector can unmap them. Neither side may touch them afterwards. */
    void discard() {
        try (file) {
            file.truncate(0);
        } catch (IOException notTruncated) {
            // They are freed when the windows are collected.
        }
    }
}
