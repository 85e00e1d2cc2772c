/**
 * Kernels of other kinds than those of {@link Kernels}: bytes, branches, arrays of arrays, allocation and a reduction.
 * They are written as for the JVM, and must not be tuned for gpujit.
 */
final class EverydayKernels {
    private EverydayKernels() {
    }

    /** One cell's next generation in Conway's Game of Life, on a board whose edges wrap around. */
    static void life(boolean[][] board, boolean[][] next, int x, int y) {
        int height = board.length;
        int width = board[y].length;
        int neighbours = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                if ((dx != 0 || dy != 0) && board[(y + dy + height) % height][(x + dx + width) % width]) {
                    neighbours++;
                }
            }
        }
        next[y][x] = neighbours == 3 || (neighbours == 2 && board[y][x]);
    }

    /** The Levenshtein distance from a query to one word of a dictionary, as a spelling checker needs it. */
    static void editDistance(byte[] letters, int[] starts, byte[] query, int[] distances, int word) {
        int[] row = new int[query.length + 1];
        for (int column = 0; column < row.length; column++) {
            row[column] = column;
        }
        for (int at = starts[word]; at < starts[word + 1]; at++) {
            int diagonal = row[0]++;
            for (int column = 1; column < row.length; column++) {
                int substitution = diagonal + (letters[at] == query[column - 1] ? 0 : 1);
                diagonal = row[column];
                row[column] = Math.min(substitution, Math.min(row[column], row[column - 1]) + 1);
            }
        }
        distances[word] = row[query.length];
    }

    /** What one order adds to a period's revenue, in cents, from a table that is stored by columns. */
    static long revenue(int[] days, byte[] statuses, short[] quantities, long[] prices, int from, int to, int order) {
        if (days[order] < from || days[order] >= to) {
            return 0;
        }
        long amount = prices[order] * quantities[order];
        if (quantities[order] >= 20) {
            amount -= amount * 15 / 100;
        }
        return switch (statuses[order]) {
            case 'P', 'S' -> amount; // paid, shipped
            case 'R' -> -amount; // refunded
            default -> 0;
        };
    }
}
