package gpujit.internal;

import gpujit.Report;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Each thread's latest report from one client.
 *
 * <p>A report's deopts refer to all that the kernel captured, which may be large, and may include the client. So a
 * thread owns its report only until the client closes, and then the client does. A plain {@link ThreadLocal} would
 * leave it on a pool's thread for good.
 */
final class LastReports {
    private final ThreadLocal<Slot> ownSlot = ThreadLocal.withInitial(Slot::new);
    private final Set<Slot> slots = Collections.newSetFromMap(new WeakHashMap<>());
    private final List<Report> takenOver = new ArrayList<>();
    private boolean closed;

    private static final class Slot {
        private WeakReference<Report> latest = new WeakReference<>(null);
        private Report owned;
    }

    synchronized Report get() {
        return ownSlot.get().latest.get();
    }

    synchronized void set(Report report) {
        Slot slot = ownSlot.get();
        slot.latest = new WeakReference<>(report);
        if (closed) {
            takenOver.add(report);
        } else {
            slot.owned = report;
            slots.add(slot);
        }
    }

    synchronized void close() {
        closed = true;
        for (Slot slot : slots) {
            takenOver.add(slot.owned);
            slot.owned = null;
        }
        slots.clear();
    }
}
