package gpujit.internal.resume;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.ConstantBootstraps;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Compares the interpreter with the JVM on bytecode that javac does not write for Java 17. */
class AssembledCodeTest {
    private static final String DESCRIPTOR = "(Ljava/util/List;)V";

    @ParameterizedTest
    @ValueSource(ints = {NOP, POP, POP2, DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2, SWAP})
    void stackRearrangements(int opcode) {
        assertReturnsAlike(V17, code -> {
            for (int value = 0; value < 8; value++) {
                code.visitIntInsn(BIPUSH, value);
            }
            code.visitInsn(opcode);
            for (int word = 0; word < 6; word++) {
                logInt(code);
            }
        });
    }

    @Test
    void subroutinesAndWideLocals() {
        assertReturnsAlike(V1_4, code -> {
            Label subroutine = new Label();
            code.visitInsn(ICONST_1);
            code.visitVarInsn(ISTORE, 300);
            code.visitJumpInsn(JSR, subroutine);
            code.visitJumpInsn(JSR, subroutine);
            code.visitVarInsn(ILOAD, 300);
            logInt(code);
            code.visitInsn(RETURN);
            code.visitLabel(subroutine);
            code.visitVarInsn(ASTORE, 400);
            code.visitIincInsn(300, -1000);
            code.visitVarInsn(RET, 400);
        });
    }

    @Test
    void handleTypeAndDynamicConstants() {
        Handle invoke = bootstrap(ConstantBootstraps.class, "invoke");
        Handle parseLong = new Handle(H_INVOKESTATIC, "java/lang/Long", "parseLong", "(Ljava/lang/String;)J", false);
        Handle charAt = new Handle(H_INVOKEVIRTUAL, "java/lang/String", "charAt", "(I)C", false);
        Handle create = new Handle(H_NEWINVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        assertReturnsAlike(V17, code -> {
            for (Object constant : List.of(parseLong, Type.getMethodType("(I[J)V"), new ConstantDynamic(
                    "none", "Ljava/lang/String;", bootstrap(ConstantBootstraps.class, "nullConstant")))) {
                code.visitLdcInsn(constant);
                log(code);
            }
            code.visitLdcInsn(new ConstantDynamic("wide", "J", invoke, parseLong, "12345678901"));
            code.visitInsn(L2I);
            logInt(code);
            code.visitLdcInsn(new ConstantDynamic("narrow", "C", invoke, charAt, "\uFFFE", 0));
            logInt(code);
            ConstantDynamic once = new ConstantDynamic("once", "Ljava/lang/Object;", invoke, create);
            code.visitLdcInsn(once);
            code.visitLdcInsn(once);
            code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Object", "equals", "(Ljava/lang/Object;)Z", false);
            logInt(code);
        });
    }

    @Test
    void patternSwitch() throws ClassNotFoundException {
        assumeTrue(Runtime.version().feature() >= 21, "Pattern switches are a preview before Java 21");
        Handle typeSwitch = bootstrap(Class.forName("java.lang.runtime.SwitchBootstraps"), "typeSwitch");
        assertReturnsAlike(V17, code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(ICONST_0);
            code.visitInvokeDynamicInsn("typeSwitch", "(Ljava/lang/Object;I)I", typeSwitch,
                    Type.getType(String.class), Type.getType(List.class));
            logInt(code);
        });
    }

    @Test
    void monitorsExitedInTheOrderOfEntry() {
        assertReturnsAlike(V17, code -> {
            for (int opcode : new int[] {MONITORENTER, MONITOREXIT}) {
                code.visitVarInsn(ALOAD, 0);
                code.visitInsn(opcode);
                code.visitLdcInsn("second");
                code.visitInsn(opcode);
            }
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z", false);
            logInt(code);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {MONITORENTER, MONITOREXIT})
    void unbalancedMonitors(int opcode) {
        assertFailsAlike(IllegalMonitorStateException.class, code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitInsn(opcode);
        });
    }

    @Test
    void referencesThatDoNotLink() {
        assertFailsAlike(NoClassDefFoundError.class, code -> code.visitTypeInsn(NEW, "Absent"));
        assertFailsAlike(InstantiationError.class, code -> code.visitTypeInsn(NEW, "java/lang/Number"));
        assertFailsAlike(NoSuchFieldError.class, code -> code.visitFieldInsn(GETSTATIC, "java/lang/Math", "no", "I"));
        assertFailsAlike(NoSuchMethodError.class,
                code -> code.visitMethodInsn(INVOKESTATIC, "java/lang/Math", "no", "()V", false));
        assertFailsAlike(IllegalAccessError.class,
                code -> code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "registerNatives", "()V", false));
        assertFailsAlike(BootstrapMethodError.class, code -> code.visitLdcInsn(
                new ConstantDynamic("none", "I", bootstrap(ConstantBootstraps.class, "nullConstant"))));
    }

    private static void assertReturnsAlike(int version, Consumer<MethodVisitor> body) {
        List<String> expected = onJvm(assemble(version, body));
        assertEquals("java.lang.String[returned]", expected.get(expected.size() - 1));
        assertEquals(expected, interpreted(assemble(version, body)));
    }

    /** Linkage errors are worded differently from one JVM release to the next, so only their class is compared. */
    private static void assertFailsAlike(Class<? extends Throwable> error, Consumer<MethodVisitor> body) {
        Class<?> type = assemble(V17, body);
        for (List<String> transcript : List.of(onJvm(type), interpreted(type))) {
            assertEquals(error.getName(), transcript.get(0).split("[:\\[\n]")[0], transcript.toString());
        }
    }

    private static List<String> onJvm(Class<?> type) {
        return Transcript.of(log -> type.getMethod("run", List.class).invoke(null, log));
    }

    private static List<String> interpreted(Class<?> type) {
        return Transcript.of(log -> Frames.resume(new Resumer(type.getClassLoader()),
                List.of(new Frame(type.getName(), "run", DESCRIPTOR, 0, new Object[] {log}, new Object[0]))));
    }

    private static Class<?> assemble(int version, Consumer<MethodVisitor> body) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(version, ACC_PUBLIC, "Assembled", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", DESCRIPTOR, null, null);
        body.accept(code);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        return new SampleLoader(true).add("Assembled", writer.toByteArray());
    }

    private static Handle bootstrap(Class<?> holder, String name) {
        Method method = Arrays.stream(holder.getMethods()).filter(m -> m.getName().equals(name)).findAny().get();
        return new Handle(H_INVOKESTATIC, Type.getInternalName(holder), name, Type.getMethodDescriptor(method), false);
    }

    private static void logInt(MethodVisitor code) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
        log(code);
    }

    private static void log(MethodVisitor code) {
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(SWAP);
        code.visitMethodInsn(INVOKEINTERFACE, "java/util/List", "add", "(Ljava/lang/Object;)Z", true);
        code.visitInsn(POP);
    }
}
