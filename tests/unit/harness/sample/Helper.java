package sample;

/** A second class, for kernels to call into. */
final class Helper {
    private Helper() {}

    static int scale(int value) {
        return value * 1111;
    }
}
