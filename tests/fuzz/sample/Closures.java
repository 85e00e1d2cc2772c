package sample;

/** Lambdas, records, recursion and monitors. */
final class Closures {
    private int total;
    private Pair best;
    private Step step;

    interface Step {
        int apply(int value);
    }

    record Pair(int left, double right, Pair rest) {}

    static final class Twice implements Step {
        @Override
        public int apply(int value) {
            return value + value;
        }
    }

    private Closures() {}

    private int plusTotal(int value) {
        return value + total;
    }

    public void lambdas(int[] data, int i) {
        Step chosen = i % 2 == 0 ? value -> data[value] + i : this::plusTotal;
        data[i] = chosen.apply(step.apply(data[i]));
        if (i == 3) {
            step = chosen;
        }
    }

    public void records(double[] out, int i) {
        Pair pair = null;
        for (int k = 0; k < i % 4; k++) {
            pair = new Pair(k, out[k], pair);
        }
        out[i] = pair.right() + (new Pair(i, 2, null).equals(best) ? 1 : 0);
        best = pair;
    }

    public static void recursion(int[] data, int i) {
        data[i] = -1;
        data[i] = depth(data, new Pair(i, 0, null), i % 6);
    }

    private static int depth(int[] data, Pair pair, int left) {
        if (left <= 0) {
            return data[pair.rest().left() * 7];
        }
        return depth(data, new Pair(left, 1, pair), left - 1) + depth(data, pair, left - 2);
    }

    public void monitors(int[] data, int i) {
        synchronized (this) {
            total += data[data[i]];
        }
        bump();
    }

    private synchronized void bump() {
        total++;
    }
}
