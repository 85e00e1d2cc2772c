package sample;

/** Kernels that take next to no time to compile, since the RPC target compiles for most inputs. */
final class Small {
    private static int[] latest;
    private int[] data;

    private Small() {}

    public static void store(int[] data, int i) {
        data[0]++;
        data[i] = i;
    }

    public static void recurse(int[] data, int i) {
        if (i > 0) {
            recurse(data, i - 1);
        }
        data[i] = i;
    }

    public static void publish(int[] data, int i) {
        latest = new int[data[i] + i];
    }

    public void field(int i) {
        data[i] = i;
    }
}
