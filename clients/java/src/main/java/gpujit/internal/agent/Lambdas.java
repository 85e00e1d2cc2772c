package gpujit.internal.agent;

import gpujit.internal.classes.ClassFiles;
import gpujit.internal.support.Unchecked;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What each of the application's lambdas was linked from. Few will ever be kernels, so linking only keeps its
 * arguments, and the work of matching them with a class waits until someone asks.
 */
final class Lambdas {
    /** By nest, which is all that a lambda's class tells of where it came from. */
    private static final ClassValue<Queue<Linkage>> LINKED = new ClassValue<>() {
        @Override
        protected Queue<Linkage> computeValue(Class<?> host) {
            return new ConcurrentLinkedQueue<>();
        }
    };

    /** A call site, and what {@code LambdaMetafactory} made it from. */
    record Linkage(CallSite site, MethodHandles.Lookup caller, String name, MethodType erased, MethodHandle body,
            MethodType instantiated) {
    }

    private Lambdas() {
    }

    static void note(Linkage linkage) {
        LINKED.get(linkage.caller().lookupClass().getNestHost()).add(linkage);
    }

    /** Returns the form that a lambda would have had if it were serializable, or null if it was linked unseen. */
    static SerializedLambda reveal(Object lambda) {
        Shape shape = Shape.KNOWN.get(lambda.getClass()).orElse(null);
        return shape == null ? null : shape.describe(lambda);
    }

    /** A lambda's class. */
    private record Shape(Linkage linkage, MethodHandleInfo body, Field[] captured) {
        static final ClassValue<Optional<Shape>> KNOWN = new ClassValue<>() {
            @Override
            protected Optional<Shape> computeValue(Class<?> type) {
                return Optional.ofNullable(type.isHidden() && ClassFiles.isOpen(type) ? find(type) : null);
            }
        };

        private static Shape find(Class<?> type) {
            Field[] captured = new Field[type.getDeclaredFields().length];
            Class<?>[] types = new Class<?>[captured.length];
            try {
                for (int index = 0; index < captured.length; index++) {
                    captured[index] = type.getDeclaredField("arg$" + (index + 1));
                    captured[index].setAccessible(true);
                    types[index] = captured[index].getType();
                }
            } catch (NoSuchFieldException notLambda) {
                return null;
            }
            for (Linkage linkage : LINKED.get(type.getNestHost())) {
                MethodType factory = linkage.site().type();
                if (factory.returnType().isAssignableFrom(type) && Arrays.equals(factory.parameterArray(), types)
                        && blankInstance(linkage.site()).getClass() == type) {
                    return new Shape(linkage, linkage.caller().revealDirect(linkage.body()), captured);
                }
            }
            return null;
        }

        /** Only an instance shows a site's class. Making one runs none of the application's code. */
        private static Object blankInstance(CallSite site) {
            Object[] zeros = new Object[site.type().parameterCount()];
            for (int index = 0; index < zeros.length; index++) {
                zeros[index] = Array.get(Array.newInstance(site.type().parameterType(index), 1), 0);
            }
            try {
                return site.getTarget().invokeWithArguments(zeros);
            } catch (Throwable thrown) {
                throw Unchecked.rethrow(thrown);
            }
        }

        SerializedLambda describe(Object lambda) {
            Object[] values = new Object[captured.length];
            for (int index = 0; index < values.length; index++) {
                values[index] = Internals.read(captured[index], lambda);
            }
            return new SerializedLambda(linkage.caller().lookupClass(),
                    ClassFiles.internalName(linkage.site().type().returnType()), linkage.name(),
                    linkage.erased().descriptorString(), body.getReferenceKind(),
                    ClassFiles.internalName(body.getDeclaringClass()), body.getName(),
                    body.getMethodType().descriptorString(), linkage.instantiated().descriptorString(), values);
        }
    }
}
