package gpujit.internal.kernel;

import gpujit.internal.classes.ClassFiles;
import gpujit.internal.support.Declined;
import org.objectweb.asm.Type;

/**
 * The method that a kernel runs. Its parameters are the captured arguments, the receiver first if it has one, and
 * then the work item's coordinates. Instances are shared by all kernels of one class, and compared by identity.
 */
public final class KernelMethod {
    private final Class<?> owner;
    private final String name;
    private final String descriptor;
    private final int dimensions;
    private final boolean[] isReference;

    KernelMethod(Class<?> owner, String name, String descriptor, boolean isStatic, int captured, int dimensions)
            throws Declined {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.dimensions = dimensions;
        Type[] parameters = Type.getArgumentTypes(descriptor);
        int receivers = isStatic ? 0 : 1;
        if (captured < receivers || receivers + parameters.length != captured + dimensions
                || !Type.INT_TYPE.equals(parameters[captured - receivers])
                || !Type.INT_TYPE.equals(parameters[parameters.length - 1])) {
            throw new Declined(this + " does not take the work item as an int");
        }
        if (!ClassFiles.isOpen(owner)) {
            throw new Declined(owner.getModule() + " does not open " + owner.getPackageName() + " to gpujit");
        }
        if (!ClassFiles.exists(owner)) {
            throw new Declined(owner.getName() + " has no class file");
        }
        isReference = new boolean[captured];
        for (int index = 0; index < captured; index++) {
            isReference[index] = index < receivers || parameters[index - receivers].getSort() >= Type.ARRAY;
        }
    }

    /** Returns the class that declares the method. */
    public Class<?> owner() {
        return owner;
    }

    /** Returns that class's name in a class file's form. */
    public String className() {
        return ClassFiles.internalName(owner);
    }

    /** Returns the method's name. */
    public String name() {
        return name;
    }

    /** Returns the method's descriptor. */
    public String descriptor() {
        return descriptor;
    }

    /** Returns how many coordinates a work item has. */
    public int dimensions() {
        return dimensions;
    }

    /** Tells a captured {@code Integer} from a captured {@code int}, which look alike once boxed. */
    public boolean isReference(int argument) {
        return isReference[argument];
    }

    @Override
    public String toString() {
        return owner.getName() + "." + name;
    }
}
