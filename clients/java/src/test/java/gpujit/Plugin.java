package gpujit;

import java.util.function.Function;

/** Makes a kernel, and is a term, whose item 0 is resumed. Tests load it in a loader of its own. */
public final class Plugin implements Function<int[], Kernel>, IntTerm {
    private static final long serialVersionUID = 1;

    @Override
    public int at(int i) {
        try {
            return 100 / i;
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    @Override
    public Kernel apply(int[] out) {
        return i -> {
            out[i] = -1;
            try {
                out[i] = 100 / i;
            } catch (ArithmeticException e) {
                return;
            }
        };
    }
}
