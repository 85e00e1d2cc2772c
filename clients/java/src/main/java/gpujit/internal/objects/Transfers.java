package gpujit.internal.objects;

import gpujit.internal.support.Unchecked;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The transfers of all of one class's fields. It starts as a loop over them. Once it has run often, it is replaced by a
 * class of its own in which they are constants, and the JIT makes of that what one would have written by hand.
 */
public final class Transfers {
    static final int RUNS_BEFORE_UNROLLING = 2000;

    private final Transfer[] fields;
    /** Threads race on both, which at worst unrolls twice. */
    private int runs;
    private Transfer unrolled;

    Transfers(List<Transfer> fields) {
        this.fields = fields.toArray(new Transfer[0]);
    }

    /** As {@link Transfer#run}, for each field. */
    public void run(Object object, ByteBuffer now, ByteBuffer before, int at) {
        Transfer all = unrolled;
        if (all != null) {
            all.run(object, now, before, at);
        } else if (fields.length > 0) {
            loop(object, now, before, at);
        }
    }

    private void loop(Object object, ByteBuffer now, ByteBuffer before, int at) {
        for (Transfer field : fields) {
            field.run(object, now, before, at);
        }
        if (++runs >= RUNS_BEFORE_UNROLLING) {
            runs = 0;
            unrolled = unroll(List.of(fields));
        }
    }

    private static Transfer unroll(List<Transfer> transfers) {
        List<Transfer> groups = new ArrayList<>();
        for (int first = 0; first < transfers.size(); first += Unrolled.WIDTH) {
            groups.add(define(transfers.subList(first, Math.min(first + Unrolled.WIDTH, transfers.size()))));
        }
        return groups.size() == 1 ? groups.get(0) : unroll(groups);
    }

    private static Transfer define(List<Transfer> constants) {
        try (InputStream template = Unrolled.class.getResourceAsStream("Unrolled.class")) {
            return (Transfer) MethodHandles.lookup()
                    .defineHiddenClassWithClassData(template.readAllBytes(), constants, true).lookupClass()
                    .getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException failure) {
            throw Unchecked.rethrow(failure);
        }
    }
}
