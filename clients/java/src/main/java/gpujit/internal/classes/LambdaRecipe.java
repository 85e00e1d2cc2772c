package gpujit.internal.classes;

import gpujit.internal.support.Declined;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicReference;
import org.objectweb.asm.Handle;

/**
 * What {@code LambdaMetafactory} was told when it made a lambda's class. Only an instance can reveal that.
 *
 * @param erased the descriptor of the interface's method
 * @param instantiated the same, with the type arguments that the lambda has
 */
public record LambdaRecipe(String interfaceName, String methodName, String erased, String instantiated, Handle body) {
    private static final ClassValue<AtomicReference<Method>> WRITE_REPLACE = holders();
    private static final ClassValue<AtomicReference<LambdaRecipe>> LEARNT = holders();

    /** Takes apart an object of a hidden class. */
    public static SerializedLambda reveal(Object lambda) throws Declined {
        Class<?> type = lambda.getClass();
        if (!(lambda instanceof Serializable)) {
            SerializedLambda seen = Witness.current().reveal(lambda);
            if (seen == null) {
                throw notLambda(type);
            }
            return seen;
        }
        try {
            AtomicReference<Method> writeReplace = WRITE_REPLACE.get(type);
            if (writeReplace.get() == null) {
                Method method = type.getDeclaredMethod("writeReplace");
                Witness.current().open(type);
                method.setAccessible(true);
                writeReplace.set(method);
            }
            return (SerializedLambda) writeReplace.get().invoke(lambda);
        } catch (InaccessibleObjectException closed) {
            throw new Declined(type.getModule() + " does not open " + type.getPackageName() + " to gpujit");
        } catch (ReflectiveOperationException | ClassCastException unlike) {
            throw notLambda(type);
        }
    }

    /** Learns the recipe of an object's class, if it has one. This must precede the naming of the class. */
    public static void learnFrom(Object object) {
        Class<?> type = object.getClass();
        if (!type.isHidden() || !type.isSynthetic() || of(type) != null) {
            return;
        }
        try {
            SerializedLambda lambda = reveal(object);
            Class<?> owner = ClassFiles.load(lambda.getImplClass(), type.getClassLoader());
            Handle body = new Handle(lambda.getImplMethodKind(), lambda.getImplClass(), lambda.getImplMethodName(),
                    lambda.getImplMethodSignature(), owner != null && owner.isInterface());
            LEARNT.get(type).set(new LambdaRecipe(lambda.getFunctionalInterfaceClass(),
                    lambda.getFunctionalInterfaceMethodName(), lambda.getFunctionalInterfaceMethodSignature(),
                    lambda.getInstantiatedMethodType(), body));
        } catch (Declined secret) {
            // The class gets a plain stand-in, and calls of it deoptimize.
        }
    }

    /** Returns null if none has been learnt. */
    static LambdaRecipe of(Class<?> type) {
        return type.isHidden() ? LEARNT.get(type).get() : null;
    }

    private static Declined notLambda(Class<?> type) {
        return new Declined(type.getName() + " is a hidden class, and not a serializable lambda");
    }

    private static <T> ClassValue<AtomicReference<T>> holders() {
        return new ClassValue<>() {
            @Override
            protected AtomicReference<T> computeValue(Class<?> type) {
                return new AtomicReference<>();
            }
        };
    }
}
