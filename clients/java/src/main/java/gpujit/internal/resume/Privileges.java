package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.UUID;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Lets the interpreter act as a kernel's class. Where a private lookup falls short, it uses a <em>forwarder</em>:
 * a generated class beside the kernel's, which makes one call.
 */
final class Privileges {
    private static final String FORWARD = "forward";
    private static final MethodType LOOKUP_TYPE = MethodType.methodType(Lookup.class);

    private static final ClassValue<Lookup> LOOKUPS = new ClassValue<>() {
        @Override
        protected Lookup computeValue(Class<?> type) {
            try {
                return createLookup(type);
            } catch (Error e) {
                throw e;
            } catch (Throwable e) {
                throw new IllegalStateException(
                        "Cannot act for " + type.getName() + ": its module must open the package to gpujit", e);
            }
        }
    };

    private Privileges() {
    }

    /** A lookup with full privilege in a class. */
    static Lookup lookupIn(Class<?> type) {
        return LOOKUPS.get(type);
    }

    /** Finds a static, virtual or interface method, even one that asks who called it. */
    static MethodHandle findMethod(Lookup lookup, Class<?> holder, String name, MethodType type, boolean isStatic)
            throws ReflectiveOperationException {
        if (holder == MethodHandles.class && name.equals("lookup") && type.equals(LOOKUP_TYPE)) {
            return MethodHandles.constant(Lookup.class, lookup);
        }
        if (holder.isArray()) {
            // Java 17's lookup takes an array's clone() for Object's protected one, and narrows the receiver.
            return callFromNestmate(lookup, holder, name, type, isStatic);
        }
        try {
            return isStatic ? lookup.findStatic(holder, name, type) : lookup.findVirtual(holder, name, type);
        } catch (IllegalAccessException refused) {
            // Only a class's original lookup may find a caller-sensitive method. If the method is truly out of reach,
            // the call will say so.
            return callFromNestmate(lookup, holder, name, type, isStatic);
        }
    }

    /** A nestmate is the nearest caller to be had: it has the class's loader, module and private access. */
    private static MethodHandle callFromNestmate(
            Lookup lookup, Class<?> holder, String name, MethodType type, boolean isStatic)
            throws ReflectiveOperationException {
        byte[] classFile = forwarder(lookup.lookupClass(), holder, name, type, isStatic);
        Lookup nestmate = lookup.defineHiddenClass(classFile, true, Lookup.ClassOption.NESTMATE);
        return nestmate.findStatic(nestmate.lookupClass(), FORWARD, withReceiver(type, holder, isStatic));
    }

    private static Lookup createLookup(Class<?> type) throws Throwable {
        Privileges.class.getModule().addReads(type.getModule());
        Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        if (lookup.hasFullPrivilegeAccess()) {
            return lookup;
        }
        // From another module, which any other loader is, a lookup cannot create lambdas. One made inside it can.
        Class<?> insider = lookup.defineClass(forwarder(type, MethodHandles.class, "lookup", LOOKUP_TYPE, true));
        Lookup inside = (Lookup) lookup.findStatic(insider, FORWARD, LOOKUP_TYPE).invokeExact();
        return MethodHandles.privateLookupIn(type, inside);
    }

    private static byte[] forwarder(Class<?> beside, Class<?> holder, String name, MethodType type, boolean isStatic) {
        String className = Type.getInternalName(beside) + "$Forwarder$" + UUID.randomUUID();
        String descriptor = withReceiver(type, holder, isStatic).descriptorString();
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_FINAL | ACC_SYNTHETIC, className, null, Type.getInternalName(Object.class), null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, FORWARD, descriptor, null, null);
        int local = 0;
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            code.visitVarInsn(parameter.getOpcode(ILOAD), local);
            local += parameter.getSize();
        }
        int dispatch = holder.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
        code.visitMethodInsn(isStatic ? INVOKESTATIC : dispatch, Type.getInternalName(holder), name,
                type.descriptorString(), holder.isInterface());
        code.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    private static MethodType withReceiver(MethodType type, Class<?> holder, boolean isStatic) {
        return isStatic ? type : type.insertParameterTypes(0, holder);
    }
}
