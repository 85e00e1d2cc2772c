package gpujit.internal.objects;

import gpujit.GpuException;
import gpujit.internal.heap.Header;
import gpujit.internal.heap.Memory;
import gpujit.internal.rpc.Reply;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One class as one kernel lays it out. Its arrays of fields are shared, and must not be changed. */
public final class Shape {
    private static final LayoutField[] NO_FIELDS = {};

    private final int number;
    private final Class<?> type;
    private final int bytes;
    private final Kind elements;
    private final LayoutField[] fields;
    private final LayoutField[] references;
    private final LayoutField[] followed;
    private final LayoutField[] writtenReferences;
    private final boolean isWritten;
    private final Transfers store;
    private final Transfers loadChanges;
    private final Transfers load;
    private final Reply site;
    private final Supplier<Maker> makers;
    private volatile Making making;

    /** A maker, with its ingredients among the fields. One that the layout lacks is null. */
    public record Making(Maker maker, LayoutField[] ingredients) {
    }

    Shape(int number, Class<?> type, int bytes, List<LayoutField> fields, Reply site, Supplier<Maker> makers) {
        this.number = number;
        this.type = type;
        this.bytes = bytes;
        this.elements = type != null && type.isArray() ? Kind.of(type.getComponentType().descriptorString()) : null;
        this.fields = fields.toArray(NO_FIELDS);
        List<LayoutField> references = new ArrayList<>();
        List<LayoutField> followed = new ArrayList<>();
        List<LayoutField> writtenReferences = new ArrayList<>();
        List<Transfer> stores = new ArrayList<>();
        List<Transfer> changes = new ArrayList<>();
        List<Transfer> loads = new ArrayList<>();
        for (LayoutField field : fields) {
            if (field.isReference()) {
                references.add(field);
                addIf(field.read(), followed, field);
                addIf(field.written(), writtenReferences, field);
            } else {
                int size = field.kind().bytes();
                // One that is only written is sent too, or a write of what happened to be there would go unseen.
                addIf(field.read() || field.written(), stores,
                        new Transfer.Store(field.member(), field.offset(), size));
                addIf(field.written(), changes, new Transfer.LoadChange(field.member(), field.offset(), size));
                loads.add(new Transfer.Load(field.member(), field.offset(), size));
            }
        }
        this.references = references.toArray(NO_FIELDS);
        this.followed = followed.toArray(NO_FIELDS);
        this.writtenReferences = writtenReferences.toArray(NO_FIELDS);
        this.isWritten = !writtenReferences.isEmpty() || !changes.isEmpty();
        this.store = new Transfers(stores);
        this.loadChanges = new Transfers(changes);
        this.load = new Transfers(loads);
        this.site = site;
        this.makers = makers;
    }

    /** Returns the number in its objects' headers. */
    public int number() {
        return number;
    }

    /** Returns the JVM's class, or null if it has none. */
    public Class<?> type() {
        return type;
    }

    /** Returns the kind of an array's elements, or null. */
    public Kind elements() {
        return elements;
    }

    /** Returns whether this is an array of primitives. */
    public boolean isPrimitiveArray() {
        return elements != null && elements != Kind.REFERENCE;
    }

    /** Returns an object's size, or an array's without its elements. */
    public int bytes() {
        return bytes;
    }

    /** Returns the size of an object, or of an array of this length, before it is rounded up. */
    public long bytes(int length) {
        return elements == null ? bytes : bytes + (long) length * elements.bytes();
    }

    /** Returns the length for an object's header. */
    public int lengthOf(Object object) {
        return elements == null ? 0 : Array.getLength(object);
    }

    /** Returns an object's header. */
    public Header headerOf(Object object) {
        return new Header(number, lengthOf(object), bytes(lengthOf(object)) - Memory.UNIT_BYTES);
    }

    /** Returns all the fields, in the layout's order. */
    public LayoutField[] fields() {
        return fields;
    }

    /** Returns the fields that are references. */
    public LayoutField[] references() {
        return references;
    }

    /** Returns the references whose objects must be sent. */
    public LayoutField[] followed() {
        return followed;
    }

    /** Returns the references that work items may write. */
    public LayoutField[] writtenReferences() {
        return writtenReferences;
    }

    /** Returns whether they may write any field. */
    public boolean isWritten() {
        return isWritten;
    }

    /** Returns what sends an object's primitives. */
    public Transfers store() {
        return store;
    }

    /** Returns what writes back those of them that have changed. */
    public Transfers loadChanges() {
        return loadChanges;
    }

    /** Returns what sets all the primitives of a blank object. */
    public Transfers load() {
        return load;
    }

    /** Returns the site of the call that a frame stands for, or null if this is no frame. */
    public Reply frameSite() {
        return site;
    }

    /** Returns how to rebuild an object that is no array. Most classes are never asked, so it is found late. */
    public Making making() {
        if (making == null) {
            Maker maker = makers.get();
            if (maker == null) {
                throw new GpuException("gpujitd broke the protocol: no work item can make one of class " + number);
            }
            making = new Making(maker, maker.ingredients().stream().map(this::named).toArray(LayoutField[]::new));
        }
        return making;
    }

    private LayoutField named(String name) {
        for (LayoutField field : fields) {
            if (field.name().equals(name)) {
                return field;
            }
        }
        return null;
    }

    private static <T> void addIf(boolean wanted, List<T> list, T element) {
        if (wanted) {
            list.add(element);
        }
    }
}
