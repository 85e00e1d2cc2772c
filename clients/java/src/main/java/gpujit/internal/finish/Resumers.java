package gpujit.internal.finish;

import gpujit.internal.resume.Resumer;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** One resumer for each class loader. A resumer refers to its loader, so only that loader's classes hold it firmly. */
final class Resumers {
    private static final Map<ClassLoader, WeakReference<Resumer>> BY_LOADER = new WeakHashMap<>();
    private static final ClassValue<Resumer> BY_CLASS = new ClassValue<>() {
        @Override
        protected Resumer computeValue(Class<?> type) {
            return shared(type.getClassLoader());
        }
    };

    private Resumers() {
    }

    static Resumer of(Class<?> kernelClass) {
        return BY_CLASS.get(kernelClass);
    }

    private static synchronized Resumer shared(ClassLoader loader) {
        WeakReference<Resumer> known = BY_LOADER.get(loader);
        Resumer resumer = known == null ? null : known.get();
        if (resumer == null) {
            resumer = new Resumer(loader);
            BY_LOADER.put(loader, new WeakReference<>(resumer));
        }
        return resumer;
    }
}
