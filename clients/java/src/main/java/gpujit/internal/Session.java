package gpujit.internal;

import gpujit.internal.heap.SegmentPool;
import gpujit.internal.kernel.KernelCache;
import gpujit.internal.rpc.Worker;

/** A worker and all that ends with it. */
record Session(Worker worker, SegmentPool segments, KernelCache kernels) {
    Session(Worker worker) {
        this(worker, new SegmentPool(worker), new KernelCache(worker));
    }

    void close() {
        worker.close();
        segments.close();
    }
}
