package sample;

/** Kernels that use objects. */
final class Cell {
    private static int step;
    private static Object spareLock;
    private int[] data;
    private Cell next;

    private Cell() {}

    void shift(int i) {
        data[i] += step;
    }

    static void follow(Cell[] cells, int i) {
        cells[i].next.data[i] += 100;
    }

    static void literal(int[] out, int i) {
        out[i] = "".length() + "seven".charAt(i);
    }

    static void bits(int[] out, int i) {
        out[i] = i % 2 == 0 ? Integer.lowestOneBit(i) : Integer.reverse(i);
    }

    static void locked(int[] data, int i) {
        Object lock = i < 100 ? data : spareLock;
        synchronized (lock) {
            data[0]++;
            data[i]++;
        }
    }

    static void descend(int[] data, int i) {
        data[i] = -1;
        data[i] = depth(data, i);
    }

    private static int depth(int[] data, int left) {
        return left == 0 ? data[data.length] : depth(data, left - 1) * 3 + left;
    }
}
