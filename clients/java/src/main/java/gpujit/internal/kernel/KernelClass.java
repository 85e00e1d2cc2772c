package gpujit.internal.kernel;

import gpujit.Kernel;
import gpujit.Kernel2D;
import gpujit.internal.classes.ClassFiles;
import gpujit.internal.classes.LambdaRecipe;
import gpujit.internal.support.Declined;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;

/**
 * Finds the method and the captured values behind the kernels of one class, be it a lambda's or an ordinary one.
 *
 * <p>What is learnt hangs from the class that it is about, in a {@link ClassValue}, so it keeps no loader alive.
 */
public final class KernelClass {
    private static final ClassValue<KernelClass> ONE_DIMENSION = cache(1);
    private static final ClassValue<KernelClass> TWO_DIMENSIONS = cache(2);

    private final Class<?> type;
    private final int dimensions;
    /** Filled in from the first instance. */
    private volatile ClassValue<Target> targets;

    /** The method for one class of receiver, or else why there is none. */
    private record Target(KernelMethod method, Declined declined) {
        /** The receiver is a lambda, to which the kernel only passes the work item, as {@code body::accept} does. */
        static final Target RECEIVER = new Target(null, null);
    }

    private KernelClass(Class<?> type, int dimensions) {
        this.type = type;
        this.dimensions = dimensions;
    }

    /** Takes apart a {@link Kernel} or, with two dimensions, a {@link Kernel2D}. */
    public static BoundKernel bind(Object kernel, int dimensions) throws Declined {
        return (dimensions == 1 ? ONE_DIMENSION : TWO_DIMENSIONS).get(kernel.getClass()).bind(kernel);
    }

    private BoundKernel bind(Object kernel) throws Declined {
        SerializedLambda lambda = type.isHidden() ? LambdaRecipe.reveal(kernel) : null;
        Object[] arguments = lambda == null ? new Object[] {kernel} : captured(lambda);
        if (targets == null) {
            learn(lambda == null ? runMethod() : implementation(lambda));
        }
        boolean hasReceiver = lambda == null || isVirtual(lambda.getImplMethodKind()) && arguments.length > 0;
        Target target = targets.get(hasReceiver && arguments[0] != null ? arguments[0].getClass() : type);
        if (target.declined() != null) {
            throw target.declined();
        }
        return target == Target.RECEIVER ? bind(arguments[0], dimensions) : new BoundKernel(target.method(), arguments);
    }

    private synchronized void learn(Reference reference) {
        if (targets == null) {
            targets = new Targets(reference, dimensions);
        }
    }

    private Reference runMethod() {
        return new Reference(MethodHandleInfo.REF_invokeInterface, dimensions == 1 ? Kernel.class : Kernel2D.class,
                "run", runDescriptor(dimensions), 1);
    }

    private static String runDescriptor(int dimensions) {
        return dimensions == 1 ? "(I)V" : "(II)V";
    }

    private Reference implementation(SerializedLambda lambda) throws Declined {
        Class<?> declarer = ClassFiles.load(lambda.getImplClass(), type.getClassLoader());
        if (declarer == null) {
            throw new Declined(lambda.getImplClass() + " cannot be found by name");
        }
        return new Reference(lambda.getImplMethodKind(), declarer, lambda.getImplMethodName(),
                lambda.getImplMethodSignature(), lambda.getCapturedArgCount());
    }

    private static Object[] captured(SerializedLambda lambda) {
        Object[] arguments = new Object[lambda.getCapturedArgCount()];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = lambda.getCapturedArg(index);
        }
        return arguments;
    }

    private static boolean isVirtual(int kind) {
        return kind == MethodHandleInfo.REF_invokeVirtual || kind == MethodHandleInfo.REF_invokeInterface;
    }

    private static ClassValue<KernelClass> cache(int dimensions) {
        return new ClassValue<>() {
            @Override
            protected KernelClass computeValue(Class<?> type) {
                return new KernelClass(type, dimensions);
            }
        };
    }

    /** A method as a call names it, before dispatch. */
    private record Reference(int kind, Class<?> declarer, String name, String descriptor, int captured) {
    }

    /** The targets of one reference by the receiver's class, or by the kernel's own if there is no receiver. */
    private static final class Targets extends ClassValue<Target> {
        private final Reference reference;
        private final int dimensions;

        Targets(Reference reference, int dimensions) {
            this.reference = reference;
            this.dimensions = dimensions;
        }

        @Override
        protected Target computeValue(Class<?> receiver) {
            try {
                Class<?> owner = owner(receiver);
                if (owner.isHidden() && reference.descriptor().equals(runDescriptor(dimensions))) {
                    return Target.RECEIVER;
                }
                return new Target(new KernelMethod(owner, reference.name(), reference.descriptor(),
                        reference.kind() == MethodHandleInfo.REF_invokeStatic, reference.captured(), dimensions), null);
            } catch (Declined declined) {
                return new Target(null, declined);
            }
        }

        private Class<?> owner(Class<?> receiver) throws Declined {
            if (reference.kind() == MethodHandleInfo.REF_newInvokeSpecial) {
                throw new Declined("the kernel is a constructor of " + reference.declarer().getName());
            }
            if (!isVirtual(reference.kind()) || !reference.declarer().isAssignableFrom(receiver)) {
                return reference.declarer();
            }
            return Dispatch.select(receiver, reference.declarer(), reference.name(), reference.descriptor())
                    .getDeclaringClass();
        }
    }
}
