package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.leaveEverySeventh;

import conformance.harness.Deopts;
import org.junit.jupiter.api.Test;

/** Since Java 25, a constructor may do work before it calls {@code super}. */
class PrologueTest {
    private static class Base {
        final long seenEarly;

        Base(long offset) {
            seenEarly = offset + size();
        }

        long size() {
            return -1;
        }
    }

    /** Has a field already when it leaves the device, though its superclass's constructor is yet to run. */
    private static final class Early extends Base {
        private final long size;

        Early(int[] visits, int i, boolean leave) {
            long sum = 0;
            for (int k = 0; k < i % 3; k++) {
                sum += ++visits[i];
            }
            size = sum;
            if (leave) {
                leaveEverySeventh(i);
            }
            super(sum * 3);
        }

        @Override
        long size() {
            return size;
        }
    }

    @Test
    void statementsBeforeSuper() {
        for (boolean leave : new boolean[] {false, true}) {
            check(leave ? EVERY_SEVENTH : Deopts.NONE, in -> {
                int[] visits = in.ints(N);
                Base[] out = new Base[N];
                return i -> out[i] = new Early(visits, i, leave);
            });
        }
    }
}
