package faults;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The memory through which a test orders faults, and learns of them. It is the {@code board} of faults.c. */
final class Board {
    private static final VarHandle WORDS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int PROCESS_NUMBERS = 1 << 22;

    private final Path file;
    private final ByteBuffer words;

    enum Word {
        DOOMED_IN_SUPERVISOR, DOOMED_IN_WORKER, FURTHEST_IN_SUPERVISOR, FURTHEST_IN_WORKER, PERSISTS, REFUSALS,
        CACHE_ERROR, SHARED_SHORTAGE, LEAKS, HEAP_BYTES
    }

    Board(Path file) throws IOException {
        this.file = file;
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            long bytes = (long) (Word.HEAP_BYTES.ordinal() + PROCESS_NUMBERS) * Long.BYTES;
            words = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        }
    }

    Path file() {
        return file;
    }

    long get(Word word) {
        return (long) WORDS.getVolatile(words, word.ordinal() * Long.BYTES);
    }

    void set(Word word, long value) {
        WORDS.setVolatile(words, word.ordinal() * Long.BYTES, value);
    }

    /** Returns what a process has had from malloc and not freed. */
    long heapBytes(ProcessHandle process) {
        return (long) WORDS.getVolatile(words, (int) (Word.HEAP_BYTES.ordinal() + process.pid()) * Long.BYTES);
    }
}
