package gpujit.internal.finish;

import gpujit.Deopt;
import gpujit.GpuException;
import gpujit.internal.heap.Ranges;
import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.Job;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Worker;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** All the deopt records of one run, checked, and left packed as they came: there may be many millions. */
public final class DeoptRecords {
    private static final int REPORTED = 1000;
    private static final int COUNT_OFFSET = 8;
    private static final int SITE_OFFSET = 12;
    private static final int VALUES_OFFSET = 16;

    private final Job job;
    private final BoundKernel kernel;
    private final long count;
    private final Map<Integer, Site> sites = new HashMap<>();
    private final List<Batch> batches = new ArrayList<>();
    private long itemsRead;
    private long nextItem;

    /** Reads all the records of a run whose {@code result} has come, and that was given these objects. */
    public DeoptRecords(Worker worker, Reply result, Job job, BoundKernel kernel, Map<Long, Object> objects) {
        this.job = job;
        this.kernel = kernel;
        this.count = result.get("deopt_count").asLong();
        if (count == 0) {
            return;
        }
        result.get("sites").asNumbered()
                .forEach((number, site) -> sites.put(number, Site.parse(site, kernel, objects)));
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

    /** Visits the work items that did not deoptimize. */
    public void forEachFinished(Ranges.Visitor visitor) {
        long[] start = {0};
        for (Batch batch : batches) {
            batch.forEach((first, items, site, values) -> {
                if (start[0] < first) {
                    visitor.visit(start[0], first);
                }
                start[0] = first + items;
            });
        }
        if (start[0] < job.workItems()) {
            visitor.visit(start[0], job.workItems());
        }
    }

    /** Returns the lowest records, as a report shows them. */
    public List<Deopt> lowest() {
        List<Deopt> lowest = new ArrayList<>();
        ClassLoader loader = kernel.method().owner().getClassLoader();
        for (int index = 0; index < batches.size() && lowest.size() < REPORTED; index++) {
            batches.get(index).forEach((first, items, site, values) -> {
                for (long item = first; item < first + items && lowest.size() < REPORTED; item++) {
                    lowest.add(new ReportedDeopt(item, job.x(item), job.y(item), site, values, loader));
                }
            });
        }
        return Collections.unmodifiableList(lowest);
    }

    /** Visits the lowest work item of each site, with the number of all that left there. */
    public void forEachSite(ObjLongConsumer<Deopt> visitor) {
        Map<Site, long[]> counts = new IdentityHashMap<>();
        List<Map.Entry<Deopt, long[]>> examples = new ArrayList<>();
        ClassLoader loader = kernel.method().owner().getClassLoader();
        for (Batch batch : batches) {
            batch.forEach((first, items, site, values) -> {
                if (!counts.containsKey(site)) {
                    counts.put(site, new long[1]);
                    examples.add(Map.entry(new ReportedDeopt(first, job.x(first), job.y(first), site, values, loader),
                            counts.get(site)));
                }
                counts.get(site)[0] += items;
            });
        }
        examples.forEach(example -> visitor.accept(example.getKey(), example.getValue()[0]));
    }

    List<Batch> batches() {
        return batches;
    }

    /** Checks each record, and cuts the page into batches of even size. A record may span several. */
    private void addPage(ByteBuffer bytes) {
        ByteBuffer page = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        long batchItems = Finisher.batchItems(count);
        long untilNextBatch = 0;
        for (int at = 0; at < page.limit(); at += VALUES_OFFSET + siteAt(page, at).valueCount() * Long.BYTES) {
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
        long first = page.getLong(at);
        long items = itemsAt(page, at);
        expect(first >= nextItem && items <= job.workItems() - first, "are out of order or out of range");
        nextItem = first + items;
        itemsRead += items;
        return items;
    }

    /** Returns up to {@code size} items of a page, after the first {@code skipped} of the record at {@code start}. */
    private Batch batch(ByteBuffer page, int start, long skipped, long size) {
        return visitor -> {
            long skip = skipped;
            long left = size;
            for (int at = start; left > 0 && at < page.limit(); skip = 0) {
                Site site = siteAt(page, at);
                long[] values = new long[site.valueCount()];
                for (int index = 0; index < values.length; index++) {
                    values[index] = page.getLong(at + VALUES_OFFSET + index * Long.BYTES);
                }
                long items = Math.min(itemsAt(page, at) - skip, left);
                visitor.visit(page.getLong(at) + skip, items, site, values);
                left -= items;
                at += VALUES_OFFSET + values.length * Long.BYTES;
            }
        };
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
