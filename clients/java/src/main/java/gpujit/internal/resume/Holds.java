package gpujit.internal.resume;

import java.util.ArrayList;
import java.util.List;

/**
 * Counts one work item's entries of the monitors that the interpreter holds for it. If exits come out of order, a
 * monitor stays held with a count of zero until those inside it have been let go.
 */
final class Holds {
    private static final class Hold {
        private final Object monitor;
        private int entries;

        Hold(Object monitor) {
            this.monitor = monitor;
        }
    }

    private final List<Hold> holds = new ArrayList<>();

    /** Returns whether the monitor is yet to be taken. */
    boolean enter(Object monitor) {
        Hold hold = find(monitor);
        boolean isNew = hold == null;
        if (isNew) {
            hold = new Hold(monitor);
            holds.add(hold);
        }
        hold.entries++;
        return isNew;
    }

    void exit(Object monitor) {
        find(monitor).entries--;
    }

    boolean isEntered(Object monitor) {
        return find(monitor).entries > 0;
    }

    /** Notes that the monitor has been let go. */
    void forget(Object monitor) {
        holds.remove(find(monitor));
    }

    List<Object> monitors() {
        return holds.isEmpty() ? List.of() : holds.stream().map(hold -> hold.monitor).toList();
    }

    private Hold find(Object monitor) {
        for (int i = holds.size() - 1; i >= 0; i--) {
            if (holds.get(i).monitor == monitor) {
                return holds.get(i);
            }
        }
        return null;
    }
}
