package faults;

import faults.Board.Word;
import faults.Work.Outcome;
import gpujit.Gpu;
import java.util.List;

/** Leaves the daemon no room in its cache, or in /dev/shm. */
final class Folders {
    private static final int NO_SPACE = 28;
    private static final int READ_ONLY = 30;
    /** No file can be made; none can have any contents; only the smaller ones fit. */
    private static final long[] SHORTAGES = {1, 2, 1 << 20};

    private Folders() {
    }

    /** No caller notices, and no part of an entry is left. */
    static void spoilCache(Daemon daemon) throws Exception {
        Board board = daemon.board();
        for (int error : new int[] {NO_SPACE, READ_ONLY}) {
            daemon.stop();
            daemon.clearCache();
            board.set(Word.REFUSALS, 0);
            board.set(Word.CACHE_ERROR, error);
            for (int client = 0; client < 2; client++) {
                Checks.require(!isCacheHit(daemon), () -> "a kernel came from a cache that could take none");
            }
            Checks.require(board.get(Word.REFUSALS) == 2, () -> "two entries should have been refused");
            Checks.require(daemon.cacheFiles().isEmpty(), () -> "a draft was left in the cache");
            board.set(Word.CACHE_ERROR, 0);
            Checks.require(!isCacheHit(daemon) && isCacheHit(daemon), () -> "the cache did not come back into use");
        }
        System.out.println("A full or read-only cache: the right results");
    }

    /** The call that fails says why, and the same client goes on once there is room. */
    static void fillSharedMemory(Daemon daemon) throws Exception {
        Tally tally = new Tally();
        daemon.revive();
        for (long shortage : SHORTAGES) {
            for (Work work : Work.values()) {
                try (Gpu gpu = daemon.connect()) {
                    daemon.board().set(Word.SHARED_SHORTAGE, shortage);
                    Outcome outcome = work.check(gpu);
                    daemon.board().set(Word.SHARED_SHORTAGE, 0);
                    if (!outcome.isClean()) {
                        Checks.require(outcome.toString().contains("/dev/shm: No space left"), outcome::toString);
                        daemon.awaitRest(1);
                        work.complete(gpu);
                        tally.add(List.of(outcome.toString()));
                    }
                }
            }
        }
        Checks.require(tally.faults() > 0, () -> "no call lacked shared memory");
        daemon.awaitRest(0);
        tally.print("A full /dev/shm");
    }

    /** A daemon that has stopped has finished its writing. */
    private static boolean isCacheHit(Daemon daemon) throws Exception {
        daemon.revive();
        try (Gpu gpu = daemon.connect()) {
            Work.COPIES.complete(gpu);
            return gpu.lastReport().cacheHit();
        } finally {
            daemon.stop();
        }
    }
}
