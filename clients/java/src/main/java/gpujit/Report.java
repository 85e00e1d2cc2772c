package gpujit;

import java.time.Duration;
import java.util.List;

/** Where one call ran and what it cost. Its {@code toString} is meant for people. */
public interface Report {
    /** Returns {@code "cpu"}, {@code "hsa:0"} or the like, or {@code "jvm"} if the kernel reached no device. */
    String device();

    /** Returns why the kernel ran on the JVM, or null unless {@link #device} is {@code "jvm"}. */
    String fallbackReason();

    /** Returns the size of the range. */
    long workItems();

    /** Returns how many work items needed no help from the JVM. */
    long finishedOnDevice();

    /** Returns how many work items left the device, to be finished by the JVM. */
    long deoptCount();

    /** Returns the lowest 1,000 of the work items that left the device, in rising order. */
    List<Deopt> deopts();

    /**
     * Returns why and where work items left the device, with the commonest first. It counts all of them, and also a
     * reduction's combining steps.
     */
    List<DeoptSite> deoptSites();

    /** Returns whether the kernel's code had been compiled before. */
    boolean cacheHit();

    /** Returns how many vector registers the code uses. */
    int vectorRegisters();

    /** Returns how many scalar registers the code uses. */
    int scalarRegisters();

    /** Returns how many values the code keeps in memory for want of a register. */
    int spills();

    /** Returns how many bytes of a GPU's scratch memory each work item needs, which is zero on a CPU. */
    int scratchBytes();

    /** Returns how many waves of the code fit on one SIMD of a GPU at once, which is zero on a CPU. */
    int occupancy();

    /** Returns the time that the compiler took, which is zero for a cache hit. */
    Duration compileTime();

    /** Returns the time spent copying arrays to the device and back. */
    Duration copyTime();

    /** Returns the time spent running work items, on the device and then in the JVM. */
    Duration runTime();
}
