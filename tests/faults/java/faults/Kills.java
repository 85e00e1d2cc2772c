package faults;

import gpujit.Gpu;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** SIGKILL, at moments that a seed picks. What is required holds whenever it lands. */
final class Kills {
    private static final long LONGEST_PAUSE_NANOSECONDS = 60_000_000;

    private Kills() {
    }

    static void ofWorkers(Daemon daemon, Random random, int count) throws Exception {
        Tally tally = new Tally();
        for (int kill = 0; kill < count; kill++) {
            tally.add(survive(daemon, random, false));
        }
        tally.print("Workers killed");
    }

    /** A client may be handed to one that is dying, and then connects again without a word. */
    static void ofSpares(Daemon daemon, int count) throws Exception {
        daemon.revive();
        for (int kill = 0; kill < count; kill++) {
            awaitSpare(daemon).destroyForcibly();
            daemon.connect().close();
            Checks.noteProgress();
        }
        System.out.printf("Spare workers killed: %,d%n", count);
    }

    static void ofSupervisors(Daemon daemon, Random random, int count) throws Exception {
        Tally tally = new Tally();
        for (int kill = 0; kill < count; kill++) {
            tally.add(survive(daemon, random, true));
        }
        tally.print("Supervisors killed");
    }

    /** Its worker and its files go, and a client beside it notices nothing. */
    static void ofClients(Daemon daemon, Random random, int count) throws Exception {
        daemon.revive();
        try (Gpu bystander = daemon.connect()) {
            for (int kill = 0; kill < count; kill++) {
                new Guest(daemon, random.nextLong()).kill(random);
                daemon.awaitRest(1);
                Work.KEPT.complete(bystander);
            }
        }
        System.out.printf("Clients killed: %,d%n", count);
    }

    /** Short pauses are the likelier, since much happens early. */
    static void pause(Random random) {
        LockSupport.parkNanos(random.nextLong(LONGEST_PAUSE_NANOSECONDS >> random.nextInt(5)));
    }

    /** Returns the worker that will serve the next client. One that has been killed is replaced when a client comes. */
    private static ProcessHandle awaitSpare(Daemon daemon) throws Exception {
        daemon.connect().close();
        daemon.awaitRest(0);
        return daemon.workers().get(0);
    }

    /** Repeats some work until the kill has come. Returns the setbacks. */
    private static List<String> survive(Daemon daemon, Random random, boolean killsSupervisor) throws Exception {
        Work work = Work.values()[random.nextInt(Work.values().length)];
        Random killers = new Random(random.nextLong());
        daemon.revive();
        ProcessHandle target = killsSupervisor ? daemon.supervisor() : awaitSpare(daemon);
        CompletableFuture<Void> killed = CompletableFuture.runAsync(() -> {
            pause(killers);
            target.destroyForcibly();
        });
        try (Victim victim = new Victim(daemon)) {
            while (victim.attempt(work) && !killed.isDone()) {
                continue;
            }
            killed.get();
            Checks.await(() -> !target.isAlive());
            victim.recover(work, () -> 1);
            victim.disconnect();
            daemon.awaitRest(0);
            return victim.setbacks();
        }
    }
}
