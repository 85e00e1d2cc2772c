package faults;

import faults.Board.Word;
import faults.Gauges.Kind;
import gpujit.Gpu;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;

/**
 * Thirty-two clients at once, in rounds. Some stay throughout, so that whatever a call leaks piles up in their workers.
 * The others come and go, and one is a process that is killed. Each round ends at rest, where the gauges are read.
 */
final class Soak {
    private static final int CLIENTS = 32;
    private static final int STAYERS = 8;
    private static final int LEAST_ROUNDS = 4;
    private static final int[] SIZES = {40, 300, 9000};
    /** The supervisor remembers the kernels of the last 64 clients. */
    private static final int WARMING_ROUNDS = 3;
    /** More than the idle segments that this work leaves a client, whose expiry would hide a smaller leak. */
    private static final int LEAKED_ARRAYS = 6;

    private final Daemon daemon;
    private final Random random;
    private final int stayersWork;
    private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    private final List<Gpu> stayers = new ArrayList<>();
    private final List<ProcessHandle> workers = new ArrayList<>();
    private final LongAdder calls = new LongAdder();
    private final Queue<Object> hoard = new ConcurrentLinkedQueue<>();
    private int connections = STAYERS;
    private int killed;

    /** In each round, a client that stays does {@code stayersWork} pieces of work, and the others far fewer. */
    Soak(Daemon daemon, Random random, int stayersWork) {
        this.daemon = daemon;
        this.random = random;
        this.stayersWork = stayersWork;
    }

    /** Goes on while {@code wantsMore} of the calls so far, and then shows that it would have seen a leak. */
    void run(LongPredicate wantsMore, int roundsPerKill) throws Exception {
        warmUp();
        calls.reset();
        connections = STAYERS;
        Gauges gauges = new Gauges();
        read(gauges);
        int rounds = 0;
        for (; rounds < LEAST_ROUNDS || wantsMore.test(calls.sum()); rounds++) {
            round(stayersWork, rounds % roundsPerKill == 0);
            read(gauges);
            System.out.printf("Round %d: %,d calls so far%n", rounds + 1, calls.sum());
        }
        System.out.printf("Soak: %,d calls in %,d rounds, by %,d clients, of which %,d were killed%n", calls.sum(),
                rounds, connections + killed, killed);
        gauges.print();
        Checks.require(gauges.rising().isEmpty(), () -> "not flat: " + gauges.rising());
        Checks.require(!daemon.log().contains("worker"), () -> "a worker failed");
        catchPlantedLeaks();
        stayers.forEach(Gpu::close);
        threads.shutdown();
        daemon.awaitRest(0);
    }

    private void warmUp() throws Exception {
        daemon.stop();
        daemon.revive();
        for (int index = 0; index < STAYERS; index++) {
            stayers.add(daemon.connect());
        }
        Checks.await(() -> daemon.workers().size() == STAYERS + 1);
        workers.addAll(daemon.workers());
        for (Gpu gpu : stayers) {
            for (Work work : Work.values()) {
                for (int size : SIZES) {
                    work.complete(gpu, size, 0);
                }
            }
        }
        for (int round = 0; round < WARMING_ROUNDS; round++) {
            round(stayersWork, false);
        }
        workers.removeIf(worker -> !worker.isAlive()); // the spare
    }

    private void catchPlantedLeaks() throws Exception {
        Gauges gauges = new Gauges();
        read(gauges);
        for (int round = 1; round <= 2; round++) {
            daemon.board().set(Word.LEAKS, round);
            round(Math.min(stayersWork, 200), false);
            for (int array = 0; array < LEAKED_ARRAYS; array++) {
                stayers.forEach(gpu -> hoard.add(gpu.keep(new long[40_000])));
            }
            read(gauges);
        }
        daemon.board().set(Word.LEAKS, 0);
        Set<String> missed = new TreeSet<>(List.of("supervisor MALLOC_BYTES", "supervisor DESCRIPTORS",
                "worker MALLOC_BYTES", "worker DESCRIPTORS", "worker SHARED_FILES", "JVM JAVA_BYTES", "JVM DESCRIPTORS",
                "JVM SHARED_FILES"));
        missed.removeAll(gauges.rising());
        Checks.require(missed.isEmpty(), () -> "planted leaks went unseen: " + missed);
        System.out.println("Planted leaks were seen in " + gauges.rising());
    }

    private void round(int pieces, boolean kills) throws Exception {
        List<Callable<Void>> clients = new ArrayList<>();
        for (int index = 0; index < CLIENTS; index++) {
            int place = index;
            Random own = new Random(random.nextLong());
            boolean isKilled = kills && index == STAYERS;
            killed += isKilled ? 1 : 0;
            connections += index >= STAYERS && !isKilled ? 1 : 0;
            clients.add(() -> {
                if (isKilled) {
                    new Guest(daemon, own.nextLong()).kill(own);
                } else if (place < STAYERS) {
                    work(stayers.get(place), own, pieces);
                } else {
                    try (Gpu gpu = daemon.connect()) {
                        work(gpu, own, 1 + own.nextInt(1 + pieces / 20));
                    }
                }
                return null;
            });
        }
        for (Future<Void> client : threads.invokeAll(clients)) {
            client.get();
        }
        daemon.awaitRest(STAYERS);
    }

    private void work(Gpu gpu, Random own, int pieces) {
        for (int piece = 0; piece < pieces; piece++) {
            // Most are cheap, so that there can be many.
            Work work = own.nextInt(3) > 0 ? Work.COPIES : Work.values()[own.nextInt(Work.values().length)];
            int size = SIZES[own.nextInt(300) == 0 ? 2 : own.nextInt(10) == 0 ? 1 : 0];
            work.complete(gpu, size, own.nextInt());
            calls.add(work.calls());
        }
    }

    private void read(Gauges gauges) throws Exception {
        gauges.add("supervisor", daemon.supervisor(), Kind.MALLOC_BYTES, daemon.board().heapBytes(daemon.supervisor()));
        gauges.read("supervisor", daemon.supervisor());
        for (ProcessHandle worker : workers) {
            gauges.add("worker", worker, Kind.MALLOC_BYTES, daemon.board().heapBytes(worker));
            gauges.read("worker", worker);
        }
        gauges.add("JVM", ProcessHandle.current(), Kind.JAVA_BYTES, liveBytes());
        gauges.read("JVM", ProcessHandle.current());
    }

    /** Another thread unmaps and frees what the collector finds dead. A second marker is behind all of that. */
    private static long liveBytes() throws Exception {
        for (int pass = 0; pass < 2; pass++) {
            ReferenceQueue<Object> queue = new ReferenceQueue<>();
            Reference<Object> marker = new PhantomReference<>(new Object(), queue);
            System.gc();
            Checks.await(() -> queue.poll() == marker);
        }
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct")).mapToLong(BufferPoolMXBean::getMemoryUsed).sum();
        return direct + ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed()).sum();
    }
}
