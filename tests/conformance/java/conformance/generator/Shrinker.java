package conformance.generator;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a failing kernel small, after MacIver and Donaldson, "Test-Case Reduction via Test-Case Generation" (2020). It
 * edits the choices and has the generator write the kernel again, so each attempt is valid, ends and has no races.
 */
final class Shrinker {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** The edits of one part, with those that remove most first. */
    private static final List<Function<Choices, Stream<Choices>>> EDITS =
            List.of(Shrinker::omissions, Shrinker::replacements, Shrinker::simplerNumbers);

    private final Predicate<Specimen> fails;
    private final Instant deadline = Instant.now().plus(PATIENCE);
    private final Set<String> tried = new HashSet<>();
    private Specimen smallest;

    private Shrinker(Specimen failing, Predicate<Specimen> fails) {
        this.fails = fails;
        smallest = failing;
    }

    /** Returns the smallest that it finds within a minute. */
    static Specimen shrink(Specimen failing, Predicate<Specimen> fails) {
        Shrinker shrinker = new Shrinker(failing, fails);
        Specimen before;
        do {
            before = shrinker.smallest;
            EDITS.forEach(shrinker::editEachPart);
        } while (shrinker.smallest != before);
        return shrinker.smallest;
    }

    private void editEachPart(Function<Choices, Stream<Choices>> edit) {
        List<Choices> parts = smallest.choices().walk().toList();
        int place = 0;
        while (place < parts.size() && Instant.now().isBefore(deadline)) {
            Choices part = parts.get(place);
            if (edit.apply(part).anyMatch(edited -> adopts(smallest.choices().replacing(part, edited)))) {
                parts = smallest.choices().walk().toList();
            } else {
                place++;
            }
        }
    }

    private boolean adopts(Choices script) {
        Specimen attempt = smallest.rewritten(script);
        boolean isBetter = attempt.text().length() < smallest.text().length() && Instant.now().isBefore(deadline)
                && tried.add(attempt.text()) && fails.test(attempt);
        smallest = isBetter ? attempt : smallest;
        return isBetter;
    }

    /** A list without all of its members, then without each half, each quarter and so on. */
    private static Stream<Choices> omissions(Choices list) {
        int count = list.kind().endsWith("s") ? list.parts().size() : 0;
        return IntStream.iterate(count, run -> run > 0, run -> run / 2).boxed().flatMap(
                run -> IntStream.iterate(count, end -> end >= run, end -> end - run).mapToObj(end -> {
                    List<Choices> kept = new ArrayList<>(list.parts());
                    kept.subList(end - run, end).clear();
                    return new Choices(list.kind(), list.numbers(), kept);
                }));
    }

    /** The simplest part of its kind, and then each such part within it. */
    private static Stream<Choices> replacements(Choices part) {
        return Stream.concat(Stream.of(Choices.none(part.kind())),
                part.walk().skip(1).filter(inner -> inner.kind().equals(part.kind())));
    }

    private static Stream<Choices> simplerNumbers(Choices part) {
        return IntStream.range(0, part.numbers().size()).filter(place -> part.numbers().get(place) > 0)
                .mapToObj(place -> {
                    List<Integer> numbers = new ArrayList<>(part.numbers());
                    numbers.set(place, 0);
                    return new Choices(part.kind(), numbers, part.parts());
                });
    }
}
