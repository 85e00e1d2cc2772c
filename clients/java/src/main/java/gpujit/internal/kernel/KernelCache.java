package gpujit.internal.kernel;

import gpujit.internal.rpc.Worker;
import gpujit.internal.support.Declined;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one worker has compiled or declined, so that a warm call asks it nothing but {@code run}. No lock is held while
 * compiling, which runs the user's class initialisers.
 *
 * <p>Code refers to classes. So that they can still be unloaded, it hangs from the kernel's class or from that of a
 * captured object, whichever has the loader furthest from the JDK's.
 */
public final class KernelCache {
    private static final int MOST_FAMILIES = 256;
    private static final int MOST_INSTANCES = 1024;

    private final Worker worker;
    private final Map<Class<?>, byte[]> digests = Collections.synchronizedMap(new WeakHashMap<>());
    private final ClassValue<Map<Signature, Family>> families = new Families();

    /** One wrapper serves many of the user's functions, and each deserves a family of its own. */
    private record Signature(KernelMethod method, List<Fact> captured, List<Class<?>> wrapped) {
        // Written out for the reason that Fact gives.
        @Override
        public boolean equals(Object other) {
            return other instanceof Signature signature && method == signature.method
                    && captured.equals(signature.captured) && wrapped.equals(signature.wrapped);
        }

        @Override
        public int hashCode() {
            return 31 * (31 * method.hashCode() + captured.hashCode()) + wrapped.hashCode();
        }
    }

    /** Starts empty. */
    public KernelCache(Worker worker) {
        this.worker = worker;
    }

    /** Returns code for the arguments that a kernel has now. Its graph may yet turn out to need {@link #widen}. */
    public Invocation select(BoundKernel kernel, List<Class<?>> wrapped) throws Declined {
        ArgumentValues values = new ArgumentValues(kernel);
        Family family = familyOf(new Signature(kernel.method(), values.facts(), wrapped));
        Variant variant = family.find(values);
        if (variant == null) {
            variant = new Compilation(worker, digests, kernel.method(), values, family.maySpecialise())
                    .compile(Set.of());
            family.add(variant);
        }
        if (variant.declined() != null) {
            throw variant.declined();
        }
        return new Invocation(kernel, values, family, variant);
    }

    /** Replaces a call's code by some that knows these classes, and if it can be, those of earlier calls too. */
    public Invocation widen(Invocation narrow, Set<Class<?>> met) throws Declined {
        Family family = narrow.family();
        family.requireNotRefused(met);
        if (met.size() > MOST_INSTANCES) {
            throw new Declined("the kernel reaches objects of more than " + MOST_INSTANCES + " classes");
        }
        Set<Class<?>> all = new HashSet<>(met);
        all.addAll(narrow.variant().instances());
        Variant wide = recompile(narrow, all.size() > MOST_INSTANCES ? met : all);
        if (wide.declined() != null && wide.instances().size() > met.size()) {
            // A class may have been loaded anew, and clash only with its earlier self.
            wide = recompile(narrow, met);
        }
        if (wide.declined() != null) {
            family.refuse(met, wide.declined());
            throw wide.declined();
        }
        family.add(wide);
        narrow.forget();
        return new Invocation(narrow.kernel(), narrow.values(), family, wide);
    }

    /** Starts afresh, because a method of a new class may write a field that was derived. */
    private Variant recompile(Invocation narrow, Set<Class<?>> instances) {
        boolean specialise = narrow.family().maySpecialise() || !narrow.variant().derived().isEmpty();
        return new Compilation(worker, digests, narrow.kernel().method(), narrow.values(), specialise)
                .compile(instances);
    }

    private Family familyOf(Signature signature) {
        Class<?> anchor = signature.method().owner();
        for (Fact fact : signature.captured()) {
            anchor = fact.type() == null ? anchor : further(anchor, fact.type());
        }
        for (Class<?> function : signature.wrapped()) {
            // Even in gpujit's own loader, this spreads a wrapper's families over many anchors.
            anchor = further(function, anchor);
        }
        Map<Signature, Family> known = families.get(anchor);
        Family family = known.get(signature);
        if (family != null) {
            return family;
        }
        if (known.size() >= MOST_FAMILIES) {
            known.remove(known.keySet().iterator().next());
        }
        Family fresh = new Family();
        return Objects.requireNonNullElse(known.putIfAbsent(signature, fresh), fresh);
    }

    private static Class<?> further(Class<?> preferred, Class<?> other) {
        return isSameOrAncestor(other.getClassLoader(), preferred.getClassLoader()) ? preferred : other;
    }

    private static boolean isSameOrAncestor(ClassLoader candidate, ClassLoader loader) {
        ClassLoader ancestor = loader;
        while (candidate != null && ancestor != null && ancestor != candidate) {
            ancestor = ancestor.getParent();
        }
        return candidate == null || ancestor == candidate;
    }

    private static final class Families extends ClassValue<Map<Signature, Family>> {
        @Override
        protected Map<Signature, Family> computeValue(Class<?> anchor) {
            return new ConcurrentHashMap<>();
        }
    }
}
