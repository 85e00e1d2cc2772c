package gpujit.internal.resume;

import gpujit.internal.classes.ClassFiles;
import gpujit.internal.support.Declined;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** The methods of a loaded class, read from its class file. */
final class ClassCode {
    private record Signature(String name, String descriptor) {
    }

    private static final ClassValue<ClassCode> READ = new ClassValue<>() {
        @Override
        protected ClassCode computeValue(Class<?> type) {
            return read(type);
        }
    };
    private static final ClassValue<Boolean> INTERPRETABLE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (type.getName().startsWith("java.") || type.isHidden() || type.isArray() || !ClassFiles.isOpen(type)) {
                return false;
            }
            try {
                of(type);
                return true;
            } catch (IllegalArgumentException unreadable) {
                return false;
            }
        }
    };

    private final Class<?> type;
    private final Map<Signature, MethodCode> methods = new HashMap<>();

    private ClassCode(Class<?> type, byte[] classFile) {
        this.type = type;
        new Parser(classFile).parse();
    }

    static ClassCode of(Class<?> type) {
        return READ.get(type);
    }

    /** Whether a class has a class file, and its module lets the interpreter act for it. */
    static boolean isInterpretable(Class<?> type) {
        return INTERPRETABLE.get(type);
    }

    private static ClassCode read(Class<?> type) {
        try {
            return new ClassCode(type, ClassFiles.read(type));
        } catch (Declined unreadable) {
            throw new IllegalArgumentException("Cannot resume in " + type.getName() + ": " + unreadable.getMessage());
        }
    }

    MethodCode method(String name, String descriptor) {
        MethodCode method = methods.get(new Signature(name, descriptor));
        if (method == null) {
            throw new IllegalArgumentException(
                    "Cannot resume in " + type.getName() + "." + name + descriptor + ": there is no such method");
        }
        return method;
    }

    /** ASM's tree forgets bytecode indexes, so this reader notes them as they go by. */
    private final class Parser extends ClassReader {
        private final Linker linker = new Linker(type);
        private String sourceFile;
        private MethodNode method;
        private Map<Integer, Integer> positions;

        Parser(byte[] classFile) {
            super(classFile);
        }

        void parse() {
            accept(new ClassVisitor(Opcodes.ASM9) {
                @Override
                public void visitSource(String source, String debug) {
                    sourceFile = source;
                }

                @Override
                public MethodVisitor visitMethod(
                        int access, String name, String descriptor, String signature, String[] exceptions) {
                    positions = new HashMap<>();
                    method = new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, exceptions) {
                        @Override
                        public void visitEnd() {
                            methods.put(new Signature(name, desc), new MethodCode(linker, sourceFile, this, positions));
                        }
                    };
                    return method;
                }
            }, SKIP_FRAMES);
        }

        @Override
        protected void readBytecodeInstructionOffset(int bytecodeIndex) {
            positions.put(bytecodeIndex, method.instructions.size());
        }
    }
}
