package conformance.generator;

import conformance.harness.Javac;
import conformance.harness.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A generated kernel.
 *
 * @param name that of its class
 * @param text the source of a {@link Scenario}, or else a {@link Listing}
 */
record Specimen(long seed, String name, String text, Choices choices) {
    static Specimen of(long seed) {
        return Family.of(seed).write(seed, new Dice(seed));
    }

    /** Compiles or assembles them all under {@code folder}, with one call of javac. */
    static List<Scenario> load(List<Specimen> specimens, Path folder) {
        Map<String, String> sources = specimens.stream().filter(specimen -> !specimen.isListing())
                .collect(Collectors.toMap(Specimen::name, Specimen::text));
        ClassLoader loader = sources.isEmpty() ? null : Javac.compile(sources, folder);
        return specimens.stream().map(specimen -> specimen.isListing()
                ? Listing.assemble(specimen.name, specimen.text, folder) : specimen.instantiate(loader)).toList();
    }

    Scenario load(Path folder) {
        return load(List.of(this), folder).get(0);
    }

    Specimen rewritten(Choices script) {
        return Family.of(seed).write(seed, new Dice(script));
    }

    String fileName() {
        return name + (isListing() ? ".txt" : ".java");
    }

    boolean isListing() {
        return Family.of(seed) == Family.BYTECODE;
    }

    private Scenario instantiate(ClassLoader loader) {
        try {
            return (Scenario) loader.loadClass(name).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
