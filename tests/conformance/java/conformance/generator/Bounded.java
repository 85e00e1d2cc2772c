package conformance.generator;

import java.util.stream.LongStream;

/**
 * An {@code int} expression that is safe to use as an operand, and the range of its values in a scenario's first call.
 *
 * @param isFirm whether the range also holds in the second call. Only then may an end to a loop, or freedom from
 *     races, rest on it
 */
record Bounded(String text, int low, int high, boolean isFirm) {
    /** No array is longer, so products are far from overflowing. */
    static final int MOST = 2047;

    static Bounded of(int value) {
        return new Bounded(value < 0 ? "(" + value + ")" : Integer.toString(value), value, value, true);
    }

    /** Any expression at all, cut down to some low bits. */
    static Bounded masked(String text, int mask) {
        return new Bounded("(" + text + " & " + mask + ")", 0, mask, true);
    }

    Bounded named(String name) {
        return new Bounded(name, low, high, isFirm);
    }

    Bounded plus(Bounded other) {
        return other.text.equals("0") ? this : text.equals("0") ? other
                : infix("+", other, (long) low + other.low, (long) high + other.high);
    }

    Bounded minus(Bounded other) {
        return other.text.equals("0") ? this : infix("-", other, (long) low - other.high, (long) high - other.low);
    }

    Bounded times(Bounded other) {
        return infix("*", other, (long) low * other.low, (long) low * other.high, (long) high * other.low,
                (long) high * other.high);
    }

    /** The divisor, and the count of a shift, must have one value. */
    Bounded over(Bounded divisor) {
        return infix("/", divisor, low / divisor.low, high / divisor.low);
    }

    Bounded modulo(Bounded divisor) {
        int most = Math.abs(divisor.low) - 1;
        return infix("%", divisor, Math.max(-most, Math.min(low, 0)), Math.min(most, Math.max(high, 0)));
    }

    Bounded shiftedLeft(Bounded count) {
        return infix("<<", count, (long) low << count.low, (long) high << count.low);
    }

    Bounded shiftedRight(Bounded count) {
        return infix(low >= 0 && count.low % 2 == 1 ? ">>>" : ">>", count, low >> count.low, high >> count.low);
    }

    Bounded min(Bounded other) {
        return with(other, "Math.min(" + this + ", " + other + ")", Math.min(low, other.low),
                Math.min(high, other.high));
    }

    Bounded max(Bounded other) {
        return with(other, "Math.max(" + this + ", " + other + ")", Math.max(low, other.low),
                Math.max(high, other.high));
    }

    Bounded absolute() {
        return with(this, "Math.abs(" + this + ")", Math.max(0, Math.max(low, -high)), Math.max(high, -low));
    }

    Bounded unless(String condition, Bounded other) {
        return with(other, "(" + condition + " ? " + other + " : " + this + ")", low, high, other.low, other.high);
    }

    private Bounded infix(String operator, Bounded other, long... extremes) {
        return with(other, "(" + this + " " + operator + " " + other + ")", extremes);
    }

    private Bounded with(Bounded other, String whole, long... extremes) {
        long least = LongStream.of(extremes).min().orElseThrow();
        long greatest = LongStream.of(extremes).max().orElseThrow();
        return least < -MOST || greatest > 2 * MOST ? masked(whole, MOST / 2)
                : new Bounded(whole, (int) least, (int) greatest, isFirm && other.isFirm);
    }

    @Override
    public String toString() {
        return text;
    }
}
