package gpujit.internal.resume;

/** A class's module and loader, in the words of HotSpot's messages. */
final class ClassOrigin {
    private ClassOrigin() {
    }

    /** For example {@code unnamed module of loader 'app'}. */
    static String describe(Class<?> type) {
        return describe(type.getModule()) + " of loader " + describe(type.getClassLoader());
    }

    /** Whether this is the bootstrap, platform or application class loader. */
    static boolean isBuiltIn(ClassLoader loader) {
        return loader == null || loader.getClass().getName().startsWith("jdk.internal.loader.ClassLoaders$");
    }

    private static String describe(Module module) {
        if (!module.isNamed()) {
            return "unnamed module";
        }
        String name = module.getName();
        boolean partOfJdk = isBuiltIn(module.getClassLoader()) && (name.startsWith("java.") || name.startsWith("jdk."));
        return "module " + (partOfJdk ? name : module.getDescriptor().toNameAndVersion());
    }

    private static String describe(ClassLoader loader) {
        if (loader == null) {
            return "'bootstrap'";
        }
        String name = loader.getName() == null ? loader.getClass().getName() : "'" + loader.getName() + "'";
        return isBuiltIn(loader) ? name : name + " @" + Integer.toHexString(System.identityHashCode(loader));
    }
}
