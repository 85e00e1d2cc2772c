package gpujit.internal.objects;

import gpujit.GpuException;
import gpujit.internal.classes.Namespace;
import gpujit.internal.heap.Access;
import gpujit.internal.heap.ElementType;
import gpujit.internal.heap.Memory;
import gpujit.internal.resume.Resumer;
import gpujit.internal.rpc.Reply;
import gpujit.internal.support.Declined;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How one kernel's objects are laid out, with each class and field tied to the JVM's. */
public final class Layout {
    private static final int GLOBALS = 10;

    private final boolean needsGraph;
    private final boolean allocates;
    private final boolean synchronises;
    private final Namespace classes;
    private final Resumer resumer;
    private final Map<Class<?>, Shape> byClass = new HashMap<>();
    private final List<Shape> frames = new ArrayList<>();
    /** By kind: for the arrays that are not arguments. */
    private final Access[] elements = new Access[Kind.values().length];
    private Shape[] byNumber = new Shape[GLOBALS];
    private boolean writesObjects;

    /** Reads a {@code layout} whose names are those of {@code classes}. */
    public Layout(Reply layout, Namespace classes) throws Declined {
        this.needsGraph = layout.get("needs_graph").asFlag();
        this.allocates = layout.get("allocates").asFlag();
        this.synchronises = layout.get("synchronises").asFlag();
        this.classes = classes;
        this.resumer = new Resumer(classes::find);
        for (ElementType type : ElementType.values()) {
            add(new Shape(type.heapClass(), type.arrayClass(), Memory.UNIT_BYTES, List.of(), null, null));
        }
        for (Kind kind : Kind.values()) {
            Reply usage = layout.get("elements").get(kind.ordinal());
            boolean read = usage.get(0).asFlag();
            boolean written = usage.get(1).asFlag();
            // References that nobody reads need not be sent, and a change to one still shows.
            elements[kind.ordinal()] = kind == Kind.REFERENCE && written && !read ? Access.FILL
                    : Access.of(read, written);
            writesObjects |= written;
        }
        for (Reply field : layout.get("fields").asList()) {
            writesObjects |= field.get(5).asFlag();
        }
        for (Reply shape : layout.get("classes").asList()) {
            add(parse(shape, layout.get("fields")));
        }
    }

    /** Returns whether a run needs a graph. If not, only the headers of objects are looked at. */
    public boolean needsGraph() {
        return needsGraph;
    }

    /** Returns whether work items may add objects to the graph. */
    public boolean allocates() {
        return allocates;
    }

    /** Returns whether the code uses a volatile field, an atomic or a monitor. */
    public boolean synchronises() {
        return synchronises;
    }

    /** Returns whether work items may write to an existing object other than an argument of primitives. */
    public boolean writesObjects() {
        return writesObjects;
    }

    /** Returns the classes that the layout's names stand for. */
    public Namespace classes() {
        return classes;
    }

    /** Returns a resumer for frames in those classes. */
    public Resumer resumer() {
        return resumer;
    }

    /** Returns the shape of the static fields. */
    public Shape globals() {
        return shape(GLOBALS);
    }

    /** Returns the shapes of calls on a stack. */
    public List<Shape> frames() {
        return frames;
    }

    /** Returns the shape of a class, or null if the layout lacks it. */
    public Shape shapeOf(Class<?> type) {
        return byClass.get(type);
    }

    /** Returns the shape that the daemon means by a number. */
    public Shape shape(int number) {
        if (number < 0 || number >= byNumber.length || byNumber[number] == null) {
            throw new GpuException("gpujitd broke the protocol: its layout has no class " + number);
        }
        return byNumber[number];
    }

    /** Returns what work items may do to an array of this kind that is not an argument. */
    public Access elements(Kind kind) {
        return elements[kind.ordinal()];
    }

    private void add(Shape shape) {
        if (shape.number() >= byNumber.length) {
            byNumber = Arrays.copyOf(byNumber, 2 * shape.number());
        }
        byNumber[shape.number()] = shape;
        if (shape.type() != null) {
            byClass.put(shape.type(), shape);
        } else if (shape.frameSite() != null) {
            frames.add(shape);
        }
    }

    private Shape parse(Reply shape, Reply allFields) throws Declined {
        String form = shape.get("form").asText();
        String name = shape.get("name").asName();
        Class<?> type = form.equals("object") || form.equals("array") ? classes.resolve(name) : null;
        List<LayoutField> fields = new ArrayList<>();
        for (Reply index : shape.get("fields").asList()) {
            fields.add(field(index.asInt(), allFields.get(index.asInt()), type != null || form.equals("globals")));
        }
        Reply site = shape.get("site");
        return new Shape(shape.get("number").asInt(), type, shape.get("bytes").asInt(), fields,
                form.equals("frame") ? site : null,
                () -> form.equals("lambda") ? lambdaMaker(site, fields) : objectMaker(name, type));
    }

    private LayoutField field(int index, Reply field, boolean inJvm) throws Declined {
        String name = field.get(1).asName();
        String descriptor = field.get(2).asName();
        return new LayoutField(index, name, Kind.of(descriptor), field.get(3).asInt(), field.get(4).asFlag(),
                field.get(5).asFlag(), inJvm ? Member.find(field.get(0).asName(), name, descriptor, classes) : null);
    }

    private static Maker objectMaker(String name, Class<?> type) {
        Maker mirrored = Mirrors.maker(name, type);
        return mirrored != null || type == null ? mirrored : Maker.of(type);
    }

    private Maker lambdaMaker(Reply site, List<LayoutField> captured) {
        Reply at = site.get("trace").get(0);
        var step = new Resumer.Step(at.get(0).asName(), at.get(1).asName(), at.get(2).asName(), at.get(3).asInt());
        List<String> names = new ArrayList<>();
        for (int position = 1; position <= captured.size(); position++) {
            names.add("arg$" + position);
        }
        return Maker.from(names, values -> resumer.lambda(step, values));
    }
}
