package gpujit.internal.finish;

import gpujit.internal.classes.ClassFiles;
import gpujit.internal.support.Declined;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** What a class file says of its source, which the daemon does not pass on. Read only when someone looks. */
final class SourceInfo {
    private static final SourceInfo UNKNOWN = new SourceInfo();
    private static final ClassValue<SourceInfo> KNOWN = new ClassValue<>() {
        @Override
        protected SourceInfo computeValue(Class<?> type) {
            return read(type);
        }
    };

    private String fileName;
    private final Map<String, Integer> firstLines = new HashMap<>();

    private SourceInfo() {
    }

    static StackTraceElement element(Position position, Function<String, Class<?>> finder) {
        return new StackTraceElement(position.binaryName(), position.methodName(), of(position, finder).fileName,
                position.line() == 0 ? -1 : position.line());
    }

    /** Returns a position's line, looking it up for a method's entry. */
    static int line(Position position, Function<String, Class<?>> finder) {
        if (position.line() != 0 || position.bytecodeIndex() != 0) {
            return position.line();
        }
        return of(position, finder).firstLines.getOrDefault(position.methodName() + position.descriptor(), 0);
    }

    private static SourceInfo of(Position position, Function<String, Class<?>> finder) {
        Class<?> type = finder.apply(position.className());
        return type == null || !ClassFiles.exists(type) ? UNKNOWN : KNOWN.get(type);
    }

    private static SourceInfo read(Class<?> type) {
        ClassNode node = new ClassNode();
        try {
            new ClassReader(ClassFiles.read(type)).accept(node, ClassReader.SKIP_FRAMES);
        } catch (Declined | IllegalArgumentException unreadable) {
            return UNKNOWN;
        }
        SourceInfo info = new SourceInfo();
        info.fileName = node.sourceFile;
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof LineNumberNode line) {
                    info.firstLines.putIfAbsent(method.name + method.desc, line.line);
                }
            }
        }
        return info;
    }
}
