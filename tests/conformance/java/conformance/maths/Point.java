package conformance.maths;

/** A function's arguments. One that takes only {@code x} ignores {@code y}. */
public record Point(double x, double y) {
    @Override
    public String toString() {
        return "(" + Double.toHexString(x) + ", " + Double.toHexString(y) + ")";
    }
}
