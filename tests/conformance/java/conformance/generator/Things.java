package conformance.generator;

import gpujit.Kernel;
import java.util.function.IntFunction;

/** The classes that generated object kernels are written in. */
public final class Things {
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
        public boolean left;

        Item(int i) {
            cell = new Cell(i, new Leaf(1, i));
            slots = new Thing[] {null, new Leaf(i, -i), cell, new Frozen(-i, cell)};
        }

        public int note(int value) {
            trail = trail * 31 + value;
            return value;
        }

        public int leaveIf(boolean condition, int value) {
            if (condition) {
                Thread.onSpinWait();
                left = true;
            }
            return value;
        }
    }

    /** What a generated class implements. */
    public interface Body {
        Kernel over(Item[] items);
    }

    private Things() {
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
