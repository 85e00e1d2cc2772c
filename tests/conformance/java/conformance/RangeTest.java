package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.checkGrid;
import static conformance.harness.Conformance.large;
import static conformance.harness.Deopts.FAILURES;
import static conformance.harness.Deopts.NONE;

import conformance.harness.Deopts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each work item takes effect once, whatever the range's size and shape. */
class RangeTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 255, 257, 4096, 100_003})
    void oneDimension(int size) {
        int count = large(size);
        check(count, NONE, in -> {
            int[] visits = in.ints(count + 70);
            byte[] marks = in.bytes(count + 70);
            return i -> {
                visits[i] += i + 1;
                marks[i] = (byte) i;
            };
        });
    }

    @ParameterizedTest
    @CsvSource({"0, 5", "5, 0", "1, 1", "1, 70", "70, 1", "3, 37", "16, 16", "17, 9", "129, 65"})
    void twoDimensions(int width, int height) {
        checkGrid(width, height, NONE, in -> {
            int[] visits = in.ints(width * height + 70);
            long[] transposed = in.longs(width * height);
            return (x, y) -> {
                visits[y * width + x] += 1000 * x + y + 1;
                transposed[x * height + y] = x < y ? x : -y;
            };
        });
    }

    @Test
    void twoDimensionsRunAfresh() {
        checkGrid(21, 13, FAILURES, in -> {
            int[] out = in.ints(21 * 13);
            return (x, y) -> out[y * 21 + x] = 1000 / (x - y) + 1000 / (y - 5);
        });
    }

    @Test
    void twoDimensionsResumed() {
        checkGrid(21, 13, FAILURES, in -> {
            float[] image = in.ordinaryFloats(21 * 13);
            float[] blurred = in.ordinaryFloats(21 * 13);
            return (x, y) -> {
                blurred[y * 21 + x] *= 2;
                blurred[y * 21 + x] += image[(y - 1) * 21 + x] + image[(y + 1) * 21 + x + 1] + x - y;
            };
        });
    }

    @Test
    void anEmptyKernel() {
        check(in -> i -> { });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 8, 16, 17, 100, 1024, -1, -5, -16, Integer.MAX_VALUE, Integer.MIN_VALUE})
    void rowAndColumnOfTheItem(int width) {
        check(in -> {
            int[] rows = in.ints(N);
            int[] columns = in.ints(N);
            int[] shifted = in.ints(N);
            return i -> {
                rows[i] = i / width;
                columns[i] = i % width;
                shifted[i] = (i - 500) / width * 1000 + (i - 500) % width + (Integer.MAX_VALUE - 40 + i) / width;
            };
        });
    }

    @Test
    void rowsOfWidthZero() {
        check(Deopts.where("zero_divisor", i -> i % 3 == 0), in -> {
            int[] rows = in.ints(N);
            int width = 0;
            return i -> rows[i] = i % 3 == 0 ? i / width : 1;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 16, 20, 33})
    void matrixProductByRowAndColumn(int order) {
        check(order * order, NONE, in -> {
            float[] left = in.ordinaryFloats(order * order);
            float[] right = in.ordinaryFloats(order * order);
            float[] product = in.floats(order * order);
            return i -> {
                float sum = 0;
                for (int k = 0; k < order; k++) {
                    sum += left[i / order * order + k] * right[k * order + i % order];
                }
                product[i] = sum;
            };
        });
    }
}
