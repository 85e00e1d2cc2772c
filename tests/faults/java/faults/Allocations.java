package faults;

import faults.Board.Word;
import java.util.Locale;
import java.util.Random;

/**
 * Refuses the Nth allocation of a worker or of the supervisor, in each stage of a client's life: connecting, and then
 * each kind of work from its compilation on.
 */
final class Allocations {
    static final int ALL = Integer.MAX_VALUE;

    private final Daemon daemon;
    private final Board board;
    private final Role role;
    private final Tally tally = new Tally();

    enum Role {
        WORKER(Word.DOOMED_IN_WORKER, Word.FURTHEST_IN_WORKER),
        SUPERVISOR(Word.DOOMED_IN_SUPERVISOR, Word.FURTHEST_IN_SUPERVISOR);

        private final Word doomed;
        private final Word furthest;

        Role(Word doomed, Word furthest) {
            this.doomed = doomed;
            this.furthest = furthest;
        }
    }

    /** With no work, it is the start of the process and the connection. */
    private record Stage(Work work, boolean isCached) {
    }

    Allocations(Daemon daemon, Role role) {
        this.daemon = daemon;
        this.board = daemon.board();
        this.role = role;
    }

    /** Tries about {@code most} of each stage's allocations, evenly spread, or all if they are fewer. */
    void sweep(Random random, int most) throws Exception {
        long connected = sweep(new Stage(null, false), 0, random, most);
        for (Work work : Work.values()) {
            sweep(new Stage(work, false), connected, random, most);
        }
        sweep(new Stage(Work.OBJECTS, true), connected, random, most);
        Checks.require(tally.faults() > 0, () -> "no allocation was refused");
        tally.print("Allocations refused in the " + role.name().toLowerCase(Locale.ROOT));
    }

    /** Returns how many allocations there are up to the stage's end. */
    private long sweep(Stage stage, long before, Random random, int most) throws Exception {
        daemon.stop();
        if (stage.isCached) {
            trial(new Stage(stage.work, false), 0, false);
        }
        long last = trial(stage, 0, false);
        long step = Math.max(1, (last - before + most - 1) / most);
        for (long doomed = before + 1 + random.nextLong(step); doomed <= last; doomed += step) {
            boolean persists = random.nextBoolean();
            try {
                trial(stage, doomed, persists);
            } catch (AssertionError failure) {
                throw new AssertionError(stage + ", the " + role + "'s allocation " + doomed
                        + (persists ? " and all after it" : ""), failure);
            }
        }
        if (most == ALL) {
            System.out.printf("%s: allocations %d to %d%n", stage, before + 1, last);
        }
        return last;
    }

    /** Returns how many allocations the first attempt came to. */
    private long trial(Stage stage, long doomed, boolean persists) throws Exception {
        if (role == Role.SUPERVISOR) {
            daemon.stop();
        } else {
            daemon.revive();
        }
        if (!stage.isCached) {
            daemon.clearCache();
        }
        board.set(Word.REFUSALS, 0);
        board.set(Word.PERSISTS, persists ? 1 : 0);
        board.set(role.furthest, 0);
        board.set(role.doomed, doomed);
        try (Victim victim = new Victim(daemon)) {
            victim.attempt(stage.work);
            long furthest = board.get(role.furthest);
            if (stage.work == null && role == Role.WORKER) {
                victim.disconnect(); // It is the next client that gets the worker which has just been started.
                victim.attempt(null);
            }
            board.set(role.doomed, 0);
            board.set(Word.PERSISTS, 0);
            if (board.get(Word.REFUSALS) > 0 || !victim.setbacks().isEmpty()) {
                victim.recover(stage.work == null ? Work.COPIES : stage.work, () -> board.get(Word.REFUSALS));
                Checks.require(role != Role.WORKER || !victim.setbacks().toString().contains("SIG"),
                        () -> "a worker crashed, and did not name the cause: " + victim.setbacks());
                tally.add(victim.setbacks());
            }
            victim.disconnect();
            daemon.revive();
            daemon.awaitRest(0);
            return furthest;
        }
    }
}
