package conformance.generator;

import conformance.harness.Inputs;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The classes that generated object kernels are written in. */
public final class Things {
    public static final String WORD = "g\u00e9n\u00e9rateur";
    public static final List<Thing> CONSTANTS = List.of(new Leaf(5, 6), new Frozen(7, new Leaf(8, 9)));

    public enum Colour {
        RED,
        GREEN {
            @Override
            public int weight() {
                return 40;
            }
        };

        public int weight() {
            return ordinal() + 2;
        }
    }

    public interface Thing {
        int number();

        default Thing inner() {
            return null;
        }
    }

    public record Leaf(int number, long wide) implements Thing {
    }

    public record Wrapper(Thing inner, float single) implements Thing {
        @Override
        public int number() {
            return (int) single;
        }
    }

    public static final class Frozen implements Thing {
        private final short number;
        private final Thing inner;

        public Frozen(int number, Thing inner) {
            this.number = (short) number;
            this.inner = inner;
        }

        @Override
        public int number() {
            return number;
        }

        @Override
        public Thing inner() {
            return inner;
        }
    }

    public static class Cell implements Thing {
        public int number;
        public Thing inner;

        public Cell(int number, Thing inner) {
            this.number = number;
            this.inner = inner;
        }

        @Override
        public int number() {
            return number;
        }

        @Override
        public Thing inner() {
            return inner;
        }
    }

    public static final class CountingCell extends Cell {
        private byte reads;

        public CountingCell(int number, Thing inner) {
            super(number, inner);
        }

        @Override
        public int number() {
            return super.number() + reads++;
        }
    }

    /** All of the heap that one work item may touch. */
    public static final class Item {
        public final Thing[] slots;
        public final Cell cell;
        public long trail;
        private final int number;
        private final Throwable[] caught;

        Item(int i, Throwable[] caught) {
            number = i;
            this.caught = caught;
            cell = new Cell(i, new Leaf(1, i));
            slots = new Thing[] {null, new Leaf(i, -i), cell, new Frozen(-i, cell)};
        }

        public void handle(Throwable exception) {
            Inputs.note(caught, number, exception);
        }

        public int note(int value) {
            trail = trail * 31 + value;
            return value;
        }
    }

    private Things() {
    }

    public static Item[] items(int count, Throwable[] caught) {
        return IntStream.range(0, count).mapToObj(i -> new Item(i, caught)).toArray(Item[]::new);
    }

    /** Deoptimizes with the reason {@code call}, in the middle of an expression. */
    public static int leaveIf(boolean condition, int value) {
        if (condition) {
            Thread.onSpinWait();
        }
        return value;
    }

    public static Colour colourOf(int number) {
        return (number & 1) == 0 ? Colour.RED : Colour.GREEN;
    }

    public static int numberOf(Thing thing) {
        return thing == null ? -1 : thing instanceof Leaf leaf ? leaf.number() + (int) leaf.wide() : thing.number();
    }

    public static Thing innerOf(Thing thing) {
        return thing == null ? null : thing.inner();
    }

    public static Cell cellOr(Thing thing, Cell otherwise) {
        return thing instanceof Cell cell ? cell : otherwise;
    }

    public static Thing throughLambda(Thing first, Thing second, int choice) {
        IntFunction<Thing> choose = value -> (value & 1) == 0 ? first : second;
        return choose.apply(choice);
    }
}
