package gpujit.programs.streams;

import static gpujit.programs.streams.Cases.results;
import static gpujit.programs.streams.Cases.thrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** What else a program could notice of a stream that has run on the device. */
final class Effects {
    private static final String MOSTLY_DEOPTIMIZES = "work items deoptimized";
    private static final Queue<String> EVENTS = new ConcurrentLinkedQueue<>();

    private static final class Unused {
        static final int VALUE = note("Unused was initialised");
    }

    private static final class Late {
        static final int VALUE = note("Late was initialised");
    }

    private static final class Table {
        /** One element, since a second thread would wait for this initialiser. */
        static final int SUM = IntStream.range(0, 1).parallel().map(i -> i + 5).sum();
    }

    private Effects() {
    }

    private static int note(String event) {
        EVENTS.add(event);
        return event.length();
    }

    private static IntStream hundred() {
        return IntStream.range(0, 100).parallel();
    }

    @Runs({Runs.ON_DEVICE, "1 call on cpu .* 1 call on the JVM"})
    static Object classesAreInitialisedAtFirstUse() {
        List<Object> found = new ArrayList<>(List.of(Table.SUM));
        found.add(hundred().map(i -> i > 100 ? Unused.VALUE : i).sum());
        for (int round = 0; round < 2; round++) {
            found.add(EVENTS.toString());
            found.add(hundred().map(i -> Late.VALUE).sum());
        }
        return found;
    }

    @Runs({Runs.ON_DEVICE, "has been used or closed", "neither IntStream.range nor"})
    static Object streamsAreConsumedAndClosedOnce() {
        int[] closings = new int[1];
        IntStream source = hundred().onClose(() -> closings[0]++);
        IntStream mapped = source.map(i -> i + 1);
        List<Object> found = new ArrayList<>(List.of(thrownBy(() -> source.forEach(i -> { })), mapped.sum(),
                closings[0], thrownBy(() -> mapped.sum()), thrownBy(() -> mapped.filter(i -> true)),
                mapped.isParallel()));
        mapped.close();
        IntStream closed = hundred();
        IntStream orphan = closed.map(i -> i);
        closed.close();
        return results(found, closings, thrownBy(() -> orphan.sum()));
    }

    @Runs
    static Object aFewItemsFinishOnTheJvm() {
        int[] visits = new int[100];
        Queue<String> log = new ConcurrentLinkedQueue<>();
        hundred().forEach(i -> {
            visits[i]++;
            if (i == 42) {
                log.add("item " + i);
            }
            visits[i]++;
        });
        int sum = hundred().map(i -> visits[i]++ + (i == 7 ? Integer.toString(i).length() : 0)).sum();
        return results(visits, log, sum);
    }

    @Runs
    static Object oneOfThemThrowsOrChangesTheList() {
        List<Integer> list = new ArrayList<>(hundred().boxed().toList());
        return results(thrownBy(() -> hundred().forEach(i -> {
            if (i == 42) {
                Integer.parseInt("forty-two");
            }
        })), thrownBy(() -> list.parallelStream().forEach(i -> {
            if (i == 42) {
                list.add(i);
            }
        })), list.size());
    }

    @Runs({MOSTLY_DEOPTIMIZES, Runs.ON_DEVICE})
    static Object nestedStreams() {
        int[] out = new int[20];
        IntStream.range(0, out.length).parallel()
                .forEach(i -> out[i] = IntStream.range(0, 40 + i).parallel().map(j -> i * j).sum());
        return out;
    }

    @Runs
    static Object serializableLambdasKeepTheirForm() throws IOException, ClassNotFoundException {
        int factor = 3;
        IntUnaryOperator plain = i -> i * factor;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject((IntUnaryOperator & Serializable) i -> i * factor);
        Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        return results(Arrays.hashCode(bytes.toByteArray()), plain instanceof Serializable,
                Effects.class.getDeclaredMethods().length, hundred().map((IntUnaryOperator) copy).sum());
    }

    @Runs({})
    static Object theJdkStaysClosed() throws NoSuchFieldException {
        return ArrayList.class.getDeclaredField("size").trySetAccessible();
    }
}
