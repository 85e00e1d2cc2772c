package faults;

import faults.Heap.Cell;
import gpujit.Gpu;
import gpujit.GpuException;
import gpujit.IntTerm;
import gpujit.Kernel;
import gpujit.LongTerm;

/** What clients do, each beside the plain loop that says what must come of it. */
enum Work {
    /** Reads, fills and updates an array: inline if they are small, and else in a segment. */
    COPIES(20_000) {
        @Override
        Kernel kernel(Heap heap) {
            int[] input = heap.input;
            int[] output = heap.output;
            int[] counts = heap.counts;
            return i -> {
                output[i] = input[i] * 3 + i;
                counts[i]++;
            };
        }
    },

    /** Changes objects and makes new ones. Some items deoptimize between two side effects. */
    OBJECTS(200) {
        @Override
        Kernel kernel(Heap heap) {
            Cell[] cells = heap.cells;
            int[] counts = heap.counts;
            return i -> {
                cells[i].next = new Cell(cells[i].value + 1);
                if (i % 61 == 7) {
                    leaveDevice();
                }
                cells[i].value ^= ++counts[i];
            };
        }
    },

    /** Makes real calls, on the device's stacks. */
    RECURSION(200) {
        @Override
        Kernel kernel(Heap heap) {
            int[] input = heap.input;
            int[] counts = heap.counts;
            return i -> counts[i] += halvings(input[i] & 0xFFF);
        }
    },

    /** One item's exception escapes, after a side effect. */
    EXCEPTION(200) {
        @Override
        Kernel kernel(Heap heap) {
            int[] output = heap.output;
            int[] counts = heap.counts;
            return i -> output[i] = ++counts[i] * 1000 / (i - 5);
        }
    },

    /** Three calls on kept arrays, of which the second brings them to the JVM and back. */
    KEPT(20_000) {
        @Override
        int calls() {
            return 3;
        }

        @Override
        Kernel kernel(Heap heap) {
            int[] input = heap.input;
            int[] counts = heap.counts;
            int leaver = heap.calls == 1 ? 3 : -1;
            return i -> {
                counts[i] += input[i];
                if (i == leaver) {
                    leaveDevice();
                }
                counts[i] ^= i;
            };
        }

        @Override
        void run(Gpu gpu, Heap heap) {
            Gpu.Resident kept = gpu.keep(heap.input, heap.counts);
            try (kept) {
                super.run(gpu, heap);
            }
        }
    },

    /** A reduction of several levels, whose terms have a side effect. */
    SUM(70_000) {
        @Override
        void call(Gpu gpu, Heap heap) {
            heap.result = gpu.sumLong(heap.size, term(heap));
        }

        @Override
        void loop(Heap heap) {
            LongTerm term = term(heap);
            for (int i = 0; i < heap.size; i++) {
                heap.result += term.at(i);
            }
        }
    },

    KEYED_SUM(20_000) {
        @Override
        void call(Gpu gpu, Heap heap) {
            gpu.sumLongByKey(heap.size, key(heap), term(heap), heap.sums);
        }

        @Override
        void loop(Heap heap) {
            IntTerm key = key(heap);
            LongTerm term = term(heap);
            for (int i = 0; i < heap.size; i++) {
                heap.sums[key.at(i)] += term.at(i);
            }
        }
    },

    /** Every other item deoptimizes with 4 KiB on its stack, so the records take more than one page. */
    PAGES(2_400) {
        @Override
        Kernel kernel(Heap heap) {
            int[] counts = heap.counts;
            return i -> {
                int[] ballast = new int[1024];
                ballast[i % ballast.length] = ++counts[i];
                if (i % 2 == 1) {
                    leaveDevice();
                }
                counts[i] += ballast[i % ballast.length] + ballast[(i + 1) % ballast.length] + i;
            };
        }
    };

    private final int typicalSize;

    /** How it went. A fallback is no failure, but a healthy daemon has no cause for one. */
    record Outcome(GpuException failure, String fallback) {
        boolean isClean() {
            return failure == null && fallback == null;
        }

        @Override
        public String toString() {
            return failure != null ? failure.getMessage() : fallback != null ? "fell back: " + fallback : "clean";
        }
    }

    Work(int typicalSize) {
        this.typicalSize = typicalSize;
    }

    Outcome check(Gpu gpu) {
        return check(gpu, typicalSize, 0);
    }

    /** Does the work, and requires the right result, or else a {@link GpuException} and an untouched heap. */
    Outcome check(Gpu gpu, int size, int seed) {
        Heap actual = newHeap(size, seed);
        Heap expected = newHeap(size, seed);
        Outcome outcome;
        try {
            run(gpu, actual);
            outcome = new Outcome(null, gpu.lastReport().fallbackReason());
        } catch (GpuException failure) {
            outcome = new Outcome(failure, null);
        }
        // Kept arrays that are lost stay as they were last fetched, which is after one of the calls that returned.
        while (expected.calls < actual.calls && (outcome.failure == null || actual.differenceFrom(expected) != null)) {
            loop(expected);
            expected.calls++;
        }
        String difference = actual.differenceFrom(expected);
        if (difference != null) {
            throw new AssertionError(this + " of " + size + " left the wrong " + difference + " (" + outcome + ")",
                    outcome.failure);
        }
        Checks.noteProgress();
        return outcome;
    }

    /** Does the work where nothing may go wrong. */
    void complete(Gpu gpu, int size, int seed) {
        Outcome outcome = check(gpu, size, seed);
        if (!outcome.isClean()) {
            throw new AssertionError(this + " had no cause to fail: " + outcome, outcome.failure);
        }
    }

    void complete(Gpu gpu) {
        complete(gpu, typicalSize, 0);
    }

    int calls() {
        return 1;
    }

    Kernel kernel(Heap heap) {
        throw new UnsupportedOperationException(this + " is no forEach");
    }

    void run(Gpu gpu, Heap heap) {
        for (; heap.calls < calls(); heap.calls++) {
            call(gpu, heap);
        }
    }

    void call(Gpu gpu, Heap heap) {
        try {
            gpu.forEach(heap.size, kernel(heap));
        } catch (ArithmeticException thrown) {
            heap.result++;
        }
    }

    void loop(Heap heap) {
        Kernel kernel = kernel(heap);
        for (int i = 0; i < heap.size; i++) {
            try {
                kernel.run(i);
            } catch (ArithmeticException thrown) {
                heap.result++;
            }
        }
    }

    private Heap newHeap(int size, int seed) {
        return new Heap(size, this == OBJECTS ? size : 0, seed);
    }

    static IntTerm key(Heap heap) {
        int[] input = heap.input;
        return i -> input[i] & 7;
    }

    static LongTerm term(Heap heap) {
        int[] input = heap.input;
        int[] counts = heap.counts;
        return i -> (long) input[i] * ++counts[i];
    }

    static int halvings(int value) {
        return value < 2 ? value : halvings(value / 2) + halvings(value / 16) + 1;
    }

    /** No device can run this. */
    static void leaveDevice() {
        Thread.currentThread().getName();
    }
}
