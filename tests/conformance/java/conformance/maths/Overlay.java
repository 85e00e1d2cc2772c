package conformance.maths;

import conformance.harness.Javac;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;

/** The device's Math, compiled from the library's sources under another name so that this JVM can run it. */
final class Overlay {
    static final Class<?> MATH = load();

    private Overlay() {
    }

    /** A static method from one or two doubles to a double. */
    static DoubleBinaryOperator function(Class<?> owner, String name, int arity) {
        try {
            MethodType type = MethodType.methodType(double.class, Collections.nCopies(arity, double.class));
            MethodHandle method = MethodHandles.publicLookup().findStatic(owner, name, type);
            MethodHandle binary = arity == 2 ? method : MethodHandles.dropArguments(method, 1, double.class);
            return (x, y) -> {
                try {
                    return (double) binary.invokeExact(x, y);
                } catch (Throwable failure) {
                    throw new AssertionError(name + " threw", failure);
                }
            };
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    private static Class<?> load() {
        // Maven runs the tests in clients/java.
        Path library = Path.of(System.getProperty("conformance.library", "../../compiler/library"));
        try (Stream<Path> files = Files.list(library.resolve("gpujit/library/maths"))) {
            Map<String, String> sources = new HashMap<>();
            for (Path file : files.toList()) {
                sources.put(file.getFileName().toString().replace(".java", ""), Files.readString(file));
            }
            String math = Files.readString(library.resolve("java/lang/Math.java"));
            sources.put("Math", math.replace("package java.lang;", "package overlay;"));
            Path classes = Path.of(Overlay.class.getProtectionDomain().getCodeSource().getLocation().toURI());
            Path scratch = Path.of(System.getProperty("conformance.scratch", classes.getParent().toString()));
            return Javac.compile(sources, scratch).loadClass("overlay.Math");
        } catch (IOException | URISyntaxException | ClassNotFoundException failure) {
            throw new AssertionError(failure);
        }
    }
}
