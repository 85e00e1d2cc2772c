package gpujit;

import java.util.function.Function;

/** Makes a kernel whose item 0 is resumed. Tests load it in a loader of its own. */
public final class Plugin implements Function<int[], Kernel> {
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
