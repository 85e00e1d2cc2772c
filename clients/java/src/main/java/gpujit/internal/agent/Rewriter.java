package gpujit.internal.agent;

import java.lang.instrument.ClassFileTransformer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;

/**
 * Hooks the application's classes as they load. Most have nothing to hook, and their constant pools alone say so.
 * No member is added, so reflection and serialization see no change.
 */
final class Rewriter implements ClassFileTransformer {
    private static final String METAFACTORY = "java/lang/invoke/LambdaMetafactory";
    private static final int POOL_COUNT_OFFSET = 8;
    private static final int MOST_CONSTANTS = 0xffff;
    private static final byte UTF8 = 1;
    private static final byte CLASS = 7;
    private static final byte METHOD = 10;
    private static final byte INTERFACE_METHOD = 11;

    @Override
    public byte[] transform(Module module, ClassLoader loader, String givenName, Class<?> redefined,
            ProtectionDomain domain, byte[] bytes) {
        // The JVM ignores what this may throw, and loads the class as it is.
        String name = givenName != null ? givenName : new ClassReader(bytes).getClassName();
        if (!LoadedClasses.isApplications(module, loader, name.replace('/', '.'))) {
            return null;
        }
        byte[] spoilt = redefined == null ? null : LoadedClasses.noteRedefinition(redefined, bytes);
        if (spoilt != null) {
            return spoilt;
        }
        try {
            return rewrite(module, loader, name, bytes);
        } catch (RuntimeException unfit) {
            // A newer format than ASM reads, or a method with no room to grow. If it is malformed, the JVM will say so.
            Summary.noteUnhooked(name, "it could not be rewritten: " + unfit.getMessage());
            return null;
        }
    }

    private static byte[] rewrite(Module module, ClassLoader loader, String name, byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        char[] buffer = new char[reader.getMaxStringLength()];
        List<Integer> metafactories = new ArrayList<>();
        boolean hasTerminal = false;
        for (int constant = 1; constant < reader.getItemCount(); constant++) {
            int offset = reader.getItem(constant);
            if (offset > 0 && (bytes[offset - 1] == METHOD || bytes[offset - 1] == INTERFACE_METHOD)) {
                String owner = reader.readClass(offset, buffer);
                if (owner.equals(METAFACTORY) && Hooks.isBootstrap(methodName(reader, offset, buffer))) {
                    metafactories.add(offset);
                } else if (owner.startsWith("java/util/")) {
                    hasTerminal |= Terminal.called(owner, methodName(reader, offset, buffer)) != null;
                }
            }
        }
        if (metafactories.isEmpty() && !hasTerminal) {
            return null;
        }
        if (!canReachHooks(module, loader)) {
            if (hasTerminal) {
                Summary.noteUnhooked(name, "its class loader cannot see the agent");
            }
            return null;
        }
        byte[] linked = metafactories.isEmpty() ? bytes : redirect(reader, bytes, metafactories);
        return hasTerminal ? TerminalCalls.hook(linked) : linked;
    }

    private static String methodName(ClassReader reader, int offset, char[] buffer) {
        return reader.readUTF8(reader.getItem(reader.readUnsignedShort(offset + Short.BYTES)), buffer);
    }

    private static boolean canReachHooks(Module module, ClassLoader loader) {
        try {
            if (Class.forName(Hooks.class.getName(), false, loader) != Hooks.class) {
                return false;
            }
        } catch (ClassNotFoundException | LinkageError unseen) {
            return false;
        }
        Module ours = Hooks.class.getModule();
        if (!module.canRead(ours)) {
            Agent.instrumentation().redefineModule(module, Set.of(ours), Map.of(), Map.of(), Set.of(), Map.of());
        }
        return true;
    }

    /** Adds {@link Hooks} to the constant pool, and makes it the class of the methods at these offsets. */
    private static byte[] redirect(ClassReader reader, byte[] bytes, List<Integer> methods) {
        int count = reader.getItemCount();
        if (count + 2 > MOST_CONSTANTS) {
            throw new IllegalArgumentException("its constant pool is full");
        }
        byte[] name = TerminalCalls.HOOKS.getBytes(StandardCharsets.US_ASCII);
        ByteBuffer patched = ByteBuffer.allocate(bytes.length + name.length + 2 * (1 + Short.BYTES))
                .put(bytes, 0, reader.header)
                .put(UTF8).putShort((short) name.length).put(name)
                .put(CLASS).putShort((short) count)
                .put(bytes, reader.header, bytes.length - reader.header)
                .putShort(POOL_COUNT_OFFSET, (short) (count + 2));
        for (int offset : methods) {
            patched.putShort(offset, (short) (count + 1));
        }
        return patched.array();
    }
}
