package gpujit.internal.support;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/**
 * Loads the classes of a first call on another core, while the caller is in the JDK opening its first socket, which
 * takes about as long. A class that is left out costs only the millisecond of loading it later.
 */
public final class Preloader implements Runnable {
    /** Within {@code gpujit.internal}, in the order of their use. */
    static final List<String> CLASSES = List.of("rpc.Packing", "rpc.Unpacking", "rpc.Reply", "rpc.Response",
            "kernel.KernelCache", "kernel.Job", "kernel.Veto", "CallReport", "DeoptTally", "Call", "kernel.KernelClass",
            "classes.LambdaRecipe", "classes.ClassFiles", "kernel.KernelMethod", "kernel.BoundKernel",
            "kernel.ArgumentValues", "objects.Copies", "kernel.Fact", "kernel.Family", "kernel.Appetite",
            "kernel.Compilation", "classes.Namespace", "kernel.ClassSupply", "heap.ElementType", "objects.Layout",
            "objects.Kind", "heap.Access", "objects.Shape", "resume.Resumer", "objects.Transfers", "heap.Cover",
            "kernel.CompiledKernel", "kernel.Variant", "kernel.Invocation", "Reach", "Arguments", "heap.Covered",
            "heap.Header", "heap.HeapImage", "heap.HeapObject", "heap.InlineImage", "heap.Segment", "heap.Ranges",
            "graph.Referents", "finish.RunContext", "finish.DeoptRecords", "support.Escapes");

    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private Preloader() {
    }

    /** Does nothing after the first time. */
    public static void start() {
        if (Parallel.THREADS > 1 && !STARTED.getAndSet(true)) {
            Thread thread = new Thread(new Preloader(), "gpujit-preloader");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void run() {
        try {
            useMsgpack();
            for (String name : CLASSES) {
                load(name);
            }
            mapAnyFile();
        } catch (ClassNotFoundException | LinkageError | IOException unloadable) {
            // The loader may have been closed. If any of this matters, the call that needs it will say so.
        }
    }

    private static void useMsgpack() throws IOException {
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
        packer.packNil();
        MessagePack.newDefaultUnpacker(packer.toByteArray()).skipValue();
    }

    /** The first mapping has the JDK link a reflective call, which takes Java 25 some 40 ms. */
    private static void mapAnyFile() throws IOException {
        try (FileChannel file = FileChannel.open(Path.of(System.getProperty("java.home"), "release"))) {
            file.map(FileChannel.MapMode.READ_ONLY, 0, 1);
        }
    }

    static void load(String name) throws ClassNotFoundException {
        for (Class<?> nested : Class.forName("gpujit.internal." + name).getNestMembers()) {
            Class.forName(nested.getName());
        }
    }
}
