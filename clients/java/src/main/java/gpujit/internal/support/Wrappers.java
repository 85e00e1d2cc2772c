package gpujit.internal.support;

/** Recognises gpujit's own kernels, which call the user's functions and are otherwise no concern of the user's. */
public final class Wrappers {
    private Wrappers() {
    }

    /** Takes a class's name as {@link Class#getName} gives it. */
    public static boolean include(String className) {
        return className.startsWith("gpujit.internal.wrapper.");
    }
}
