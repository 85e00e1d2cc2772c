package gpujit.internal.resume;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

/** Compares the interpreter with the JVM on what only a newer javac writes. */
@EnabledForJreRange(minVersion = 25)
class Java25Test {
    private static final String SOURCE = """
            package gpujit.internal.resume.samples;

            import java.util.List;

            public class Modern {
                sealed interface Shape { }
                record Circle(double radius) implements Shape { }
                record Pair(Shape left, Shape right) implements Shape { }
                enum Dot implements Shape { SMALL, LARGE }
                record Faulty(int value) implements Shape {
                    public int value() { return 1 / value; }
                }

                public static void run(List<Object> log, int variant) {
                    Shape[] shapes = {new Circle(1), new Circle(-1), new Pair(new Circle(2), Dot.LARGE),
                        new Pair(null, null), Dot.SMALL, Dot.LARGE, new Faulty(1), new Faulty(0), null};
                    log.add(switch (shapes[variant]) {
                        case Circle(double radius) when radius > 0 -> "circle " + radius;
                        case Circle _ -> "no circle";
                        case Pair(Circle(var radius), Dot dot) -> radius + " " + dot;
                        case Pair pair -> pair.toString();
                        case Dot.SMALL -> 1;
                        case Dot.LARGE -> 2L;
                        case Faulty(int value) -> value;
                    });
                    switch (Dot.values()[variant % 2]) {
                        case SMALL -> log.add("small");
                        case Dot dot when variant > 3 -> log.add(dot);
                        case null, default -> log.add("other");
                    }
                }
            }
            """;
    private static final int VARIANTS = 9;

    @Test
    void patternSwitches(@TempDir Path folder) throws IOException, ReflectiveOperationException {
        Path file = Files.writeString(folder.resolve("Modern.java"), SOURCE);
        assertEquals(0, ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), file.toString()));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            Class<?> type = loader.loadClass(SampleLoader.SAMPLES + "Modern");
            for (int i = 0; i < VARIANTS; i++) {
                int variant = i;
                assertEquals(
                        Transcript.of(log -> type.getMethod("run", List.class, int.class).invoke(null, log, variant)),
                        Transcript.of(log -> new Resumer(loader)
                                .prepare(List.of(Frames.of(type, "run").atEntry(log, variant)), null, List.of())
                                .finish()));
            }
        }
    }
}
