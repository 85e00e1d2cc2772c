package gpujit.internal.kernel;

import gpujit.internal.support.Declined;
import java.util.List;
import java.util.Set;

/**
 * The outcome of one compilation, code or a refusal, and what it assumed beyond the captured arguments' facts.
 *
 * @param facts of all the arguments
 * @param instances the classes that its graph was said to have
 */
record Variant(List<Derivation> derived, List<Fact> facts, Set<Class<?>> instances, CompiledKernel code,
        Declined declined) {
    /** Reads the derived arguments, and stops at the first that is not as it was: the next might be a field of it. */
    boolean admits(ArgumentValues values) {
        values.dropDerived();
        for (Derivation derivation : derived) {
            int argument = values.count();
            values.derive(derivation);
            if (!values.fact(argument).equals(facts.get(argument))) {
                return false;
            }
        }
        return true;
    }

    /** Returns this variant as a call that finds it in a cache sees it. */
    Variant reused() {
        return code == null ? this : new Variant(derived, facts, instances, code.reused(), null);
    }
}
