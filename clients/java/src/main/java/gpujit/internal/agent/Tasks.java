package gpujit.internal.agent;

import gpujit.Kernel;
import gpujit.LongOperator;
import gpujit.internal.support.Declined;
import gpujit.internal.wrapper.Stages;
import gpujit.internal.wrapper.StreamFold;
import gpujit.internal.wrapper.StreamLoops;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Turns a pipeline into one kernel. */
final class Tasks {
    /** One stage may go to the range's start, and one to the action. */
    static final int MOST_OPERATIONS = Stages.MOST - 2;

    /** The JDK refuses to make an array from this length on. */
    private static final int TOO_LONG = Integer.MAX_VALUE - 8;
    /** A filter may leave the stream's own array tiny, so ours must not be what exhausts the heap. */
    private static final long MOST_SIFTED = Runtime.getRuntime().maxMemory() / 8 / (Long.BYTES + 1);

    private final Pipeline pipeline;
    private final Object subject;
    private final int count;

    /** A kernel, and what gives the call's result once all its items have run. */
    record Task(Kernel kernel, int items, Supplier<Object> result) {
        Task(Kernel kernel, int items) {
            this(kernel, items, () -> null);
        }
    }

    private Tasks(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.subject = pipeline.subject();
        this.count = pipeline.count();
    }

    static Task of(Pipeline pipeline) throws Declined {
        Tasks tasks = new Tasks(pipeline);
        return switch (pipeline.terminal()) {
            case FOR_EACH -> pipeline.list() == null ? tasks.forEachNumber() : tasks.forEachElement();
            case SUM -> tasks.sum();
            case MIN -> tasks.extreme(StreamFold.min(tasks.isReal()), Long.MAX_VALUE, Double.POSITIVE_INFINITY);
            case MAX -> tasks.extreme(StreamFold.max(tasks.isReal()), Long.MIN_VALUE, Double.NEGATIVE_INFINITY);
            case COUNT -> tasks.count();
            case TO_ARRAY -> pipeline.hasFilter() ? tasks.toFilteredArray() : tasks.toArray();
            case SET_ALL -> tasks.setAll();
        };
    }

    /** Returns a stream or an array like this one, with nothing in it. */
    static Object emptyLike(Object subject) {
        return subject instanceof IntStream ? IntStream.empty()
                : subject instanceof LongStream ? LongStream.empty()
                : subject instanceof DoubleStream ? DoubleStream.empty()
                : subject instanceof Stream ? Stream.empty()
                : Array.newInstance(subject.getClass().getComponentType(), 0);
    }

    private Task forEachNumber() {
        return new Task(pipeline.isPlainLoop() && pipeline.first() == 0
                ? StreamLoops.forEach((IntConsumer) pipeline.lastFunction()) : StreamLoops.forEach(stages()), count);
    }

    @SuppressWarnings("unchecked")
    private Task forEachElement() {
        // Asking its size binds a spliterator, which then throws at the end if an item has added or removed anything.
        Spliterator<?> watch = pipeline.list().spliterator();
        watch.estimateSize();
        Object[] elements = pipeline.list().toArray();
        Kernel kernel = StreamLoops.forEach(elements, (Consumer<Object>) pipeline.lastFunction());
        return new Task(kernel, elements.length, () -> {
            watch.forEachRemaining(element -> { });
            return null;
        });
    }

    private Task setAll() {
        return new Task(subject instanceof Object[] objects
                ? StreamLoops.fill(objects, (IntFunction<?>) pipeline.lastFunction())
                : StreamLoops.fill(subject, stages()), count);
    }

    private Task sum() {
        StreamFold fold = new StreamFold(stages(), count);
        if (isReal()) {
            return new Task(fold.summing(), fold.items(), fold::compensatedSum);
        }
        return new Task(fold.folding(StreamFold.sum(), 0), fold.items(), () -> {
            long sum = fold.result(StreamFold.sum()).orElse(0);
            return subject instanceof IntStream ? (Object) (int) sum : (Object) sum;
        });
    }

    private Task count() {
        StreamFold fold = new StreamFold(stages(), count);
        return new Task(fold.folding(StreamFold.sum(), 0), fold.items(), fold::count);
    }

    private Task extreme(LongOperator operator, long integerIdentity, double realIdentity) {
        StreamFold fold = new StreamFold(stages(), count);
        long identity = isReal() ? Double.doubleToRawLongBits(realIdentity) : integerIdentity;
        return new Task(fold.folding(operator, identity), fold.items(), () -> optional(fold.result(operator)));
    }

    private Object optional(OptionalLong bits) {
        if (subject instanceof IntStream) {
            return bits.isEmpty() ? OptionalInt.empty() : OptionalInt.of((int) bits.getAsLong());
        } else if (isReal()) {
            return bits.isEmpty() ? OptionalDouble.empty()
                    : OptionalDouble.of(Double.longBitsToDouble(bits.getAsLong()));
        }
        return bits;
    }

    private Task toArray() throws Declined {
        if (count >= TOO_LONG) {
            throw new Declined("no array is that long");
        }
        Object array = newArray(count);
        return new Task(StreamLoops.fill(array, stages()), count, () -> array);
    }

    private Task toFilteredArray() throws Declined {
        if (count > Math.min(MOST_SIFTED, TOO_LONG)) {
            throw new Declined("its elements, before the filter, would take over an eighth of the heap");
        }
        long[] bits = new long[count];
        boolean[] isKept = new boolean[count];
        return new Task(StreamLoops.sift(bits, isKept, stages()), count, () -> compact(bits, isKept));
    }

    private Object compact(long[] bits, boolean[] isKept) {
        int length = 0;
        for (int index = 0; index < count; index++) {
            bits[length] = bits[index];
            length += isKept[index] ? 1 : 0;
        }
        Object array = newArray(length);
        if (array instanceof int[] ints) {
            for (int index = 0; index < length; index++) {
                ints[index] = (int) bits[index];
            }
        } else if (array instanceof double[] doubles) {
            for (int index = 0; index < length; index++) {
                doubles[index] = Double.longBitsToDouble(bits[index]);
            }
        } else {
            System.arraycopy(bits, 0, array, 0, length);
        }
        return array;
    }

    private Object newArray(int length) {
        return subject instanceof IntStream ? new int[length] : isReal() ? new double[length] : new long[length];
    }

    private boolean isReal() {
        return subject instanceof DoubleStream;
    }

    /** A range from 0 has no stage for its start, so the compiler can see that item i writes element i. */
    private Stages stages() {
        List<Stages.Stage> stages = new ArrayList<>();
        if (pipeline.first() != 0) {
            stages.add(Stages.offset(pipeline.first()));
        }
        for (Pipeline.Function function : pipeline.functions()) {
            stages.add(Stages.calling(function.type(), function.object()));
        }
        return Stages.of(stages);
    }
}
