package gpujit;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.programs.streams.Cases;
import gpujit.programs.streams.Killed;
import gpujit.programs.streams.Runs;
import gpujit.programs.streams.Surroundings;
import gpujit.programs.streams.Unhurried;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ModuleVisitor;
import org.objectweb.asm.Opcodes;

/** Runs whole programs with the agent and without, on each JDK. Where their streams ran comes from the report. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AgentIT {
    private static final String AGENT = "-javaagent:" + System.getProperty("gpujit.jar");
    private static final String EAGER = AGENT + "=eager,report";
    private static final String JDKS = "gpujit.ShadedJarIT#jdks";
    private static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

    @TempDir
    private static Path plugin;
    @TempDir
    private Path folder;

    private record Outcome(int status, String output, String errors) {
        /** Returns what the report says of the sites in a method and its lambdas. */
        List<String> reportOf(String method) {
            Pattern site = Pattern.compile("\\w+ at .*[.$]" + method + "[($].*");
            List<String> lines = new ArrayList<>();
            boolean isWanted = false;
            for (String line : errors.lines().toList()) {
                if (!line.startsWith(" ")) {
                    isWanted = site.matcher(line).matches();
                } else if (isWanted) {
                    lines.add(line);
                }
            }
            return lines;
        }

        void assertReports(String method, String... patterns) {
            List<String> lines = reportOf(method);
            assertTrue(lines.stream().allMatch(line -> Stream.of(patterns).anyMatch(text -> has(line, text)))
                    && Stream.of(patterns).allMatch(text -> lines.stream().anyMatch(line -> has(line, text))),
                    () -> method + " should have " + List.of(patterns) + ", but has\n" + String.join("\n", lines));
        }

        private static boolean has(String line, String pattern) {
            return Pattern.compile(pattern).matcher(line).find();
        }
    }

    /** Java 8's lambdas call their bodies in another way, and have no nests. */
    @BeforeAll
    static void compilePluginForJava8() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("--release", "8", "-Xlint:-options", "-proc:none"));
        for (String name : List.of("Old", "Isolated", "InMemory", "Named")) {
            arguments.add(Files.writeString(plugin.resolve(name + ".java"), """
                    package plugin;
                    public class NAME implements java.util.function.IntSupplier {
                        private int factor = 2;
                        public int getAsInt() { return inNAME(); }
                        int inNAME() { return java.util.stream.IntStream.range(0, 100).parallel()
                                .map(i -> i * factor).sum(); }
                    }""".replace("NAME", name)).toString());
        }
        arguments.addAll(List.of("-d", plugin.toString()));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V9, Opcodes.ACC_MODULE, "module-info", null, null, null);
        ModuleVisitor module = writer.visitModule("plugin", 0, null);
        module.visitRequire("java.base", 0, null);
        module.visitExport("plugin", 0);
        Files.write(plugin.resolve("module-info.class"), writer.toByteArray());
    }

    @ParameterizedTest
    @MethodSource(JDKS)
    void changesNoResult(Path jdk) throws Exception {
        Outcome plain = run(jdk, Map.of(), Cases.class.getName());
        assertEquals(new Outcome(0, plain.output(), ""), plain);
        assertEquals(Cases.all().size(), plain.output().lines().count());
        assertFalse(plain.output().contains("FAILED"), plain.output());

        Outcome eager = run(jdk, Map.of(), EAGER, Cases.class.getName());
        assertEquals(plain.output(), eager.output(), eager.errors());
        assertAll(Cases.all().stream().map((Method method) ->
                () -> eager.assertReports(method.getName(), method.getAnnotation(Runs.class).value())));

        assertEquals(plain, run(jdk, Map.of(), AGENT, Cases.class.getName()));
        assertEquals(plain, run(jdk, Map.of("PATH", folder.toString()), AGENT + "=eager", Cases.class.getName()));
    }

    @ParameterizedTest
    @MethodSource(JDKS)
    void outlivesItsDaemon(Path jdk) throws Exception {
        Outcome killed = run(jdk, Map.of(), EAGER, Killed.class.getName());
        assertEquals("0 wrong\n", killed.output(), killed.errors());
        for (String method : List.of("addAll", "addAndSum")) {
            // The plural: two calls of each are killed while they are held.
            killed.assertReports(method, "calls on cpu .* \\d+ calls on the JVM");
        }
        assertEquals(5, killed.errors().lines().count(), killed.errors());
    }

    @ParameterizedTest
    @MethodSource(JDKS)
    void takesClassesAsTheJvmHasThem(Path jdk) throws Exception {
        Outcome outcome = run(jdk, Map.of(), EAGER, otherAgent(), Surroundings.class.getName(), plugin.toString());
        assertEquals("""
                plugin.Old 9900
                plugin.Isolated 9900
                plugin.InMemory 9900
                plugin.Named 9900
                patched 42424242
                explicit 42424243 42424243, 99 on the device
                redefined 41414141 42424242
                """, outcome.output(), outcome.errors());
        for (String method : List.of("inOld", "inInMemory", "inNamed", "patched")) {
            outcome.assertReports(method, Runs.ON_DEVICE);
        }
        outcome.assertReports("redefined", "1 call on cpu .* because .*Redefined was redefined");
        assertTrue(outcome.errors().contains("plugin.Isolated was left alone, because its class loader cannot see"));
    }

    @Test
    void decidesByItself() throws Exception {
        Outcome outcome = run(THIS_JDK, Map.of(), AGENT + "=report", Unhurried.class.getName());
        assertEquals("5000 20825000 100 323400\n", outcome.output(), outcome.errors());
        outcome.assertReports("onlyOnce", Runs.ON_DEVICE + "|had not yet answered");
        outcome.assertReports("tiny", "2,000 calls on the JVM, because it has fewer than 64 elements");
        outcome.assertReports("throwing", "every call threw", "68 calls on the JVM, because it is too brief");
        outcome.assertReports("nested", "2 calls on the JVM .* because its elements run streams of their own");
    }

    @Test
    void refusesAnUnknownOption() throws Exception {
        assertEquals(new Outcome(2, "",
                "gpujit: the agent has no option \"reprot\". Its options are report and eager\n"),
                run(THIS_JDK, Map.of(), AGENT + "=eager, reprot", Cases.class.getName()));
    }

    private String otherAgent() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Surroundings.class.getName());
        manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
        Path jar = folder.resolve("other.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar;
    }

    private Outcome run(Path jdk, Map<String, String> environment, String... arguments) throws Exception {
        Path classes = Path.of(Cases.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        ProcessBuilder builder = new ProcessBuilder(jdk.resolve("bin/java").toString(), "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + folder, "-cp", classes.toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeAll(List.of("GPUJIT_SOCKET", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        builder.environment().put("GPUJIT_DEVICE", "cpu");
        builder.environment().putAll(environment);
        Path errors = folder.resolve("errors");
        Process process = builder.redirectError(errors.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes());
        return new Outcome(process.waitFor(), output, Files.readString(errors));
    }
}
