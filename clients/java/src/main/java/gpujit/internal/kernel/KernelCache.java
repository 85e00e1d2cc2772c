package gpujit.internal.kernel;

import gpujit.internal.rpc.Worker;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one worker has compiled or declined, so that a warm call asks it nothing but {@code run}. Keys are weak and no
 * value refers to a class, so a kernel's class can still be unloaded.
 */
public final class KernelCache {
    private final Worker worker;
    private final Map<Class<?>, byte[]> digests = Collections.synchronizedMap(new WeakHashMap<>());
    private final Map<KernelMethod, Map<List<?>, Outcome>> outcomes = Collections.synchronizedMap(new WeakHashMap<>());

    private record Outcome(CompiledKernel kernel, Declined declined) {
    }

    /** Starts empty. */
    public KernelCache(Worker worker) {
        this.worker = worker;
    }

    /** Returns a kernel's code. No lock is held while compiling, which runs the user's class initialisers. */
    public CompiledKernel compile(BoundKernel kernel) throws Declined {
        Map<List<?>, Outcome> byFacts = outcomesOf(kernel);
        List<?> facts = kernel.facts();
        Outcome known = byFacts.get(facts);
        if (known == null) {
            try {
                CompiledKernel compiled = new Compilation(worker, digests, kernel).compile();
                byFacts.put(facts, new Outcome(compiled.reused(), null));
                return compiled;
            } catch (Declined declined) {
                byFacts.put(facts, new Outcome(null, declined));
                throw declined;
            }
        } else if (known.declined() != null) {
            throw known.declined();
        }
        return known.kernel();
    }

    /** Forgets code that the worker has dropped. */
    public void forget(BoundKernel kernel) {
        outcomesOf(kernel).remove(kernel.facts());
    }

    private Map<List<?>, Outcome> outcomesOf(BoundKernel kernel) {
        return outcomes.computeIfAbsent(kernel.method(), method -> new ConcurrentHashMap<>());
    }
}
