import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Runs batches of {@link SmallStreams} when {@code turns.py} asks, so that JVMs can take turns. A request is a line
 * with a copy and a kind, and its answer has the nanoseconds and the checksum.
 */
public final class Turns {
    private Turns() {
    }

    /** Ends with its input. */
    public static void main(String[] arguments) {
        Map<String, Map<String, LongSupplier>> copies = new HashMap<>();
        Scanner requests = new Scanner(System.in);
        while (requests.hasNext()) {
            LongSupplier batch = copies.computeIfAbsent(requests.next(), Turns::load).get(requests.next());
            long start = System.nanoTime();
            long checksum = batch.getAsLong();
            long nanos = System.nanoTime() - start;
            System.out.println(nanos + " " + checksum);
        }
    }

    /** The agent hooks only the copy named {@code usual}, since the loader of any other cannot see it. */
    @SuppressWarnings("unchecked")
    private static Map<String, LongSupplier> load(String copy) {
        URL[] path = {Turns.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader loader = copy.equals("usual") ? Turns.class.getClassLoader()
                : new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
        try {
            Object streams = loader.loadClass(SmallStreams.class.getName()).getConstructor().newInstance();
            return ((Supplier<Map<String, LongSupplier>>) streams).get();
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }
}
