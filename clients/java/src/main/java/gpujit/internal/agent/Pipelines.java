package gpujit.internal.agent;

import gpujit.internal.support.Declined;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Reads the JDK's own streams, and changes nothing in them. So it does not matter who built one or where it has been.
 * All that the agent knows of their private fields is here. On a JDK that lacks one, this class fails to initialise,
 * and every stream stays on the JVM.
 */
final class Pipelines {
    static final String OTHER_SOURCE = "its source is neither IntStream.range nor an ArrayList";

    private static final Set<String> OPERATIONS = Set.of("map", "mapToInt", "mapToLong", "mapToDouble", "filter");

    private static final Class<?> STAGE;
    private static final Class<?> OF_RANGE;
    private static final Class<?> OF_LIST;
    private static final MethodHandle SOURCE_STAGE;
    private static final MethodHandle PREVIOUS_STAGE;
    private static final MethodHandle SPLITERATOR;
    private static final MethodHandle IS_USED;
    private static final MethodHandle RANGE_START;
    private static final MethodHandle LIST;
    private static final MethodHandle LIST_FENCE;

    static {
        try {
            STAGE = Class.forName("java.util.stream.AbstractPipeline");
            SOURCE_STAGE = Internals.getter(STAGE, "sourceStage");
            PREVIOUS_STAGE = Internals.getter(STAGE, "previousStage");
            SPLITERATOR = Internals.getter(STAGE, "sourceSpliterator");
            IS_USED = Internals.getter(STAGE, "linkedOrConsumed");
            OF_RANGE = Class.forName("java.util.stream.Streams$RangeIntSpliterator");
            RANGE_START = Internals.getter(OF_RANGE, "from");
            OF_LIST = Class.forName("java.util.ArrayList$ArrayListSpliterator");
            LIST = Internals.getter(OF_LIST, "this$0");
            LIST_FENCE = Internals.getter(OF_LIST, "fence");
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("this JDK's streams are not as gpujit knows them: " + changed, changed);
        }
    }

    /** Each stage is of an anonymous class, in the method that adds it, and has captured that method's function. */
    private static final ClassValue<Operation> OPERATION_OF = new ClassValue<>() {
        @Override
        protected Operation computeValue(Class<?> stage) {
            Method method = stage.getEnclosingMethod();
            String name = method == null ? stage.getName().substring(stage.getName().lastIndexOf('.') + 1)
                    : method.getName();
            boolean isKnown = OPERATIONS.contains(name) && method.getParameterCount() == 1;
            for (Field field : isKnown ? stage.getDeclaredFields() : new Field[0]) {
                if (field.getType() == method.getParameterTypes()[0]) {
                    try {
                        return new Operation(name, Internals.unlock(stage, field));
                    } catch (ReflectiveOperationException impossible) {
                        throw new AssertionError(impossible);
                    }
                }
            }
            return new Operation(name, null);
        }
    };

    /** The function is null for an operation that the device lacks. */
    private record Operation(String name, Field function) {
    }

    private Pipelines() {
    }

    /** Returns how many elements a call's source has, or -1 if it is none that the device takes. This is quick. */
    static long size(Object subject, Terminal terminal) {
        if (terminal == Terminal.SET_ALL) {
            return Array.getLength(subject);
        }
        Object source = sourceOf(subject);
        if (OF_RANGE.isInstance(source) || source == Spliterators.emptyIntSpliterator()) {
            return ((Spliterator<?>) source).estimateSize();
        }
        ArrayList<?> list = listOf(source);
        return list == null ? -1 : list.size();
    }

    /** Takes a call whose source has this {@link #size}. Declines one that is to throw, so that the JDK may. */
    static Pipeline read(Object subject, Object function, Terminal terminal, long size) throws Declined {
        if (size > Integer.MAX_VALUE) {
            throw new Declined("it has more than 2^31 - 1 elements");
        }
        if (terminal.takesFunction() && function == null) {
            throw new Declined("its function is null");
        }
        if (terminal == Terminal.SET_ALL) {
            return new Pipeline(subject, terminal, null, 0, (int) size,
                    List.of(new Pipeline.Function(generatorType(subject), function)));
        }
        if ((Boolean) Internals.read(IS_USED, subject)) {
            throw new Declined("the stream has been used or closed");
        }
        Object source = sourceOf(subject);
        ArrayList<?> list = listOf(source);
        List<Pipeline.Function> functions = operations(subject);
        if (list != null && !functions.isEmpty()) {
            throw new Declined("a list's stream must go straight to forEach");
        }
        if (terminal == Terminal.FOR_EACH) {
            functions.add(new Pipeline.Function(actionType(subject), function));
        }
        int first = list == null ? (Integer) Internals.read(RANGE_START, source) : 0;
        Pipeline pipeline = new Pipeline(subject, terminal, list, first, (int) size, functions);
        if (functions.isEmpty() || terminal == Terminal.COUNT && !pipeline.hasFilter()) {
            // The JDK counts a stream of known size without running its stages.
            throw new Declined("it calls no function");
        }
        return pipeline;
    }

    private static Object sourceOf(Object stream) {
        return STAGE.isInstance(stream)
                ? Internals.read(SPLITERATOR, Internals.read(SOURCE_STAGE, stream)) : null;
    }

    /** A spliterator that has a fence has been used, and may stand for only part of its list. */
    private static ArrayList<?> listOf(Object source) {
        if (!OF_LIST.isInstance(source) || (Integer) Internals.read(LIST_FENCE, source) >= 0) {
            return null;
        }
        Object list = Internals.read(LIST, source);
        return list.getClass() == ArrayList.class ? (ArrayList<?>) list : null;
    }

    private static List<Pipeline.Function> operations(Object last) throws Declined {
        List<Pipeline.Function> functions = new ArrayList<>();
        Object head = Internals.read(SOURCE_STAGE, last);
        for (Object stage = last; stage != head; stage = Internals.read(PREVIOUS_STAGE, stage)) {
            Operation operation = OPERATION_OF.get(stage.getClass());
            if (operation.function() == null) {
                throw new Declined("it has an operation other than map and filter: " + operation.name());
            }
            if (functions.size() == Tasks.MOST_OPERATIONS) {
                throw new Declined("it has more than " + Tasks.MOST_OPERATIONS + " operations");
            }
            Field function = operation.function();
            functions.add(0, new Pipeline.Function(function.getType(), Internals.read(function, stage)));
        }
        return functions;
    }

    private static Class<?> actionType(Object stream) {
        return stream instanceof IntStream ? IntConsumer.class
                : stream instanceof LongStream ? LongConsumer.class
                : stream instanceof DoubleStream ? DoubleConsumer.class : Consumer.class;
    }

    private static Class<?> generatorType(Object array) {
        return array instanceof int[] ? IntUnaryOperator.class
                : array instanceof long[] ? IntToLongFunction.class
                : array instanceof double[] ? IntToDoubleFunction.class : IntFunction.class;
    }
}
