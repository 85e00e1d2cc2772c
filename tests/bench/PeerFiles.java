import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A workload's arrays as files of raw elements, for a peer that is a program of its own.
 *
 * <p>Such a program takes {@code KERNEL RUNS ITEMS SIZE ARRAY...}, with the inputs before the outputs, and changes the
 * outputs in place. For each variant that it tries it prints a line: a word that names it, and each run's nanoseconds.
 */
final class PeerFiles implements AutoCloseable {
    record Runs(String variant, double[] millis) {
    }

    private final Workload workload;
    private final List<Path> files = new ArrayList<>();

    PeerFiles(Workload workload) {
        this.workload = workload;
    }

    /** Runs a workload's peer over its first {@code items}, which fills in the workload's outputs. */
    List<Runs> run(List<String> program, String name, int items, int runs) throws IOException, InterruptedException {
        List<Object> arrays = workload.arrays();
        int firstOutput = workload.inputs().size();
        // The inputs are written once. The outputs are written each time, so that no peer passes on another's work.
        for (int at = Math.min(files.size(), firstOutput); at < arrays.size(); at++) {
            if (at == files.size()) {
                files.add(Files.createTempFile("peer", null));
            }
            Files.write(files.get(at), bytesOf(arrays.get(at)));
        }
        String times = outputOf(Stream.of(program, List.of(name, runs, items, workload.size()), files)
                .flatMap(List::stream).map(String::valueOf).toList());
        for (int at = firstOutput; at < arrays.size(); at++) {
            fill(arrays.get(at), Files.readAllBytes(files.get(at)));
        }
        return times.lines().map(line -> line.split(" ")).map(words -> new Runs(words[0],
                Stream.of(words).skip(1).mapToDouble(nanos -> Long.parseLong(nanos) / 1e6).toArray())).toList();
    }

    @Override
    public void close() throws IOException {
        for (Path file : files) {
            Files.delete(file);
        }
    }

    static String outputOf(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command.get(0) + " exited with " + process.exitValue());
        }
        return output;
    }

    private static byte[] bytesOf(Object array) {
        int width = array instanceof double[] ? Double.BYTES : Integer.BYTES;
        ByteBuffer bytes = ByteBuffer.allocate(Array.getLength(array) * width).order(ByteOrder.LITTLE_ENDIAN);
        if (array instanceof double[] doubles) {
            bytes.asDoubleBuffer().put(doubles);
        } else if (array instanceof float[] floats) {
            bytes.asFloatBuffer().put(floats);
        } else {
            bytes.asIntBuffer().put((int[]) array);
        }
        return bytes.array();
    }

    private static void fill(Object array, byte[] contents) {
        ByteBuffer bytes = ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN);
        if (array instanceof double[] doubles) {
            bytes.asDoubleBuffer().get(doubles);
        } else if (array instanceof float[] floats) {
            bytes.asFloatBuffer().get(floats);
        } else {
            bytes.asIntBuffer().get((int[]) array);
        }
    }
}
