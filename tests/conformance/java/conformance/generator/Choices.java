package conformance.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@link Dice} decided for one part of a kernel, such as a statement, and for the parts within that. Any edit of
 * this tree gives a valid kernel again, and zero is always the simplest choice.
 */
record Choices(String kind, List<Integer> numbers, List<Choices> parts) {
    static Choices none(String kind) {
        return new Choices(kind, new ArrayList<>(), new ArrayList<>());
    }

    /** This part and all within it, each before its own parts. */
    Stream<Choices> walk() {
        return Stream.concat(Stream.of(this), parts.stream().flatMap(Choices::walk));
    }

    /** A copy in which {@code heir} stands for the very object {@code old}. */
    Choices replacing(Choices old, Choices heir) {
        return this == old ? heir
                : new Choices(kind, numbers, parts.stream().map(part -> part.replacing(old, heir)).toList());
    }
}
