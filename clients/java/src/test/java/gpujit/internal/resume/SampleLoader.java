package gpujit.internal.resume;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** Loads a fresh copy of the samples, in a module of their own, as a plug-in's or an application server's would be. */
final class SampleLoader extends ClassLoader {
    static final String SAMPLES = "gpujit.internal.resume.samples.";

    private final Map<String, byte[]> added = new HashMap<>();
    private final boolean keepsLocalNames;

    SampleLoader(boolean keepsLocalNames) {
        super("samples", SampleLoader.class.getClassLoader());
        this.keepsLocalNames = keepsLocalNames;
    }

    Class<?> add(String name, byte[] classFile) {
        added.put(name + ".class", classFile);
        return defineClass(name, classFile, 0, classFile.length);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(SAMPLES)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] classFile = classFile(name.replace('.', '/') + ".class");
        return defineClass(name, classFile, 0, classFile.length);
    }

    @Override
    public InputStream getResourceAsStream(String path) {
        return new ByteArrayInputStream(added.containsKey(path) ? added.get(path) : classFile(path));
    }

    private byte[] classFile(String path) {
        ClassNode parsed = new ClassNode();
        try (InputStream original = getParent().getResourceAsStream(path)) {
            new ClassReader(original).accept(parsed, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!keepsLocalNames) {
            parsed.methods.forEach(method -> method.localVariables = null);
        }
        ClassWriter writer = new ClassWriter(0);
        parsed.accept(writer);
        return writer.toByteArray();
    }
}
