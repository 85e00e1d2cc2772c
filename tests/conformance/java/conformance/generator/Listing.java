package conformance.generator;

import static org.objectweb.asm.Opcodes.*;

import conformance.harness.Deopts;
import conformance.harness.Inputs;
import conformance.harness.Scenario;
import gpujit.Kernel;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Assembles a kernel from the instructions of its one method, whose first locals are the {@link Parameter}s and then
 * the work item. A line is {@code LABEL:}, {@code catch FROM TO HANDLER}, or a mnemonic and its operands:
 *
 * <pre>
 * ldc J -5                   tableswitch DEFAULT LOWEST_KEY LABEL...
 * iinc 300 1000              lookupswitch DEFAULT KEY:LABEL...
 * invokestatic java/lang/Math abs (I)I
 * narrow B                   passes an int through a method that is declared to return a byte, and has no i2b
 * </pre>
 */
final class Listing {
    static final int ITEMS = 83;
    static final int INPUT_LENGTH = 90;
    static final int RESULT_ROWS = 6;

    /** A work item may read all of the first two, and owns its elements of the rest. */
    enum Parameter {
        FIRST(int[].class, in -> in.ints(INPUT_LENGTH)),
        SECOND(int[].class, in -> in.ints(INPUT_LENGTH)),
        LONGS(long[].class, in -> in.longs(ITEMS)),
        FLOATS(float[].class, in -> in.floats(ITEMS)),
        DOUBLES(double[].class, in -> in.doubles(ITEMS)),
        BYTES(byte[].class, in -> in.bytes(ITEMS)),
        BOOLEANS(boolean[].class, in -> in.booleans(ITEMS)),
        RESULTS(long[].class, in -> in.longs(RESULT_ROWS * ITEMS)),
        CAUGHT(Throwable[].class, Inputs::caught);

        private final String descriptor;
        private final Function<Inputs, Object> maker;

        Parameter(Class<?> type, Function<Inputs, Object> maker) {
            descriptor = Type.getDescriptor(type);
            this.maker = maker;
        }
    }

    private static final String BODY = Stream.of(Parameter.values()).map(parameter -> parameter.descriptor)
            .collect(Collectors.joining("", "(", "I)V"));

    private final String name;
    private final ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final Map<String, Label> labels = new HashMap<>();

    private Listing(String name) {
        this.name = name;
    }

    /** Work items may leave the device where they throw, and in a loop that has several entries. */
    static Scenario assemble(String className, String text, Path parent) {
        try {
            Path folder = Files.createTempDirectory(parent, "listing");
            Files.write(folder.resolve(className + ".class"), new Listing(className).write(text.lines().toList()));
            Class<?> type = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Listing.class.getClassLoader())
                    .loadClass(className);
            // This verifies it, so that a fault of the generator's is not taken for a kernel's exception.
            type.getConstructor().newInstance();
            return (in, calls) -> calls.forEach(ITEMS, Deopts.FAILURES_IF_ANY.excusing("unsupported"),
                    instantiate(type, in));
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Kernel instantiate(Class<?> type, Inputs in) {
        try {
            Kernel kernel = (Kernel) type.getConstructor().newInstance();
            for (Parameter parameter : Parameter.values()) {
                type.getField(parameter.name()).set(kernel, parameter.maker.apply(in));
            }
            return kernel;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private byte[] write(List<String> lines) throws ReflectiveOperationException {
        type.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object", new String[] {Type.getInternalName(Kernel.class)});
        type.visitSource(name + ".txt", null);
        method(ACC_PUBLIC, "<init>", "()V", List.of("aload 0", "invokespecial java/lang/Object <init> ()V", "return"));
        for (String letter : List.of("Z", "B", "C", "S")) {
            method(ACC_STATIC, "narrow", "(I)" + letter, List.of("iload 0", "ireturn"));
        }
        method(ACC_STATIC, "body", BODY, lines);
        MethodVisitor run = type.visitMethod(ACC_PUBLIC, "run", "(I)V", null, null);
        for (Parameter parameter : Parameter.values()) {
            type.visitField(ACC_PUBLIC, parameter.name(), parameter.descriptor, null, null);
            run.visitVarInsn(ALOAD, 0);
            run.visitFieldInsn(GETFIELD, name, parameter.name(), parameter.descriptor);
        }
        run.visitVarInsn(ILOAD, 1);
        run.visitMethodInsn(INVOKESTATIC, name, "body", BODY, false);
        run.visitInsn(RETURN);
        run.visitMaxs(0, 0);
        return type.toByteArray();
    }

    private void method(int access, String methodName, String descriptor, List<String> lines)
            throws ReflectiveOperationException {
        MethodVisitor code = type.visitMethod(access, methodName, descriptor, null, null);
        for (int line = 0; line < lines.size(); line++) {
            String[] words = lines.get(line).strip().split(" ");
            if (words[0].endsWith(":")) {
                code.visitLabel(label(words[0].replace(":", "")));
            } else if (words[0].equals("catch")) {
                code.visitTryCatchBlock(label(words[1]), label(words[2]), label(words[3]), null);
            } else {
                Label here = new Label();
                code.visitLabel(here);
                code.visitLineNumber(line + 1, here);
                instruction(code, words);
            }
        }
        code.visitMaxs(0, 0);
    }

    private void instruction(MethodVisitor code, String[] words) throws ReflectiveOperationException {
        if (words[0].equals("narrow")) {
            code.visitMethodInsn(INVOKESTATIC, name, "narrow", "(I)" + words[1], false);
            return;
        }
        int opcode = Opcodes.class.getField(words[0].toUpperCase(Locale.ROOT)).getInt(null);
        switch (opcode) {
            case LDC -> code.visitLdcInsn(constant(words[1], words[2]));
            case IINC -> code.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            case INVOKESTATIC, INVOKESPECIAL -> code.visitMethodInsn(opcode, words[1], words[2], words[3], false);
            case TABLESWITCH -> code.visitTableSwitchInsn(Integer.parseInt(words[2]),
                    Integer.parseInt(words[2]) + words.length - 4, label(words[1]),
                    Arrays.stream(words).skip(3).map(this::label).toArray(Label[]::new));
            case LOOKUPSWITCH -> code.visitLookupSwitchInsn(label(words[1]),
                    Arrays.stream(words).skip(2).mapToInt(pair -> Integer.parseInt(pair.split(":")[0])).toArray(),
                    Arrays.stream(words).skip(2).map(pair -> label(pair.split(":")[1])).toArray(Label[]::new));
            default -> {
                if (words.length == 1) {
                    code.visitInsn(opcode);
                } else if (Character.isDigit(words[1].charAt(0))) {
                    code.visitVarInsn(opcode, Integer.parseInt(words[1]));
                } else {
                    code.visitJumpInsn(opcode, label(words[1]));
                }
            }
        }
    }

    private static Object constant(String letter, String text) {
        return switch (letter) {
            case "I" -> (Object) Integer.valueOf(text);
            case "J" -> Long.valueOf(text);
            case "F" -> Float.valueOf(text);
            default -> Double.valueOf(text);
        };
    }

    private Label label(String labelName) {
        return labels.computeIfAbsent(labelName, unseen -> new Label());
    }
}
