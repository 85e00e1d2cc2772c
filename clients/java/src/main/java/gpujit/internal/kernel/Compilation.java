package gpujit.internal.kernel;

import gpujit.GpuException;
import gpujit.internal.heap.Access;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Response;
import gpujit.internal.rpc.Worker;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The exchange that compiles one kernel: ask, send the classes that are missing, and ask again. */
final class Compilation {
    /** The JVM has loaded and verified the class, so these mean that it is beyond the compiler, not that it is bad. */
    private static final List<String> CLASS_ERRORS = List.of("bad_class", "bad_bytecode", "no_such_method");
    /** A worker may drop a class before it is used, but not again and again. */
    private static final int MOST_RESENDS = 3;

    private final Worker worker;
    private final Map<Class<?>, byte[]> digests;
    private final BoundKernel kernel;
    private final KernelMethod method;
    /** A digest for each name, or null for a class that is not to be had. */
    private final Map<String, byte[]> classes = new HashMap<>();
    private final Map<String, Integer> resends = new HashMap<>();
    private final List<Class<?>> sent = new ArrayList<>();

    Compilation(Worker worker, Map<Class<?>, byte[]> digests, BoundKernel kernel) {
        this.worker = worker;
        this.digests = digests;
        this.kernel = kernel;
        this.method = kernel.method();
    }

    CompiledKernel compile() throws Declined {
        classes.put(method.className(), send(method.owner(), false));
        Reply result = ask();
        while (!result.get("missing").isNil()) {
            for (Reply name : result.get("missing").asList()) {
                supply(name.asName());
            }
            result = ask();
        }
        if (!result.get("declined").isNil()) {
            throw new Declined(result.get("declined").asText());
        }
        requireOneClassPerName();
        CompiledKernel compiled = new CompiledKernel(result.get("kernel").asLong(), access(result), statistics(result));
        return compiled.statistics().cacheHit() ? compiled.reused() : compiled;
    }

    private Reply ask() throws Declined {
        return resultOf(worker.request("compile", Map.of("class", method.className(), "method", method.name(),
                "descriptor", method.descriptor(), "dimensions", method.dimensions(), "arguments", kernel.facts(),
                "classes", classes)));
    }

    private void supply(String name) {
        boolean again = classes.containsKey(name);
        if (again && resends.merge(name, 1, Integer::sum) > MOST_RESENDS) {
            throw new GpuException("gpujitd keeps asking for the class " + name);
        }
        Class<?> type = ClassFiles.load(name, method.owner().getClassLoader());
        // No record stops inside the JDK, so its classes need not be open.
        boolean usable = type != null && (ClassFiles.isOpen(type) || ClassFiles.isPartOfJdk(type));
        try {
            classes.put(name, usable ? send(type, again) : null);
        } catch (Declined unavailable) {
            // Calls into it deoptimize, and the JVM makes them.
            classes.put(name, null);
        }
    }

    private byte[] send(Class<?> type, boolean again) throws Declined {
        byte[] digest = again ? null : digests.get(type);
        if (digest == null) {
            Response response = worker.request("class.put", Map.of("bytes", ClassFiles.initialiseAndRead(type)));
            digest = resultOf(response).get("digest").asBytes();
            digests.put(type, digest);
        }
        sent.add(type);
        return digest;
    }

    /** The daemon knows classes by name alone, and a child-first loader can give one name two meanings. */
    private void requireOneClassPerName() throws Declined {
        Set<ClassLoader> otherLoaders = new HashSet<>();
        sent.stream().filter(type -> !ClassFiles.isPartOfJdk(type)).map(Class::getClassLoader)
                .filter(loader -> loader != method.owner().getClassLoader()).forEach(otherLoaders::add);
        for (ClassLoader loader : otherLoaders) {
            for (Class<?> type : sent) {
                Class<?> namesake = ClassFiles.load(type.getName(), loader);
                if (namesake != null && namesake != type) {
                    throw new Declined("the kernel's class loaders define two classes named " + type.getName());
                }
            }
        }
    }

    /** In two dimensions the rows share element x, so a deoptimized item says nothing of who wrote it. */
    private List<Access> access(Reply result) {
        return result.get("access").asList().stream().map(name -> Access.named(name.asText()))
                .map(access -> access == Access.FILL && method.dimensions() > 1 ? Access.WRITE : access).toList();
    }

    private static CompiledKernel.Statistics statistics(Reply result) {
        return new CompiledKernel.Statistics(result.get("cache_hit").asFlag(),
                Duration.of(result.get("compile_us").asLong(), ChronoUnit.MICROS),
                result.get("vector_registers").asInt(), result.get("scalar_registers").asInt(),
                result.get("spills").asInt(), result.get("scratch_bytes").asInt(), result.get("occupancy").asInt());
    }

    private static Reply resultOf(Response response) throws Declined {
        if (CLASS_ERRORS.stream().anyMatch(response::failedWith)) {
            throw new Declined(response.explanation());
        }
        return response.orThrow();
    }
}
