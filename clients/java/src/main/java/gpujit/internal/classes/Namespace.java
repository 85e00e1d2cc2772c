package gpujit.internal.classes;

import gpujit.internal.support.Declined;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The classes of one compilation. The daemon knows a class by its name alone, but a kernel may reach those of many
 * loaders, and hidden ones, which have no name that a class file could use. So each gets one name here, and a name
 * with two meanings declines the kernel.
 *
 * <p>One thread fills a namespace. Once that is done, any may {@link #find} in it.
 */
public final class Namespace {
    private static final String LAMBDA = "$$Lambda";

    private final Map<String, Class<?>> classes = new HashMap<>();
    private final Map<Class<?>, String> names = new HashMap<>();
    /** Leaves out the JDK's, whose classes every other loader sees. */
    private final Map<ClassLoader, List<Class<?>>> byLoader = new LinkedHashMap<>();

    /** Takes in a class with all its supertypes, and returns its name. An array's is its descriptor. */
    public String add(Class<?> type) throws Declined {
        Class<?> element = type;
        while (element.isArray()) {
            element = element.getComponentType();
        }
        Deque<Class<?>> waiting = new ArrayDeque<>();
        // Here and in enter, the shorter ways would each link a lambda, and delay the first call.
        waiting.add(element);
        while (!waiting.isEmpty()) {
            Class<?> next = waiting.pop();
            if (!next.isPrimitive() && !names.containsKey(next)) {
                enter(next);
                for (Class<?> implemented : next.getInterfaces()) {
                    waiting.add(implemented);
                }
                if (next.getSuperclass() != null) {
                    waiting.add(next.getSuperclass());
                }
            }
        }
        return type.isArray() ? ClassFiles.internalName(type) : names.get(type);
    }

    /** Takes in and returns the class that the others mean by this name, or returns null if there is none. */
    public Class<?> resolve(String name) throws Declined {
        if (name.startsWith("[")) {
            Class<?> element = name.startsWith("[L") ? resolve(name.substring(2, name.length() - 1))
                    : name.startsWith("[[") ? resolve(name.substring(1)) : null;
            return element == null ? ClassFiles.load(name, null) : element.arrayType();
        }
        Class<?> type = classes.get(name);
        if (type != null) {
            return type;
        }
        for (ClassLoader loader : byLoader.keySet()) {
            Class<?> candidate = ClassFiles.load(name, loader);
            if (candidate != null && candidate != type && (type == null || isMentioned(name, loader))) {
                type = candidate;
            }
        }
        if (type != null) {
            add(type);
        }
        return type;
    }

    /** Returns the class of this name, even one that the compiler never asked for, or null. */
    public Class<?> find(String name) {
        Class<?> type = classes.get(name);
        for (ClassLoader loader : byLoader.keySet()) {
            type = type == null ? ClassFiles.load(name, loader) : type;
        }
        return type;
    }

    /** Declines if a class refers by name to another than the one that has the name here. */
    public void requireOneClassPerName() throws Declined {
        for (ClassLoader loader : byLoader.keySet()) {
            for (Map.Entry<String, Class<?>> entry : classes.entrySet()) {
                Class<?> type = entry.getValue();
                if (type.getClassLoader() != loader && !ClassFiles.isPartOfJdk(type) && !type.isHidden()) {
                    Class<?> namesake = ClassFiles.load(entry.getKey(), loader);
                    if (namesake != null && namesake != type && isMentioned(entry.getKey(), loader)) {
                        throw ambiguous(type);
                    }
                }
            }
        }
    }

    /** Initialises a class that is here, and returns what the compiler may know of it. */
    public byte[] classFile(Class<?> type) throws Declined {
        ClassFiles.initialise(type);
        return ClassFiles.isUsable(type) ? ClassFiles.read(type) : new StandIn(type, names::get).classFile();
    }

    private void enter(Class<?> type) throws Declined {
        String name = type.isHidden() ? inventName(type) : ClassFiles.internalName(type);
        if (classes.putIfAbsent(name, type) != null) {
            throw ambiguous(type);
        }
        names.put(type, name);
        if (!ClassFiles.isPartOfJdk(type)) {
            byLoader.putIfAbsent(type.getClassLoader(), new ArrayList<>());
            byLoader.get(type.getClassLoader()).add(type);
        }
    }

    /** The JVM's name has an address in it, which would keep the next run of the program from the code cache. */
    private String inventName(Class<?> hidden) {
        String original = hidden.getName();
        String stem = original.substring(0, original.indexOf(original.contains(LAMBDA) ? LAMBDA : "/"));
        String prefix = stem.replace('.', '/') + (LambdaRecipe.of(hidden) == null ? "$Hidden$" : LAMBDA + "$");
        int number = 1;
        while (classes.containsKey(prefix + number)) {
            number++;
        }
        return prefix + number;
    }

    private boolean isMentioned(String name, ClassLoader loader) throws Declined {
        for (Class<?> type : byLoader.get(loader)) {
            LambdaRecipe lambda = LambdaRecipe.of(type);
            if (lambda == null ? ClassFiles.mentions(type, name) : lambda.body().getOwner().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private static Declined ambiguous(Class<?> type) {
        return new Declined("the kernel's class loaders define two classes named " + type.getName());
    }
}
