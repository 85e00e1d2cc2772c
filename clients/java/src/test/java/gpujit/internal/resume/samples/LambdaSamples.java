package gpujit.internal.resume.samples;

import java.io.Serializable;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Calls of lambdas, whose own frames the device leaves out. */
public final class LambdaSamples {
    /** Names a box, to which a narrower primitive is widened first. */
    public interface BoxSupplier {
        Long get();
    }

    /** Its calls can be followed. */
    public interface Probe<T> extends Serializable {
        long at(T subject, int index);
    }

    /** Has a method to be selected by its receiver's class. */
    public static class Table {
        long read(long index) {
            return index;
        }
    }

    /** Says whether it was called natively, which a stack trace's text would hide. */
    public static final class Spy extends Table {
        @Override
        long read(long index) {
            boolean isNative = StackWalker.getInstance().walk(
                    frames -> frames.anyMatch(frame -> frame.getClassName().equals(Spy.class.getName())));
            return isNative ? -1 : 2 * index;
        }
    }

    private LambdaSamples() {
    }

    public static void wantObject(List<Object> log, Supplier<Object> lambda) {
        log.add(lambda.get());
    }

    public static void wantBox(List<Object> log, BoxSupplier lambda) {
        log.add(lambda.get());
    }

    public static void wantDouble(List<Object> log, DoubleSupplier lambda) {
        log.add(lambda.getAsDouble());
    }

    public static void wantInt(List<Object> log, IntSupplier lambda) {
        log.add(lambda.getAsInt());
    }

    public static void wantNothing(List<Object> log, IntConsumer lambda) {
        lambda.accept(0);
        log.add("next");
    }

    public static char letter() {
        return 'x';
    }

    public static Supplier<String> capture(boolean flag, char letter, long wide, Integer box) {
        return () -> flag + " " + letter + " " + wide + " " + box;
    }

    public static Probe<Table> methodReference() {
        return Table::read;
    }

    public static Probe<Table> capturing(char offset, double scale) {
        return (table, index) -> (long) (scale * offset) + index
                + (StackWalker.getInstance().walk(frames -> frames.findFirst()).orElseThrow().getClassName()
                        .equals(LambdaSamples.class.getName()) ? -1000 : 0);
    }

    public static void probe(List<Object> log, Probe<Table> probe, Table table) {
        log.add(probe.at(table, 21));
    }
}
