package gpujit.internal.resume;

import java.io.Serializable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Optional;
import org.objectweb.asm.Type;

/** The method behind a serializable lambda, and the values that it has captured. */
final class LambdaBody {
    /** A lambda's class, as far as it is the same for every instance. */
    private record Shape(Method writeReplace, Linker linker) {
    }

    private static final ClassValue<Optional<Shape>> SHAPES = new ClassValue<>() {
        @Override
        protected Optional<Shape> computeValue(Class<?> type) {
            try {
                Method writeReplace = type.getDeclaredMethod("writeReplace");
                return Optional.of(new Shape(writeReplace, new Linker(type)))
                        .filter(shape -> type.isSynthetic() && writeReplace.trySetAccessible());
            } catch (NoSuchMethodException notLambda) {
                return Optional.empty();
            }
        }
    };

    private final SerializedLambda lambda;
    private final Linker linker;

    private LambdaBody(SerializedLambda lambda, Linker linker) {
        this.lambda = lambda;
        this.linker = linker;
    }

    /** Returns null for any other object. */
    static LambdaBody of(Object object) {
        if (!(object instanceof Serializable) || !object.getClass().isHidden()) {
            return null;
        }
        Shape shape = SHAPES.get(object.getClass()).orElse(null);
        try {
            return shape != null && shape.writeReplace().invoke(object) instanceof SerializedLambda lambda
                    ? new LambdaBody(lambda, shape.linker()) : null;
        } catch (ReflectiveOperationException notLambda) {
            return null;
        }
    }

    boolean isCalledBy(String name, String descriptor) {
        return lambda.getFunctionalInterfaceMethodName().equals(name)
                && lambda.getFunctionalInterfaceMethodSignature().equals(descriptor);
    }

    /** Takes the lambda and then its arguments. Returns null if the JVM must make the call. */
    Callee select(Object[] operands) {
        int kind = lambda.getImplMethodKind();
        if (kind == MethodHandleInfo.REF_newInvokeSpecial) {
            return null;
        }
        try {
            return Callees.selectMethod(linker.resolveClass(lambda.getImplClass()), lambda.getImplMethodName(),
                    lambda.getImplMethodSignature(),
                    kind == MethodHandleInfo.REF_invokeVirtual || kind == MethodHandleInfo.REF_invokeInterface,
                    bodyOperands(operands));
        } catch (Fault unconvertible) {
            return null;
        }
    }

    private Object[] bodyOperands(Object[] operands) throws Fault {
        Type[] given = Type.getArgumentTypes(lambda.getFunctionalInterfaceMethodSignature());
        Type[] checked = Type.getArgumentTypes(lambda.getInstantiatedMethodType());
        Type[] wanted = MethodCode.operandTypes(
                lambda.getImplMethodSignature(), lambda.getImplMethodKind() == MethodHandleInfo.REF_invokeStatic);
        Object[] converted = new Object[wanted.length];
        int captured = lambda.getCapturedArgCount();
        for (int i = 0; i < captured; i++) {
            Object value = lambda.getCapturedArg(i);
            converted[i] = Conversions.isReference(wanted[i]) ? value : Conversions.word(value);
        }
        for (int i = 0; i < given.length; i++) {
            Object value = Conversions.convert(operands[1 + i], given[i], checked[i], linker);
            converted[captured + i] = Conversions.convert(value, checked[i], wanted[captured + i], linker);
        }
        return converted;
    }
}
