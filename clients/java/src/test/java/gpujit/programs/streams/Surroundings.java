package gpujit.programs.streams;

import gpujit.Gpu;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Runs streams in classes that come from odd places. It is also another agent, which changes two of them. */
public final class Surroundings {
    private static Instrumentation instrumentation;

    /** Its class file says 0x41414141, and the JVM is given 0x42424242. */
    private static final class Patched {
        static int magic() {
            return 0x41414141;
        }
    }

    private static final class Redefined {
        static int magic() {
            return 0x41414141;
        }
    }

    private Surroundings() {
    }

    /** Is the other agent. */
    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        given.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
                    byte[] bytes) {
                return name.endsWith("$Patched") ? patch(bytes) : null;
            }
        });
    }

    /** Takes a folder with the module {@code plugin}, whose classes {@code plugin.NAME} are each a supplier. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        ClassLoader ours = Surroundings.class.getClassLoader();
        URL[] path = {folder.toUri().toURL()};
        print(new URLClassLoader(path, ours).loadClass("plugin.Old"));
        print(new URLClassLoader(path, null).loadClass("plugin.Isolated"));
        print(fromMemory(Files.readAllBytes(folder.resolve("plugin/InMemory.class"))));
        Configuration modules = ModuleLayer.boot().configuration()
                .resolve(ModuleFinder.of(folder), ModuleFinder.of(), Set.of("plugin"));
        print(ModuleLayer.boot().defineModulesWithOneLoader(modules, ours).findLoader("plugin")
                .loadClass("plugin.Named"));

        System.out.printf("patched %x%n", patched());
        explicitly();
        System.gc();
        int before = redefined();
        try (var file = Redefined.class.getResourceAsStream("Surroundings$Redefined.class")) {
            instrumentation.redefineClasses(new ClassDefinition(Redefined.class, patch(file.readAllBytes())));
        }
        System.out.printf("redefined %x %x%n", before, redefined());
    }

    private static int patched() {
        return IntStream.range(0, 100).parallel().map(i -> Patched.magic()).max().getAsInt();
    }

    private static int redefined() {
        return IntStream.range(0, 100).parallel().map(i -> Redefined.magic()).max().getAsInt();
    }

    /** One item deoptimizes after an effect, so the interpreter needs the loaded bytes too. */
    private static void explicitly() {
        int[] out = new int[100];
        IntUnaryOperator captured = i -> ++out[i] + (i == 7 ? Integer.parseInt("0") : 0) + Patched.magic();
        try (Gpu gpu = Gpu.connect()) {
            long finished = gpu.forEach(out.length, i -> out[i] = captured.applyAsInt(i)).finishedOnDevice();
            System.out.printf("explicit %x %x, %d on the device%n", out[0], out[7], finished);
        }
    }

    private static void print(Class<?> type) throws ReflectiveOperationException {
        System.out.println(type.getName() + " " + ((IntSupplier) type.getConstructor().newInstance()).getAsInt());
    }

    private static Class<?> fromMemory(byte[] bytes) {
        return new ClassLoader(Surroundings.class.getClassLoader()) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
    }

    private static byte[] patch(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1).replace("AAAA", "BBBB")
                .getBytes(StandardCharsets.ISO_8859_1);
    }
}
