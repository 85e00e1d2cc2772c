package faults;

import java.util.Arrays;

/** All that a piece of work may read or write. Two that are made alike are equal. */
final class Heap {
    final int size;
    final int[] input;
    final int[] output;
    final int[] counts;
    final long[] sums = new long[8];
    final Cell[] cells;
    long result;
    /** How many of the work's calls have returned. It is no part of the contents. */
    int calls;

    static final class Cell {
        int value;
        Cell next;

        Cell(int value) {
            this.value = value;
        }

        static boolean same(Cell left, Cell right) {
            return left == null || right == null ? left == right
                    : left.value == right.value && same(left.next, right.next);
        }
    }

    Heap(int size, int cellCount, int seed) {
        this.size = size;
        input = new int[size];
        output = new int[size];
        counts = new int[size];
        cells = new Cell[cellCount];
        Arrays.setAll(input, i -> (seed + i) * 0x9E3779B1 >>> 8);
        Arrays.setAll(cells, i -> new Cell(input[i]));
        Arrays.fill(output, -1);
    }

    /** Returns the name of a part that differs, or null. */
    String differenceFrom(Heap other) {
        boolean sameCells = Arrays.equals(cells, other.cells, (left, right) -> Cell.same(left, right) ? 0 : 1);
        return !Arrays.equals(input, other.input) ? "input"
                : !Arrays.equals(output, other.output) ? "output"
                : !Arrays.equals(counts, other.counts) ? "counts"
                : !Arrays.equals(sums, other.sums) ? "sums"
                : !sameCells ? "cells" : result != other.result ? "result" : null;
    }
}
