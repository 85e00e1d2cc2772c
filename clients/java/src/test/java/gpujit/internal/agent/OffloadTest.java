package gpujit.internal.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.Kernel;
import gpujit.internal.support.Declined;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What is declined before there is a daemon. Without the agent, only serializable lambdas can be read. */
class OffloadTest {
    @Test
    void findsArraysBehindOtherLambdas() {
        long[] read = new long[250_000];
        long[] written = new long[125_000];
        Runnable unreadable = () -> { };
        Kernel inner = i -> written[i] = read[i];
        Kernel middle = inner::run;
        Kernel outer = i -> {
            middle.run(read.length);
            unreadable.run();
        };
        Offload offload = new Offload(new Pipeline(IntStream.range(0, 100), Terminal.FOR_EACH, null, 0, 100,
                List.of(new Pipeline.Function(Kernel.class, outer))), new Initialisers(), 0);
        assertEquals("copying its 3 MB would leave too little to gain",
                assertThrows(Declined.class, offload::run).getMessage());
        assertTrue(offload.excessiveCopy() > 0);
    }
}
