package gpujit.internal.resume;

import gpujit.internal.classes.LambdaRecipe;
import gpujit.internal.support.Declined;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import org.objectweb.asm.Type;

/** The method behind a lambda that can be taken apart, and the values that it has captured. */
final class LambdaBody {
    private static final ClassValue<Linker> LINKERS = new ClassValue<>() {
        @Override
        protected Linker computeValue(Class<?> type) {
            return new Linker(type);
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
        if (object == null || !object.getClass().isHidden() || !object.getClass().isSynthetic()) {
            return null;
        }
        try {
            return new LambdaBody(LambdaRecipe.reveal(object), LINKERS.get(object.getClass()));
        } catch (Declined secret) {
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
