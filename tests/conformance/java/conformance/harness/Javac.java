package conformance.harness;

import gpujit.Kernel;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/** Compiles generated kernels, which may use the public API and this package. */
public final class Javac {
    private Javac() {
    }

    /** Compiles each source, keyed by its class's name, into a new folder under {@code parent}. */
    public static ClassLoader compile(Map<String, String> sources, Path parent) {
        try {
            Path folder = Files.createTempDirectory(parent, "kernels");
            List<String> arguments = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-d", folder.toString(),
                    "-classpath", locationOf(Kernel.class) + File.pathSeparator + locationOf(Javac.class)));
            for (Map.Entry<String, String> source : sources.entrySet()) {
                Path file = folder.resolve(source.getKey() + ".java");
                arguments.add(Files.writeString(file, source.getValue()).toString());
            }
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            if (ToolProvider.getSystemJavaCompiler().run(null, null, messages, arguments.toArray(String[]::new)) != 0) {
                throw new IllegalStateException("Generated source does not compile:\n" + messages);
            }
            return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Javac.class.getClassLoader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path locationOf(Class<?> type) {
        return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
