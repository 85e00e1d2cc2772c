package gpujit.internal.finish;

import gpujit.GpuException;
import gpujit.internal.graph.DeviceObject;
import gpujit.internal.graph.Rebuilder;
import gpujit.internal.graph.StoredObject;
import gpujit.internal.heap.Memory;
import gpujit.internal.objects.Kind;
import gpujit.internal.objects.LayoutField;
import gpujit.internal.objects.Shape;
import gpujit.internal.resume.Frame;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns one work item's slots into JVM words, and rebuilds the objects that were on its stack or in its registers. */
final class Words extends Rebuilder {
    /** References from here up are the identities of objects that were replaced by scalars. */
    private static final long FIRST_VIRTUAL = 0xF000_0000L;

    private final RunContext run;
    private final long item;
    private final DeoptRecord.Stack stack;
    private final Map<Long, Object> onStack = new HashMap<>();
    /** These are one call's own: none is passed to a real call, and a recursive one has the same identities again. */
    private final Map<Long, Object> virtual = new HashMap<>();
    private DeoptRecord call;

    Words(RunContext run, long item, DeoptRecord.Stack stack) {
        this.run = run;
        this.item = item;
        this.stack = stack;
    }

    /** Moves on to the slots of the record itself, or of one call on its stack. */
    void enter(DeoptRecord next) {
        call = next;
        virtual.clear();
    }

    Object[] all(List<Site.Slot> slots) {
        Object[] words = new Object[slots.size()];
        for (int index = 0; index < words.length; index++) {
            words[index] = word(slots.get(index));
        }
        return words;
    }

    Object word(Site.Slot slot) {
        if (slot == null) {
            return null;
        } else if (slot.source() == Site.Source.NEW) {
            return new Frame.Uninitialized((int) slot.payload());
        }
        return slot.kind() == Kind.REFERENCE ? rebuild(bits(slot)) : slot.kind().box(bits(slot));
    }

    @Override
    protected Object known(long reference) {
        return reference < DeoptRecord.FIRST_IN_STACK ? run.referents().object(reference)
                : made(reference).get(reference);
    }

    @Override
    protected DeviceObject open(long reference) {
        if (reference < FIRST_VIRTUAL && stack != null) {
            long position = (reference - DeoptRecord.FIRST_IN_STACK) * Memory.UNIT_BYTES;
            return StoredObject.at(stack, position, stack.objectBytes(), run.layout());
        }
        for (Site.Scalars scalars : call.site().objects()) {
            if (bits(scalars.identity()) == reference) {
                return new Replaced(reference, run.layout().shape((int) bits(scalars.classNumber())), scalars);
            }
        }
        throw new GpuException("gpujitd broke the protocol: a deopt record refers to an object that it lacks");
    }

    @Override
    protected void remember(long reference, Object object) {
        made(reference).put(reference, object);
    }

    @Override
    protected long mostObjects() {
        return call.site().objects().size() + (stack == null ? 0 : stack.objectBytes() / Memory.UNIT_BYTES);
    }

    private Map<Long, Object> made(long reference) {
        return reference < FIRST_VIRTUAL ? onStack : virtual;
    }

    private long bits(Site.Slot slot) {
        if (slot == null) {
            return 0;
        }
        int index = (int) slot.payload();
        long bits = switch (slot.source()) {
            case CONSTANT -> slot.payload();
            case ARGUMENT -> run.argument(index);
            case ITEM -> index == 0 ? run.job().x(item) : run.job().y(item);
            case OBJECT -> bits(call.site().objects().get(index).identity());
            case RECORD -> call.values()[index];
            case NEW -> throw new GpuException("gpujitd broke the protocol: a field has an uninitialised object");
        };
        return slot.kind() == Kind.REFERENCE ? Integer.toUnsignedLong((int) bits) : bits;
    }

    /** An object that was replaced by scalars. */
    private final class Replaced implements DeviceObject {
        private final long reference;
        private final Shape shape;
        private final Site.Scalars scalars;

        Replaced(long reference, Shape shape, Site.Scalars scalars) {
            this.reference = reference;
            this.shape = shape;
            this.scalars = scalars;
        }

        @Override
        public long reference() {
            return reference;
        }

        @Override
        public Shape shape() {
            return shape;
        }

        @Override
        public int length() {
            return scalars.values().size();
        }

        @Override
        public long bits(LayoutField field) {
            int index = scalars.fields().indexOf(field.index());
            return index < 0 ? 0 : element(index);
        }

        @Override
        public long element(int index) {
            return Words.this.bits(scalars.values().get(index));
        }

        @Override
        public void copyPrimitives(Object object) {
            for (LayoutField field : shape.fields()) {
                if (!field.isReference()) {
                    field.member().setBits(object, bits(field));
                }
            }
        }

        @Override
        public void copyElements(Object array) {
            for (int index = 0; index < length(); index++) {
                Array.set(array, index, shape.elements().box(element(index)));
            }
        }
    }
}
