package sample;

/** Kernels for the tests of gpujitd and gpuctl, some of which patch the constants in them. */
final class Kernels {
    private Kernels() {}

    static void add(int[] a, int[] b, int[] sum, int i) {
        sum[i] = a[i] + b[i];
    }

    static void offset(int[] out, int i) {
        out[i] = i + 12345;
    }

    static void viaHelper(int[] out, int i) {
        out[i] = Helper.scale(i);
    }

    static void grid(int[] out, int width, int x, int y) {
        out[y * width + x] += 1000 * y + x;
    }

    static void endless(int[] out, int i) {
        while (out[i] != -1) {
            out[i] = (out[i] + 1) & 0xFFFF;
        }
    }

    static void awaitSecond(int[] latch, int i) {
        while (latch[1] == 0) {
            latch[latch[i]] = 0;
        }
    }

    static void storeThenIndex(int[] data, int[] small, int i) {
        int before = data[i];
        data[i] = -1;
        small[i] = before;
    }

    static void chooseThenIndex(int[] even, int[] odd, int[] small, int i) {
        int[] chosen = (i & 1) == 0 ? even : odd;
        chosen[i] = i;
        chosen[i] = small[i];
    }

    static void crowded(int[] data, int i) {
        int a = data[i];
        int b = data[i + 1];
        int c = data[i + 2];
        int d = data[i + 3];
        int e = data[i + 4];
        int f = data[i + 5];
        int g = data[i + 6];
        int h = data[i + 7];
        for (int round = 0; round < data.length; round++) {
            a += b * c;
            b += c * d;
            c += d * e;
            d += e * f;
            e += f * g;
            f += g * h;
            g += h * a;
            h += a * b;
        }
        data[i] = a;
    }

    static void gridThenIndex(int[] data, int[] small, int width, int x, int y) {
        int item = y * width + x;
        int before = data[item];
        data[item] = -1;
        small[before % 3] = 0;
    }

    static void lengthOf(int[] unread, int[] out, int i) {
        out[i] = unread.length;
    }

    static void clear(int[] out, int i) {
        out[i] = 0;
    }

    static void clear(double[] out, int i) {
        out[i] = 0;
    }
}
