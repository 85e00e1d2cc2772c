import gpujit.Gpu;
import gpujit.Kernel;
import gpujit.Kernel2D;
import gpujit.LongTerm;
import java.util.stream.IntStream;

/** One loop, as a user would hand it to a parallel stream and to gpujit. Both return its sum, or else zero. */
interface Loop {
    long onStream();

    long on(Gpu gpu);

    record Each(int items, Kernel kernel) implements Loop {
        @Override
        public long onStream() {
            IntStream.range(0, items).parallel().forEach(kernel::run);
            return 0;
        }

        @Override
        public long on(Gpu gpu) {
            gpu.forEach(items, kernel);
            return 0;
        }
    }

    record Grid(int width, int height, Kernel2D kernel) implements Loop {
        @Override
        public long onStream() {
            IntStream.range(0, height).parallel().forEach(y -> {
                for (int x = 0; x < width; x++) {
                    kernel.run(x, y);
                }
            });
            return 0;
        }

        @Override
        public long on(Gpu gpu) {
            gpu.forEach(width, height, kernel);
            return 0;
        }
    }

    record Sum(int items, LongTerm term) implements Loop {
        @Override
        public long onStream() {
            return IntStream.range(0, items).parallel().mapToLong(term::at).sum();
        }

        @Override
        public long on(Gpu gpu) {
            return gpu.sumLong(items, term);
        }
    }
}
