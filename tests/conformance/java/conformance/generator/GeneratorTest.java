package conformance.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import conformance.harness.Trial;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The generators and the shrinker themselves. Nothing here needs a device. */
class GeneratorTest {
    private static Stream<Specimen> some(Family family) {
        return LongStream.range(0, 1000).filter(seed -> Family.of(seed) == family).mapToObj(Specimen::of);
    }

    @Test
    void aSeedFixesItsKernelAndSoDoItsChoices() {
        for (long seed = 0; seed < 22; seed++) {
            Specimen specimen = Specimen.of(seed);
            assertEquals(specimen.text(), Specimen.of(seed).text());
            assertEquals(specimen.text(), specimen.rewritten(specimen.choices()).text());
            assertNotEquals(specimen.choices(), Specimen.of(seed + 11).choices());
        }
    }

    @Test
    void listingsHaveWhatJavacNeverWrites() {
        String all = some(Family.BYTECODE).limit(30).map(Specimen::text).collect(Collectors.joining());
        for (String wanted : List.of("dup\n", "dup_x1", "dup_x2", "dup2\n", "dup2_x1", "dup2_x2", "swap", "pop2",
                "iinc 257", "lstore 255", "dload 261", "narrow Z", "tableswitch", "lookupswitch")) {
            assertTrue(all.contains(wanted), wanted);
        }
    }

    @Test
    void eachFamilyShrinksToAFewLinesThatStillRun(@TempDir Path folder) {
        List<Specimen> shrunk = List.of(shrinkTo(Family.ARRAYS, "Math.min(", 20),
                shrinkTo(Family.NUMBERS, "finally", 20), shrinkTo(Family.OBJECTS, "new Wrapper(", 25),
                shrinkTo(Family.BYTECODE, "dup2_x2", 25));
        Specimen.load(shrunk, folder).forEach(scenario -> assertTrue(new Trial(scenario).itemsWithoutFailure() > 0));
    }

    private static Specimen shrinkTo(Family family, String culprit, int mostLines) {
        Predicate<Specimen> fails = specimen -> specimen.text().contains(culprit);
        Specimen large = some(family).filter(fails).filter(each -> each.text().lines().count() > 2L * mostLines)
                .findFirst().orElseThrow();
        Specimen small = Shrinker.shrink(large, fails);
        assertTrue(fails.test(small) && small.text().lines().count() <= mostLines, small::text);
        return small;
    }
}
