package gpujit.internal.finish;

import gpujit.Deopt;
import gpujit.GpuException;
import gpujit.internal.heap.Ranges;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Worker;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** All the deopt records of one run, checked, and left packed as they came: there may be many millions. */
public final class DeoptRecords implements Ranges {
    private static final int REPORTED = 1000;
    private static final int COUNT_OFFSET = 8;
    private static final int SITE_OFFSET = 12;
    private static final int VALUES_OFFSET = 16;

    private final RunContext run;
    private final long workItems;
    private final long count;
    private final Map<Integer, Site> sites = new HashMap<>();
    private final List<Batch> batches = new ArrayList<>();
    private final Map<Integer, Tally> tallies = new LinkedHashMap<>();
    private long itemsRead;
    private long nextItem;

    /** The work items that left at one site. */
    private static final class Tally {
        private final Deopt lowest;
        private long items;

        Tally(Deopt lowest) {
            this.lowest = lowest;
        }
    }

    /** Reads all the records of a run whose {@code result} has come. */
    public DeoptRecords(Worker worker, Reply result, RunContext run) {
        this.run = run;
        this.workItems = run.job().workItems();
        this.count = result.get("deopt_count").asLong();
        if (count == 0) {
            return;
        }
        result.get("sites").asNumbered().forEach((number, site) -> sites.put(number, Site.parse(site)));
        if (sites.values().stream().anyMatch(Site::hasStack)) {
            run.parseCallSites();
        }
        Reply page = result;
        addPage(page.get("records").asBuffer());
        while (page.get("more").asFlag()) {
            page = worker.call("records.read", Map.of("run", result.get("run").asLong()));
            addPage(page.get("records").asBuffer());
        }
        expect(itemsRead == count, "do not add up to deopt_count");
    }

    /** Returns how many work items deoptimized. */
    public long count() {
        return count;
    }

    /** Returns how many did so for one reason. */
    public long count(String reason) {
        return tallies.values().stream().filter(tally -> tally.lowest.reason().equals(reason))
                .mapToLong(tally -> tally.items).sum();
    }

    /** Returns whether any work item had a side effect before it deoptimized. */
    public boolean anyStoppedMidway() {
        return count > 0 && !sites.values().stream().allMatch(Site::afresh);
    }

    /** Visits the lowest work item of each site, with the number of all that left there. */
    public void forEachSite(ObjLongConsumer<Deopt> visitor) {
        tallies.values().forEach(tally -> visitor.accept(tally.lowest, tally.items));
    }

    /** Visits the work items that did not deoptimize. */
    @Override
    public void forEach(Ranges.Visitor visitor) {
        long[] start = {0};
        for (Batch batch : batches) {
            batch.forEach((first, items, record) -> {
                if (start[0] < first) {
                    visitor.visit(start[0], first);
                }
                start[0] = first + items;
            });
        }
        if (start[0] < workItems) {
            visitor.visit(start[0], workItems);
        }
    }

    /** Returns the lowest records, as a report shows them. */
    public List<Deopt> lowest() {
        List<Deopt> lowest = new ArrayList<>();
        for (int index = 0; index < batches.size() && lowest.size() < REPORTED; index++) {
            batches.get(index).forEach((first, items, record) -> {
                for (long item = first; item < first + items && lowest.size() < REPORTED; item++) {
                    lowest.add(new ReportedDeopt(item, record, run));
                }
            });
        }
        return Collections.unmodifiableList(lowest);
    }

    RunContext context() {
        return run;
    }

    boolean mayHoldMonitors() {
        return sites.values().stream().anyMatch(Site::holdsMonitor) || run.mayCallInMonitor();
    }

    List<Batch> batches() {
        return batches;
    }

    /** Checks each record, and cuts the page into batches of even size. A record may span several. */
    private void addPage(ByteBuffer bytes) {
        ByteBuffer page = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        long batchItems = Finisher.batchItems(count);
        long untilNextBatch = 0;
        for (int at = 0; at < page.limit(); at = endOf(page, at)) {
            long items = check(page, at);
            for (; untilNextBatch < items; untilNextBatch += batchItems) {
                batches.add(batch(page, at, untilNextBatch, batchItems));
            }
            untilNextBatch -= items;
        }
    }

    private long check(ByteBuffer page, int at) {
        expect(page.limit() - at >= VALUES_OFFSET && siteAt(page, at) != null
                && (page.limit() - at - VALUES_OFFSET) / Long.BYTES >= siteAt(page, at).valueCount(), "are malformed");
        expect(!siteAt(page, at).hasStack() || hasWholeStack(page, at), "have a malformed stack");
        long first = page.getLong(at);
        long items = itemsAt(page, at);
        expect(first >= nextItem && items <= workItems - first, "are out of order or out of range");
        nextItem = first + items;
        itemsRead += items;
        tallies.computeIfAbsent(page.getInt(at + SITE_OFFSET),
                site -> new Tally(new ReportedDeopt(first, recordAt(page, at), run))).items += items;
        return items;
    }

    private boolean hasWholeStack(ByteBuffer page, int at) {
        int stack = endOfValues(page, at);
        long objects = page.getLong(stack - 2 * Long.BYTES);
        long frames = page.getLong(stack - Long.BYTES);
        return siteAt(page, at).valueCount() >= 2 && objects >= 0 && frames >= 0
                && objects <= page.limit() - stack - frames;
    }

    /** Returns up to {@code size} items of a page, after the first {@code skipped} of the record at {@code start}. */
    private Batch batch(ByteBuffer page, int start, long skipped, long size) {
        return visitor -> {
            long skip = skipped;
            long left = size;
            for (int at = start; left > 0 && at < page.limit(); skip = 0) {
                long items = Math.min(itemsAt(page, at) - skip, left);
                visitor.visit(page.getLong(at) + skip, items, recordAt(page, at));
                left -= items;
                at = endOf(page, at);
            }
        };
    }

    private DeoptRecord recordAt(ByteBuffer page, int at) {
        Site site = siteAt(page, at);
        long[] values = new long[site.valueCount()];
        for (int index = 0; index < values.length; index++) {
            values[index] = page.getLong(at + VALUES_OFFSET + index * Long.BYTES);
        }
        if (!site.hasStack()) {
            return new DeoptRecord(site, values, null);
        }
        int start = endOfValues(page, at);
        ByteBuffer stack = page.slice(start, endOf(page, at) - start).order(ByteOrder.LITTLE_ENDIAN);
        return new DeoptRecord(site, values, new DeoptRecord.Stack(stack, (int) values[values.length - 2]));
    }

    private int endOfValues(ByteBuffer page, int at) {
        return at + VALUES_OFFSET + siteAt(page, at).valueCount() * Long.BYTES;
    }

    /** The last two values of a record that has a stack are the sizes of its two parts. */
    private int endOf(ByteBuffer page, int at) {
        int end = endOfValues(page, at);
        return !siteAt(page, at).hasStack() ? end
                : end + (int) (page.getLong(end - 2 * Long.BYTES) + page.getLong(end - Long.BYTES));
    }

    private Site siteAt(ByteBuffer page, int at) {
        return sites.get(page.getInt(at + SITE_OFFSET));
    }

    private static long itemsAt(ByteBuffer page, int at) {
        return Integer.toUnsignedLong(page.getInt(at + COUNT_OFFSET));
    }

    private static void expect(boolean holds, String complaint) {
        if (!holds) {
            throw new GpuException("gpujitd broke the protocol: its deopt records " + complaint);
        }
    }
}
