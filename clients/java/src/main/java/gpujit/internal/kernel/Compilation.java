package gpujit.internal.kernel;

import gpujit.GpuException;
import gpujit.internal.classes.LambdaRecipe;
import gpujit.internal.classes.Namespace;
import gpujit.internal.heap.Access;
import gpujit.internal.heap.ElementType;
import gpujit.internal.objects.Layout;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Worker;
import gpujit.internal.support.Declined;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        requireShapes(layout, layout.needsGraph() ? instances : Set.of());
        requireShapes(layout, values.facts().stream().map(Fact::type).filter(Objects::nonNull).toList());
        CompiledKernel compiled = new CompiledKernel(result.get("kernel").asLong(), access(result), layout,
                statistics(result));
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
            if (derived.stream().map(Derivation::origin).noneMatch(derivation.origin()::equals)) {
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
        for (Class<?> type : instances.stream().sorted(Comparator.comparing(Class::getName)).toList()) {
            if (!type.isArray() || !type.getComponentType().isPrimitive()) {
                names.add(classes.add(type));
            }
        }
        return names;
    }

    private static void requireShapes(Layout layout, Collection<? extends Class<?>> types) throws Declined {
        for (Class<?> type : types) {
            if (layout.shapeOf(type) == null) {
                throw new Declined("the compiler has no layout for " + type.getName());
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
}
