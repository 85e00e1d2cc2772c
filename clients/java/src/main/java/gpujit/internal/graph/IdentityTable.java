package gpujit.internal.graph;

/**
 * Numbers objects by identity, in the order in which they first come.
 *
 * <p>{@code IdentityHashMap} stores references all over one large array, and the collector's write barrier makes that
 * several times dearer than the cache miss. Here the references go in order into a list, and the table holds only
 * hashes and numbers. So neither a failed probe nor growing the table touches an object.
 */
final class IdentityTable {
    static final int MOST_OBJECTS = 1 << 29;

    /** 2<sup>32</sup> over the golden ratio, which spreads a hash into the top bits that pick its slot. */
    private static final int SPREAD = 0x9e3779b9;

    private final ObjectPages objects = new ObjectPages();
    private int count;
    private int hashed;
    /** Each is a hash above one more than a number, or 0. At most half are in use. */
    private long[] slots;
    private int shift;
    /** Keeps the loads of {@link #prefetch} from being optimised away. */
    private long sink;

    IdentityTable(int expected) {
        slots = new long[4 * Integer.highestOneBit(Math.min(Math.max(expected, 8), MOST_OBJECTS - 1))];
        shift = Integer.numberOfLeadingZeros(slots.length) + 1;
    }

    static int hash(Object object) {
        return System.identityHashCode(object) * SPREAD;
    }

    int count() {
        return count;
    }

    Object get(int number) {
        return objects.get(number);
    }

    /** Loads the slots for several hashes, with no branch between them, so that their cache misses overlap. */
    void prefetch(int[] hashes, int hashCount) {
        long sum = 0;
        for (int index = 0; index < hashCount; index++) {
            sum += slots[hashes[index] >>> shift];
        }
        sink += sum;
    }

    /** Returns an object's number, which for a new one is what {@link #count} was. */
    int number(Object object, int hash) {
        int at = hash >>> shift;
        for (long slot = slots[at]; slot != 0; slot = slots[at]) {
            if ((int) (slot >>> Integer.SIZE) == hash && objects.get((int) slot - 1) == object) {
                return (int) slot - 1;
            }
            at = at + 1 & slots.length - 1;
        }
        slots[at] = (long) hash << Integer.SIZE | count + 1;
        if (++hashed == slots.length / 2 && hashed < MOST_OBJECTS) {
            grow();
        }
        return append(object);
    }

    /** Numbers an object that will never be looked up, and so spares it a hash, of which the first is costly. */
    int append(Object object) {
        objects.set(count, object);
        return count++;
    }

    /** Frees the table. Only {@link #get} works afterwards. */
    void freeze() {
        slots = null;
    }

    /** Slots are in the order of their hashes, so both tables are gone through from start to end. */
    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        shift--;
        for (long slot : old) {
            if (slot != 0) {
                int at = (int) (slot >>> Integer.SIZE) >>> shift;
                while (slots[at] != 0) {
                    at = at + 1 & slots.length - 1;
                }
                slots[at] = slot;
            }
        }
    }
}
