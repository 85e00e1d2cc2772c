package gpujit.internal.objects;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.List;

/** A template that {@link Transfers} defines again and again, each time with other transfers as its class data. */
final class Unrolled implements Transfer {
    static final int WIDTH = 6;

    private static final Transfer FIRST = constant(0);
    private static final Transfer SECOND = constant(1);
    private static final Transfer THIRD = constant(2);
    private static final Transfer FOURTH = constant(3);
    private static final Transfer FIFTH = constant(4);
    private static final Transfer SIXTH = constant(5);

    @Override
    public void run(Object object, ByteBuffer now, ByteBuffer before, int at) {
        FIRST.run(object, now, before, at);
        SECOND.run(object, now, before, at);
        THIRD.run(object, now, before, at);
        FOURTH.run(object, now, before, at);
        FIFTH.run(object, now, before, at);
        SIXTH.run(object, now, before, at);
    }

    private static Transfer constant(int index) {
        try {
            List<?> transfers = MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, List.class);
            return index < transfers.size() ? (Transfer) transfers.get(index) : Transfer.NOTHING;
        } catch (IllegalAccessException ownLookup) {
            throw new AssertionError(ownLookup);
        }
    }
}
