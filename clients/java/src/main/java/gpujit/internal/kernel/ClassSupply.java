package gpujit.internal.kernel;

import gpujit.GpuException;
import gpujit.internal.classes.Namespace;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Response;
import gpujit.internal.rpc.Worker;
import gpujit.internal.support.Declined;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends the worker the class files that one compilation asks for, and lists them as {@code compile} takes them. */
final class ClassSupply {
    /** The JVM has loaded and verified the class, so these mean that it is beyond the compiler, not that it is bad. */
    private static final List<String> CLASS_ERRORS = List.of("bad_class", "bad_bytecode", "no_such_method");
    /** A worker may drop a class before it is used, but not again and again. */
    private static final int MOST_RESENDS = 3;

    private final Worker worker;
    private final Map<Class<?>, byte[]> held;
    private final Namespace classes;
    /** A digest for each name, or null for a class that is not to be had. */
    private final Map<String, byte[]> digests = new HashMap<>();
    private final Map<String, Integer> resends = new HashMap<>();

    /** Takes the digests of the classes that the worker has been sent before, and adds to them. */
    ClassSupply(Worker worker, Map<Class<?>, byte[]> held, Namespace classes) {
        this.worker = worker;
        this.held = held;
        this.classes = classes;
    }

    static Reply resultOf(Response response) throws Declined {
        if (response.failed() && CLASS_ERRORS.stream().anyMatch(response::failedWith)) {
            throw new Declined(response.explanation());
        }
        return response.orThrow();
    }

    Map<String, byte[]> digests() {
        return digests;
    }

    /** Sends a class without which there is no compiling. */
    void require(Class<?> type) throws Declined {
        digests.put(classes.add(type), send(type, false));
    }

    void supply(String name) throws Declined {
        boolean again = digests.containsKey(name);
        if (again && resends.merge(name, 1, Integer::sum) > MOST_RESENDS) {
            throw new GpuException("gpujitd keeps asking for the class " + name);
        }
        Class<?> type = classes.resolve(name);
        try {
            digests.put(name, type == null ? null : send(type, again));
        } catch (Declined unavailable) {
            // Calls into it deoptimize, and the JVM makes them.
            digests.put(name, null);
        }
    }

    /** A hidden class's name, and so its file, may differ from one compilation to the next. */
    private byte[] send(Class<?> type, boolean again) throws Declined {
        byte[] digest = again || type.isHidden() ? null : held.get(type);
        if (digest == null) {
            Response response = worker.request("class.put", Map.of("bytes", classes.classFile(type)));
            digest = resultOf(response).get("digest").asBytes();
            held.put(type, digest);
        }
        return digest;
    }
}
