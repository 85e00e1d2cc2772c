package gpujit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.programs.HotThrows;
import gpujit.programs.OwnMsgpack;
import gpujit.programs.Quiet;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.msgpack.core.MessagePack;

/** The finished jar as a user meets it: in a JVM of its own with no flags, starting a private daemon. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ShadedJarIT {
    private static final String JAR = System.getProperty("gpujit.jar");
    private static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

    @TempDir
    private Path temporary;

    /** Returns this JDK and those of Java 17 or newer that are installed beside it. */
    static Stream<Path> jdks() throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> siblings = Files.list(THIS_JDK.getParent())) {
            for (Path home : siblings.toList()) {
                Path release = home.resolve("release");
                if (Files.exists(release) && Files.isExecutable(home.resolve("bin/java"))
                        && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9][0-9]).*")) {
                    found.add(home.toRealPath());
                }
            }
        }
        return Stream.concat(Stream.of(THIS_JDK.toRealPath()), found.stream()).distinct();
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void isSilentAndLeavesNoFiles(Path jdk) throws Exception {
        assertEquals("cpu 1 42\n", run(jdk, Map.of(), Quiet.class));
        assertEquals(List.of(), List.of(temporary.toFile().list()));
    }

    @Test
    void leavesTheApplicationsMsgpackAlone() throws Exception {
        assertTrue(run(THIS_JDK, Map.of(), OwnMsgpack.class).endsWith("\nMessageBuffer\n"));
        try (JarFile jar = new JarFile(JAR)) {
            assertEquals(List.of(), jar.stream().map(JarEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.startsWith("gpujit/")).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lambda", "helper", "resumed", "term"})
    void aHotExceptionKeepsItsMessageAndTrace(String kernel) throws Exception {
        assertEquals("Index 10 out of bounds for length 10 in HotThrows.java, visits 1\n",
                run(THIS_JDK, Map.of(), HotThrows.class, kernel));
    }

    @Test
    void takesTheDeviceFromTheEnvironment() throws Exception {
        assertEquals("jvm 0 42\n", run(THIS_JDK, Map.of("GPUJIT_DEVICE", "jvm"), Quiet.class));
    }

    @Test
    void takesTheSocketFromTheEnvironment() throws Exception {
        String socket = temporary.resolve("absent.sock").toString();
        assertTrue(run(THIS_JDK, Map.of("GPUJIT_SOCKET", socket), Quiet.class).contains(socket));
    }

    @Test
    void saysWhenThereIsNoDaemonToStart() throws Exception {
        assertTrue(run(THIS_JDK, Map.of("PATH", temporary.toString()), Quiet.class).contains("Put gpujitd on PATH"));
        assertEquals(List.of(), List.of(temporary.toFile().list()));
    }

    @Test
    void passesOnWhyTheDaemonDidNotStart(@TempDir Path programs) throws Exception {
        Path daemon = Files.writeString(programs.resolve("gpujitd"), "#!/bin/sh\necho 'no AVX2 here' >&2\nexit 1\n");
        assertTrue(daemon.toFile().setExecutable(true));
        assertEquals("gpujitd did not start: no AVX2 here\n",
                run(THIS_JDK, Map.of("PATH", programs.toString()), Quiet.class));
        assertEquals(List.of(), List.of(temporary.toFile().list()));
    }

    /** Returns all that a program printed, on either stream. */
    private String run(Path jdk, Map<String, String> environment, Class<?> program, String... arguments)
            throws Exception {
        String classPath = String.join(File.pathSeparator, JAR, origin(program), origin(MessagePack.class));
        ProcessBuilder builder = new ProcessBuilder(jdk.resolve("bin/java").toString(),
                "-Djava.io.tmpdir=" + temporary, "-cp", classPath, program.getName());
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeAll(List.of("GPUJIT_SOCKET", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        builder.environment().put("GPUJIT_DEVICE", "cpu");
        builder.environment().putAll(environment);
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        assertEquals(0, process.waitFor(), output);
        return output;
    }

    private static String origin(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    }
}
