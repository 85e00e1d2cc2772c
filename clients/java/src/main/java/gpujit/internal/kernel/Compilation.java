package gpujit.internal.kernel;

import gpujit.GpuException;
import gpujit.internal.classes.LambdaRecipe;
import gpujit.internal.classes.Namespace;
import gpujit.internal.heap.Access;
import gpujit.internal.heap.Cover;
import gpujit.internal.heap.ElementType;
import gpujit.internal.objects.Layout;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Worker;
import gpujit.internal.support.Declined;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The exchange that compiles one variant: ask, give the classes and the fields that are wanted, and ask again. */
final class Compilation {
    private static final int MOST_ARGUMENTS = 255;

    private final Worker worker;
    private final KernelMethod method;
    private final ArgumentValues values;
    private final boolean derives;
    private final Namespace classes = new Namespace();
    private final ClassSupply supply;
    private final List<Derivation> derived = new ArrayList<>();
    private final Set<List<Object>> origins = new HashSet<>();

    /** The derived arguments of {@code values} will be replaced by those of the new variant. */
    Compilation(Worker worker, Map<Class<?>, byte[]> held, KernelMethod method, ArgumentValues values,
            boolean derives) {
        this.worker = worker;
        this.method = method;
        this.values = values;
        this.derives = derives;
        this.supply = new ClassSupply(worker, held, classes);
    }

    /** Compiles for a graph that has objects of these classes. */
    Variant compile(Set<Class<?>> instances) {
        values.dropDerived();
        try {
            CompiledKernel code = negotiate(instances);
            return new Variant(derived, values.facts(), instances, code, null);
        } catch (Declined declined) {
            return new Variant(derived, values.facts(), instances, null, declined);
        }
    }

    private CompiledKernel negotiate(Set<Class<?>> instances) throws Declined {
        supply.require(method.owner());
        Reply result = ask(instances);
        while (!result.get("missing").isNil()) {
            answer(result.get("missing").asList(), result.get("wanted").asList());
            result = ask(instances);
        }
        if (!result.get("declined").isNil()) {
            throw new Declined(result.get("declined").asText());
        }
        Layout layout = new Layout(result.get("layout"), classes);
        classes.requireOneClassPerName();
        for (Class<?> type : instances) {
            if (layout.needsGraph()) {
                requireShape(layout, type);
            }
        }
        for (Fact fact : values.facts()) {
            if (fact.type() != null) {
                requireShape(layout, fact.type());
            }
        }
        CompiledKernel compiled = new CompiledKernel(result.get("kernel").asLong(), access(result), covers(result),
                layout, statistics(result));
        return compiled.statistics().cacheHit() ? compiled.reused() : compiled;
    }

    private Reply ask(Set<Class<?>> instances) throws Declined {
        List<List<Object>> facts = new ArrayList<>();
        for (int argument = 0; argument < values.count(); argument++) {
            facts.add(new ArrayList<>(List.of(classOf(values.object(argument)), values.fact(argument).sameAs())));
        }
        int captured = values.count() - derived.size();
        for (int index = 0; index < derived.size(); index++) {
            facts.get(captured + index).addAll(derived.get(index).origin());
        }
        Map<String, Object> params = new HashMap<>(Map.of("class", method.className(), "method", method.name(),
                "descriptor", method.descriptor(), "dimensions", method.dimensions(),
                "arguments", facts.subList(0, captured), "instances", names(instances), "classes", supply.digests()));
        if (derives) {
            params.put("derived", facts.subList(captured, facts.size()));
        }
        return ClassSupply.resultOf(worker.request("compile", params));
    }

    private void answer(List<Reply> missing, List<Reply> wanted) throws Declined {
        int arguments = values.count();
        for (Reply name : missing) {
            supply.supply(name.asName());
        }
        for (Reply field : wanted.subList(0, Math.min(wanted.size(), MOST_ARGUMENTS - arguments))) {
            Derivation derivation = Derivation.parse(field, classes);
            if (origins.add(derivation.origin())) {
                values.derive(derivation);
                derived.add(derivation);
            }
        }
        if (missing.isEmpty() && values.count() == arguments) {
            throw new GpuException("gpujitd keeps asking for arguments that " + method + " cannot be given");
        }
    }

    private Object classOf(Object argument) throws Declined {
        if (argument == null) {
            return 0;
        }
        LambdaRecipe.learnFrom(argument);
        ElementType array = ElementType.of(argument);
        return array != null ? array.heapClass() : classes.add(argument.getClass());
    }

    /** They are sorted so that the code cache sees the same request however a walk came upon them. */
    private List<String> names(Set<Class<?>> instances) throws Declined {
        List<String> names = new ArrayList<>();
        if (instances.isEmpty()) {
            return names;
        }
        for (Class<?> type : instances.stream().sorted(Comparator.comparing(Class::getName)).toList()) {
            if (!type.isArray() || !type.getComponentType().isPrimitive()) {
                names.add(classes.add(type));
            }
        }
        return names;
    }

    private static void requireShape(Layout layout, Class<?> type) throws Declined {
        if (layout.shapeOf(type) == null) {
            throw new Declined("the compiler has no layout for " + type.getName());
        }
    }

    private static List<Access> access(Reply result) {
        List<Access> access = new ArrayList<>();
        for (Reply name : result.get("access").asList()) {
            access.add(Access.named(name.asText()));
        }
        return access;
    }

    private static List<Cover> covers(Reply result) {
        List<Cover> covers = new ArrayList<>();
        for (Reply cover : result.get("covers").asList()) {
            covers.add(Cover.parse(cover));
        }
        return covers;
    }

    private static CompiledKernel.Statistics statistics(Reply result) {
        return new CompiledKernel.Statistics(result.get("cache_hit").asFlag(),
                Duration.ofNanos(1000 * result.get("compile_us").asLong()),
                result.get("vector_registers").asInt(), result.get("scalar_registers").asInt(),
                result.get("spills").asInt(), result.get("scratch_bytes").asInt(), result.get("occupancy").asInt());
    }
}
