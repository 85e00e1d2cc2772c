package example;

import gpujit.Gpu;
import gpujit.Report;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;

/**
 * A Spark job that finds each customer's nearest depot, with one gpujit call for each partition.
 *
 * <p>With {@code --wait}, it keeps its executors until standard input ends, so that {@code gpuctl} can show them.
 */
public final class NearestDepot {
    private static final int CUSTOMERS = 80_000;
    private static final int DEPOTS = 1_000;
    private static final int PARTITIONS = 8;

    record Place(double x, double y) implements Serializable {
        double squaredDistance(Place other) {
            return (x - other.x) * (x - other.x) + (y - other.y) * (y - other.y);
        }
    }

    /** What the driver learns of one call. A {@link Report} is not serializable. */
    record Call(long process, String device, long items, long finishedOnDevice) implements Serializable {}

    /** An executor's tasks share one connection. The first to need it opens it, and the driver never does. */
    private static final class Connection {
        private static Gpu gpu;

        // Not in the class's initialiser, where one failure would fail all of this executor's later tasks.
        static synchronized Gpu get() {
            if (gpu == null) {
                gpu = Gpu.connect();
            }
            return gpu;
        }
    }

    static int nearest(Place customer, Place[] depots) {
        int best = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int depot = 0; depot < depots.length; depot++) {
            double distance = customer.squaredDistance(depots[depot]);
            if (distance < least) {
                least = distance;
                best = depot;
            }
        }
        return best;
    }

    static Iterator<Integer> assign(Iterator<Place> partition, Place[] depots, CollectionAccumulator<Call> calls) {
        List<Place> customers = new ArrayList<>();
        partition.forEachRemaining(customers::add);
        int[] chosen = new int[customers.size()];

        Report report = Connection.get().forEach(chosen.length, i -> chosen[i] = nearest(customers.get(i), depots));

        calls.add(new Call(ProcessHandle.current().pid(), report.device(), report.workItems(),
                report.finishedOnDevice()));
        return Arrays.stream(chosen).iterator();
    }

    public static void main(String[] arguments) throws IOException {
        Random random = new Random(1);
        List<Place> customers = scatter(CUSTOMERS, random);
        Place[] depots = scatter(DEPOTS, random).toArray(Place[]::new);

        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("nearest-depot"))) {
            Broadcast<Place[]> shared = spark.broadcast(depots);
            CollectionAccumulator<Call> calls = spark.sc().collectionAccumulator("gpujit calls");
            List<Integer> chosen = spark.parallelize(customers, PARTITIONS)
                    .mapPartitions(partition -> assign(partition, shared.value(), calls))
                    .collect();

            for (Call call : calls.value()) {
                System.out.println("process " + call.process() + " finished " + call.finishedOnDevice() + " of "
                        + call.items() + " items on " + call.device());
            }
            List<Integer> expected = customers.stream().map(customer -> nearest(customer, depots)).toList();
            if (!expected.equals(chosen)) {
                throw new AssertionError("the job's result differs from the plain JVM's");
            }
            System.out.println("all " + expected.size() + " results equal the plain JVM's");

            if (List.of(arguments).contains("--wait")) {
                System.in.readAllBytes();
            }
        }
    }

    private static List<Place> scatter(int count, Random random) {
        return Stream.generate(() -> new Place(random.nextDouble(), random.nextDouble())).limit(count).toList();
    }
}
