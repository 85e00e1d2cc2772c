package conformance;

import static conformance.harness.Conformance.check;

import conformance.harness.Deopts;
import conformance.harness.Javac;
import conformance.harness.Setup;
import gpujit.Kernel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A loop with two entries, which other compilers than javac may write. */
class IrreducibleLoopTest {
    private static final String PLACEHOLDER = "class Tangle { static int count(int n, int side) { return 0; } }";
    private static final String CALLER = """
            public class Caller implements conformance.harness.Setup<gpujit.Kernel> {
                public gpujit.Kernel build(conformance.harness.Inputs in) {
                    int[] out = in.ints(conformance.harness.Conformance.N);
                    return i -> out[i] = ++out[i] + Tangle.count(i % 5 == 0 ? 20 + i : 0, i & 1);
                }
            }
            """;

    @Test
    void onlyItemsThatGoAroundLeaveTheDevice(@TempDir Path folder) throws Exception {
        ClassLoader loader = Javac.compile(Map.of("Caller", CALLER, "Tangle", PLACEHOLDER), folder);
        Files.write(Path.of(loader.getResource("Tangle.class").toURI()), tangle());
        Setup<?> setup = (Setup<?>) loader.loadClass("Caller").getConstructor().newInstance();
        check(Deopts.where("unsupported", i -> i % 5 == 0), in -> (Kernel) setup.build(in));
    }

    /** Takes 3 and 4 from n by turns until it is negative, starting with the side that is given. */
    private static byte[] tangle() {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        type.visit(Opcodes.V17, 0, "Tangle", null, "java/lang/Object", null);
        MethodVisitor code = type.visitMethod(Opcodes.ACC_STATIC, "count", "(II)I", null, null);
        Label[] sides = {new Label(), new Label()};
        code.visitVarInsn(Opcodes.ILOAD, 1);
        code.visitJumpInsn(Opcodes.IFNE, sides[1]);
        for (int side = 0; side < sides.length; side++) {
            code.visitLabel(sides[side]);
            code.visitIincInsn(0, -3 - side);
            code.visitVarInsn(Opcodes.ILOAD, 0);
            code.visitJumpInsn(Opcodes.IFGE, sides[1 - side]);
            code.visitVarInsn(Opcodes.ILOAD, 0);
            code.visitInsn(Opcodes.IRETURN);
        }
        code.visitMaxs(0, 0);
        return type.toByteArray();
    }
}
