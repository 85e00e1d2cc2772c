package gpujit.internal.agent;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP_X1;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.SWAP;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Turns each {@code stream.sum()}, and its kin, into
 *
 * <pre>{@code
 * Object run = Hooks.begin(stream, null, SUM, "where this is");
 * Hooks.end(run, Hooks.subject(stream, run).sum());
 * }</pre>
 *
 * <p>The program still makes its own call, so a stream that stays on the JVM has its usual stack traces and type
 * profile. One that has run elsewhere is replaced by an empty one. With no branches and no new locals, the method's
 * stack map stays true.
 */
final class TerminalCalls extends ClassVisitor {
    static final String HOOKS = "gpujit/internal/agent/Hooks";

    private static final String OBJECT = "Ljava/lang/Object;";
    private static final int MORE_STACK = 4;

    private String className;
    private String sourceFile;

    private TerminalCalls(ClassWriter writer) {
        super(ASM9, writer);
    }

    static byte[] hook(byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new TerminalCalls(writer), 0);
        return writer.toByteArray();
    }

    @Override
    public void visit(int version, int access, String name, String signature, String superName, String[] interfaces) {
        className = name.replace('/', '.');
        super.visit(version, access, name, signature, superName, interfaces);
    }

    @Override
    public void visitSource(String source, String debug) {
        sourceFile = source;
        super.visitSource(source, debug);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return new Calls(name, super.visitMethod(access, name, descriptor, signature, thrown));
    }

    private final class Calls extends MethodVisitor {
        private final String method;
        private int line = -1;
        private int hooked;

        Calls(String method, MethodVisitor writer) {
            super(ASM9, writer);
            this.method = method;
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            line = number;
            super.visitLineNumber(number, start);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            Terminal terminal = Terminal.called(owner, name);
            if (terminal == null || Type.getArgumentCount(descriptor) != argumentCount(terminal)) {
                super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
                return;
            }
            hooked++;
            if (terminal.takesFunction()) {
                beginWithFunction(terminal, descriptor);
            } else {
                beginWithoutFunction(terminal);
            }
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            end(Type.getReturnType(descriptor));
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            super.visitMaxs(hooked == 0 ? maxStack : maxStack + MORE_STACK, maxLocals);
        }

        private static int argumentCount(Terminal terminal) {
            return terminal == Terminal.SET_ALL ? 2 : terminal.takesFunction() ? 1 : 0;
        }

        /** From {@code stream} to {@code run, stream}. */
        private void beginWithoutFunction(Terminal terminal) {
            emit(DUP, ACONST_NULL);
            begin(terminal);
            emit(DUP_X1);
            subject();
        }

        /** From {@code subject, function} to {@code run, subject, function}. */
        private void beginWithFunction(Terminal terminal, String descriptor) {
            emit(DUP2);
            begin(terminal);
            emit(DUP_X2, SWAP, DUP_X2, POP);
            subject();
            if (terminal == Terminal.SET_ALL) {
                mv.visitTypeInsn(CHECKCAST, Type.getArgumentTypes(descriptor)[0].getDescriptor());
            }
            emit(SWAP);
        }

        private void begin(Terminal terminal) {
            String place = new StackTraceElement(className, method, sourceFile, line).toString();
            String subject = terminal == Terminal.SET_ALL ? OBJECT : "Ljava/util/stream/BaseStream;";
            mv.visitIntInsn(BIPUSH, terminal.ordinal());
            mv.visitLdcInsn(terminal.method() + " at " + place);
            call("begin", "(" + subject + OBJECT + "ILjava/lang/String;)" + OBJECT);
        }

        /** A stream needs no cast afterwards, because the verifier takes any object for any interface. */
        private void subject() {
            call("subject", "(" + OBJECT + OBJECT + ")" + OBJECT);
        }

        private void end(Type result) {
            boolean isReference = result.getSort() >= Type.ARRAY;
            String erased = isReference ? OBJECT : result.getDescriptor();
            call("end", "(" + OBJECT + (result.getSort() == Type.VOID ? "" : erased) + ")" + erased);
            if (isReference) {
                mv.visitTypeInsn(CHECKCAST, result.getInternalName());
            }
        }

        private void call(String hook, String descriptor) {
            mv.visitMethodInsn(INVOKESTATIC, HOOKS, hook, descriptor, false);
        }

        private void emit(int... opcodes) {
            for (int opcode : opcodes) {
                mv.visitInsn(opcode);
            }
        }
    }
}
