import gpujit.Gpu;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Times a call of a tiny kernel beside a bare round trip to another process over a Unix socket. */
public final class WarmCall {
    private static final int ITEMS = 16;
    private static final double MOST_ROUND_TRIPS = 2.5;
    private static final int CALLS_PER_ROUND = 2000;
    /** Enough calls for the JVM's best compiler to have finished with the sidecar. */
    private static final int WARM_UP_ROUNDS = Timing.QUICK ? 5 : 20;
    private static final int ROUNDS = WARM_UP_ROUNDS + (Timing.QUICK ? 5 : 21);

    private WarmCall() {
    }

    /** The far end of the bare round trip. */
    public static final class Echo {
        private Echo() {
        }

        public static void main(String[] arguments) throws IOException {
            ByteBuffer message = ByteBuffer.allocateDirect(1);
            try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]))) {
                while (channel.read(message.clear()) > 0) {
                    channel.write(message.flip());
                }
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        Path socket = Files.createTempDirectory("echo").resolve("socket");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket));
            Bench.jvm(Echo.class, socket.toString()).start();
            try (SocketChannel echo = server.accept(); Gpu gpu = Gpu.connect()) {
                compare(echo, gpu);
            }
        } finally {
            Files.deleteIfExists(socket);
            Files.delete(socket.getParent());
        }
    }

    private static void compare(SocketChannel echo, Gpu gpu) {
        ByteBuffer message = ByteBuffer.allocateDirect(1);
        int[] steps = IntStream.rangeClosed(1, ITEMS).toArray();
        int[] sums = new int[ITEMS];
        int[] keptSteps = steps.clone();
        int[] keptSums = new int[ITEMS];
        Gpu.Resident kept = gpu.keep(keptSteps, keptSums);
        List<Timing> timings = takeTurns(List.of(
                () -> roundTrip(echo, message),
                () -> gpu.forEach(ITEMS, i -> sums[i] += steps[i]),
                () -> gpu.forEach(ITEMS, i -> keptSums[i] += keptSteps[i])));
        kept.close();

        int[] expected = IntStream.of(steps).map(step -> step * ROUNDS * CALLS_PER_ROUND).toArray();
        if (!Arrays.equals(sums, expected) || !Arrays.equals(keptSums, expected)) {
            throw new AssertionError("The sums differ from what the JVM would give");
        }
        Trial.requireOnDevice(gpu.lastReport());

        Timing bare = timings.get(0);
        Table table = new Table("Call", List.of("Time", "Round trips", "At most " + MOST_ROUND_TRIPS));
        table.add("A bare round trip", List.of(bare.inMicroseconds(), "", ""));
        table.add("With copies", cells(timings.get(1), bare));
        table.add("Arrays kept", cells(timings.get(2), bare));
        table.print("A warm call of " + ITEMS + " work items on `" + gpu.lastReport().device() + "`:");
    }

    private static List<String> cells(Timing call, Timing bare) {
        double roundTrips = call.median() / bare.median();
        return List.of(call.inMicroseconds(), Table.ratio(roundTrips), Table.verdict(roundTrips <= MOST_ROUND_TRIPS));
    }

    /** The cost of waking a process drifts, so each call has its turn in each round. */
    private static List<Timing> takeTurns(List<Runnable> calls) {
        double[][] millis = new double[calls.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int turn = 0; turn < calls.size(); turn++) {
                Runnable call = calls.get(turn);
                double[] each = new double[CALLS_PER_ROUND];
                Arrays.setAll(each, unused -> Timing.millis(call));
                millis[turn][round] = Timing.of(each, 0).median();
            }
        }
        return Arrays.stream(millis).map(rounds -> Timing.of(rounds, WARM_UP_ROUNDS)).toList();
    }

    private static void roundTrip(SocketChannel echo, ByteBuffer message) {
        try {
            echo.write(message.clear());
            if (echo.read(message.clear()) < 1) {
                throw new IOException("the echoing process has ended");
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
