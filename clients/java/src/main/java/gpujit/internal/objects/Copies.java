package gpujit.internal.objects;

import gpujit.internal.heap.Access;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The arrays that one call has copied out of the JDK's strings, lists and atomic arrays, whose own are closed to us.
 * The device takes each for its owner's field, and what it changes in one must be passed on to the owner.
 */
public final class Copies {
    /** By owner. Only arguments are asked for twice: a walk comes to each object once. */
    private final Map<Object, Object> ofArguments;
    private final boolean forArguments;
    private final List<Copy> changeable = new ArrayList<>();
    private final List<Runnable> forwardings = new ArrayList<>();
    private Object latest;

    /** Passes on to an owner the elements in which its copy now differs from what it was. */
    interface Forwarder {
        void forward(Object owner, Object before, Object now);
    }

    private record Copy(Object owner, Object array, Forwarder forwarder) {
    }

    /** Starts the copies of a call's derived arguments. */
    public Copies() {
        ofArguments = new IdentityHashMap<>(2);
        forArguments = true;
    }

    /** Starts the copies of a graph, which include those of the arguments. */
    public Copies(Copies arguments) {
        ofArguments = arguments.ofArguments;
        forArguments = false;
        changeable.addAll(arguments.changeable);
    }

    /** Remembers the arrays that a run may write, as they are before it. */
    public void expectWrites(Function<Object, Access> access) {
        forwardings.clear();
        for (Copy copy : changeable) {
            if (access.apply(copy.array()).writes()) {
                int length = Array.getLength(copy.array());
                Object before = Array.newInstance(copy.array().getClass().getComponentType(), length);
                System.arraycopy(copy.array(), 0, before, 0, length);
                forwardings.add(() -> copy.forwarder().forward(copy.owner(), before, copy.array()));
            }
        }
    }

    /** Passes on what has been written back to the arrays. */
    public void forward() {
        for (Runnable forwarding : forwardings) {
            forwarding.run();
        }
    }

    /** Returns whether this is the copy that has just been made, to which nothing else can refer. */
    public boolean isFresh(Object object) {
        return object == latest;
    }

    /** The forwarder is null if the owner never changes. */
    Object copyOf(Object owner, Function<Object, Object> copier, Forwarder forwarder) {
        Object array = ofArguments.isEmpty() ? null : ofArguments.get(owner);
        if (array == null) {
            array = copier.apply(owner);
            latest = array;
            if (forArguments) {
                ofArguments.put(owner, array);
            }
            if (forwarder != null) {
                changeable.add(new Copy(owner, array, forwarder));
            }
        }
        return array;
    }
}
