package conformance.operators;

import static conformance.harness.Conformance.check;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import conformance.harness.Deopts;
import conformance.harness.Javac;
import conformance.harness.Part;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks each of the {@link Tables} at edge values, in each combination of forms.
 *
 * <p>{@code -Dconformance.operators=REGEX} picks cases by name, such as {@code "int division .VARYING, CONSTANT"}.
 */
@Tag(Part.TAG)
class OperatorTest {
    private static final Pattern WANTED = Pattern.compile(System.getProperty("conformance.operators", ""));

    private record Case(String name, String className, OperatorKernel kernel) {
        void run(ClassLoader loader) throws ClassNotFoundException {
            Class<?> compiled = loader.loadClass(className);
            try {
                check(kernel.itemCount(), Deopts.NONE, in -> kernel.build(in, compiled));
            } catch (AssertionError | RuntimeException failure) {
                // Maven's summary shows a dynamic test's message, and not its name.
                throw new AssertionError(name + ": " + failure.getMessage(), failure);
            }
        }
    }

    @TestFactory
    Stream<DynamicTest> operators(@TempDir Path folder) {
        List<Case> cases = new ArrayList<>();
        Map<String, String> sources = new HashMap<>();
        int index = 0;
        for (Table table : Tables.all()) {
            for (List<Form> forms : Form.combinations(table.operands().size())) {
                String name = table.name() + " " + forms;
                if (WANTED.matcher(name).find() && Part.includes(index++)) {
                    for (OperatorKernel kernel : OperatorKernel.covering(table, forms)) {
                        String className = "Operators" + cases.size();
                        cases.add(new Case(name, className, kernel));
                        sources.put(className, kernel.source(className));
                    }
                }
            }
        }
        ClassLoader loader = Javac.compile(sources, folder);
        return cases.stream().map(each -> dynamicTest(each.name(), () -> each.run(loader)));
    }
}
