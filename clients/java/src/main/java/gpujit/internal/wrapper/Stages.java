package gpujit.internal.wrapper;

import java.io.Serializable;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;

/**
 * A primitive stream's operations, as a function of an element's index. Values of every type travel as the bits of a
 * {@code long}.
 *
 * <p>The compiler specialises on the class of each field, and inlines all of this away. It could not see through an
 * array, and would take a linked list for recursion. So there is a field for each stage.
 */
@SuppressWarnings("serial") // The lambdas use private members, which are no secret.
public record Stages(Stage first, Stage second, Stage third, Stage fourth, Stage fifth, Stage sixth, Stage seventh,
        Stage eighth) {
    public static final int MOST = 8;

    private static final Stage NONE = element -> element;

    /** What has come through a stage: a value, unless a filter has dropped it. */
    public record Element(boolean isKept, long bits) {
    }

    /** One operation. */
    public interface Stage extends Serializable {
        /** Returns what becomes of an element. */
        Element pass(Element element);
    }

    private interface Mapping extends Stage {
        long apply(long bits);

        @Override
        default Element pass(Element element) {
            return new Element(element.isKept(), element.isKept() ? apply(element.bits()) : 0);
        }
    }

    private interface Filter extends Stage {
        boolean keeps(long bits);

        @Override
        default Element pass(Element element) {
            return new Element(element.isKept() && keeps(element.bits()), element.bits());
        }
    }

    private interface Action extends Stage {
        void accept(long bits);

        @Override
        default Element pass(Element element) {
            if (element.isKept()) {
                accept(element.bits());
            }
            return element;
        }
    }

    /** Takes at most {@link #MOST}. */
    public static Stages of(List<Stage> stages) {
        Stage[] all = new Stage[MOST];
        for (int index = 0; index < MOST; index++) {
            all[index] = index < stages.size() ? stages.get(index) : NONE;
        }
        return new Stages(all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]);
    }

    /** Returns the stage that makes a range begin at {@code start}. */
    public static Stage offset(int start) {
        return (Mapping) bits -> start + (int) bits;
    }

    /** Returns the stage that calls a function through one of the interfaces of {@code java.util.function}. */
    public static Stage calling(Class<?> type, Object function) {
        return switch (type.getSimpleName()) {
            case "IntUnaryOperator" -> (Mapping) bits -> ((IntUnaryOperator) function).applyAsInt((int) bits);
            case "IntToLongFunction" -> (Mapping) bits -> ((IntToLongFunction) function).applyAsLong((int) bits);
            case "IntToDoubleFunction" ->
                (Mapping) bits -> bitsOf(((IntToDoubleFunction) function).applyAsDouble((int) bits));
            case "IntPredicate" -> (Filter) bits -> ((IntPredicate) function).test((int) bits);
            case "IntConsumer" -> (Action) bits -> ((IntConsumer) function).accept((int) bits);
            case "LongToIntFunction" -> (Mapping) bits -> ((LongToIntFunction) function).applyAsInt(bits);
            case "LongUnaryOperator" -> (Mapping) bits -> ((LongUnaryOperator) function).applyAsLong(bits);
            case "LongToDoubleFunction" ->
                (Mapping) bits -> bitsOf(((LongToDoubleFunction) function).applyAsDouble(bits));
            case "LongPredicate" -> (Filter) bits -> ((LongPredicate) function).test(bits);
            case "LongConsumer" -> (Action) bits -> ((LongConsumer) function).accept(bits);
            case "DoubleToIntFunction" -> (Mapping) bits -> ((DoubleToIntFunction) function).applyAsInt(real(bits));
            case "DoubleToLongFunction" -> (Mapping) bits -> ((DoubleToLongFunction) function).applyAsLong(real(bits));
            case "DoubleUnaryOperator" ->
                (Mapping) bits -> bitsOf(((DoubleUnaryOperator) function).applyAsDouble(real(bits)));
            case "DoublePredicate" -> (Filter) bits -> ((DoublePredicate) function).test(real(bits));
            case "DoubleConsumer" -> (Action) bits -> ((DoubleConsumer) function).accept(real(bits));
            default -> throw new IllegalArgumentException("no stage calls a " + type.getName());
        };
    }

    Element at(int index) {
        Element halfway = fourth.pass(third.pass(second.pass(first.pass(new Element(true, index)))));
        return eighth.pass(seventh.pass(sixth.pass(fifth.pass(halfway))));
    }

    static long bitsOf(double value) {
        return Double.doubleToRawLongBits(value);
    }

    static double real(long bits) {
        return Double.longBitsToDouble(bits);
    }
}
