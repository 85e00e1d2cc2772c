package gpujit.internal.resume;

import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import gpujit.internal.resume.samples.ExceptionSamples;
import gpujit.internal.resume.samples.NullSamples;
import gpujit.internal.resume.samples.ObjectSamples;
import gpujit.internal.resume.samples.PrimitiveSamples;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.objectweb.asm.Type;

/**
 * Runs each sample on the JVM and in the interpreter, and compares what they did.
 *
 * <p>A sample is a method whose first parameter is a log. A second one selects among its variants, and a third is null.
 */
class InterpreterTest {
    private static final int VARIANTS = 25;

    @TestFactory
    Stream<DynamicTest> inAnotherModule() {
        return compare(new SampleLoader(true), new SampleLoader(true),
                PrimitiveSamples.class, ObjectSamples.class, ExceptionSamples.class, NullSamples.class);
    }

    @TestFactory
    Stream<DynamicTest> inOurOwnModule() {
        ClassLoader loader = getClass().getClassLoader();
        return compare(loader, loader, PrimitiveSamples.class, ObjectSamples.class);
    }

    @TestFactory
    Stream<DynamicTest> withoutLocalVariableTable() {
        return compare(new SampleLoader(false), new SampleLoader(false), NullSamples.class);
    }

    private static Stream<DynamicTest> compare(ClassLoader reference, ClassLoader interpreted, Class<?>... classes) {
        Resumer resumer = new Resumer(interpreted);
        return Arrays.stream(classes)
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> method.getParameterCount() > 0 && method.getParameterTypes()[0] == List.class)
                .map(sample -> dynamicTest(sample.getName(), () -> {
                    for (int i = 0; i < (sample.getParameterCount() > 1 ? VARIANTS : 1); i++) {
                        int variant = i;
                        assertIterableEquals(
                                Transcript.of(log -> invoke(copyIn(reference, sample), log, variant)),
                                Transcript.of(log -> interpret(resumer, copyIn(interpreted, sample), log, variant)),
                                sample.getName() + ", variant " + variant);
                    }
                }));
    }

    private static Method copyIn(ClassLoader loader, Method sample) throws ReflectiveOperationException {
        Class<?> type = loader.loadClass(sample.getDeclaringClass().getName());
        return type.getDeclaredMethod(sample.getName(), sample.getParameterTypes());
    }

    private static void invoke(Method sample, List<Object> log, int variant) throws ReflectiveOperationException {
        sample.setAccessible(true);
        sample.invoke(receiver(sample), arguments(sample, log, variant));
    }

    private static void interpret(Resumer resumer, Method sample, List<Object> log, int variant) throws Throwable {
        List<Object> locals = new ArrayList<>(Arrays.asList(arguments(sample, log, variant)));
        Object receiver = receiver(sample);
        if (receiver != null) {
            locals.add(0, receiver);
        }
        Frames.resume(resumer, List.of(new Frame(Type.getInternalName(sample.getDeclaringClass()), sample.getName(),
                Type.getMethodDescriptor(sample), 0, locals.toArray(), new Object[0])));
    }

    private static Object[] arguments(Method sample, List<Object> log, int variant) {
        return Arrays.copyOf(new Object[] {log, variant}, sample.getParameterCount());
    }

    private static Object receiver(Method sample) throws ReflectiveOperationException {
        if (Modifier.isStatic(sample.getModifiers())) {
            return null;
        }
        Constructor<?> constructor = sample.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }
}
