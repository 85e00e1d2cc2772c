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

/** Runs cuda/peer.c on one GPU. It and peers.ptx are in the folder that {@code -Dbench.cuda} names. */
final class CudaProgram {
    private static final Path FOLDER = Path.of(System.getProperty("bench.cuda", "build/tests/bench/cuda"));
    static final Path PTX = FOLDER.resolve("peers.ptx");

    /** The time of each run at one block size. */
    record Runs(int blockSize, double[] millis) {
    }

    private final String ordinal;

    /** Takes a name such as {@code cuda:0}. */
    CudaProgram(String device) {
        this.ordinal = device.substring(device.indexOf(':') + 1);
    }

    String gpuName() throws IOException, InterruptedException {
        return execute(List.of()).strip();
    }

    /** Runs a workload's peer over its first {@code items}, which fills in the workload's outputs. */
    List<Runs> run(String name, Workload workload, int items, int runs) throws IOException, InterruptedException {
        List<Path> files = new ArrayList<>();
        try {
            for (Object array : workload.arrays()) {
                files.add(Files.createTempFile("peer", null));
                Files.write(files.get(files.size() - 1), bytesOf(array));
            }
            String times = execute(Stream.concat(Stream.of(PTX, name, runs, items, workload.size()), files.stream())
                    .map(String::valueOf).toList());
            for (int at = workload.inputs().size(); at < files.size(); at++) {
                fill(workload.arrays().get(at), Files.readAllBytes(files.get(at)));
            }
            return times.lines().map(line -> line.split(" ")).map(words -> new Runs(Integer.parseInt(words[0]),
                    Stream.of(words).skip(1).mapToDouble(nanos -> Long.parseLong(nanos) / 1e6).toArray())).toList();
        } finally {
            for (Path file : files) {
                Files.delete(file);
            }
        }
    }

    private String execute(List<String> arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(FOLDER.resolve("cuda_peer").toString(), ordinal);
        builder.command().addAll(arguments);
        Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("cuda_peer exited with " + process.exitValue());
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
