package gpujit.internal.kernel;

/** Code that suits one call, and that call's arguments as the code takes them. */
public final class Invocation {
    private final BoundKernel kernel;
    private final ArgumentValues values;
    private final Family family;
    private final Variant variant;

    Invocation(BoundKernel kernel, ArgumentValues values, Family family, Variant variant) {
        this.kernel = kernel;
        this.values = values;
        this.family = family;
        this.variant = variant;
    }

    /** Returns the kernel as the user gave it. */
    public BoundKernel kernel() {
        return kernel;
    }

    /** Returns the captured and the derived arguments. */
    public ArgumentValues values() {
        return values;
    }

    /** Returns the code. */
    public CompiledKernel code() {
        return variant.code();
    }

    /** Returns what earlier calls needed. */
    public Appetite appetite() {
        return family.appetite();
    }

    /** Forgets the code, which the worker has dropped. */
    public void forget() {
        family.remove(variant);
    }

    Family family() {
        return family;
    }

    Variant variant() {
        return variant;
    }
}
