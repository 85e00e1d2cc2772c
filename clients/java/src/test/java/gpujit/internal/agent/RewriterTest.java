package gpujit.internal.agent;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import gpujit.programs.streams.Runs;
import gpujit.programs.streams.Unhurried;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** The classes that are left as they are. AgentIT runs those that are not. */
class RewriterTest {
    private static final int MAJOR_VERSION_OFFSET = 7;

    @Test
    void leavesAClassWithNothingToHook() throws IOException {
        assertNull(rewrite(bytesOf(Runs.class)));
    }

    @Test
    void leavesWhatItCannotReadToTheJvm() throws IOException {
        byte[] bytes = bytesOf(Unhurried.class);
        assertNotNull(rewrite(bytes));
        assertNull(rewrite(Arrays.copyOf(bytes, bytes.length / 2)));
        bytes[MAJOR_VERSION_OFFSET] = 120;
        assertNull(rewrite(bytes));
    }

    private static byte[] rewrite(byte[] bytes) {
        Class<?> beside = RewriterTest.class;
        return new Rewriter().transform(beside.getModule(), beside.getClassLoader(), "demo/Demo", null, null, bytes);
    }

    private static byte[] bytesOf(Class<?> type) throws IOException {
        try (InputStream file = type.getResourceAsStream(type.getSimpleName() + ".class")) {
            return file.readAllBytes();
        }
    }
}
