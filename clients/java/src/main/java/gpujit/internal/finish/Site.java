package gpujit.internal.finish;

import gpujit.GpuException;
import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.KernelMethod;
import gpujit.internal.resume.Frame;
import gpujit.internal.resume.Resumer;
import gpujit.internal.rpc.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * A place where the work items of one run left the device, and how to rebuild their frames.
 *
 * @param trace the failing instruction, then the calls that led to it
 * @param valueCount how many values each of the site's records has
 * @param afresh whether the items have had no effect, in which case the one layout is the kernel's entry
 */
record Site(String reason, String detail, List<Position> trace, int valueCount, boolean afresh, List<Layout> layouts) {
    private static final Word DEAD = (x, y, values) -> null;

    /** Where one local or operand comes from. */
    interface Word {
        Object valueFor(int x, int y, long[] values);
    }

    /** One frame's words. */
    record Layout(Position position, List<Word> locals, List<Word> stack) {
    }

    /** Reads a site of a run that gave the daemon these objects, by reference. */
    static Site parse(Reply site, BoundKernel kernel, Map<Long, Object> objects) {
        List<Layout> layouts = new ArrayList<>();
        for (Reply frame : site.get("frames").asList()) {
            layouts.add(new Layout(Position.parse(frame.get("position")), words(frame.get("locals"), kernel, objects),
                    words(frame.get("stack"), kernel, objects)));
        }
        return new Site(site.get("reason").asText(), site.get("detail").asText(),
                site.get("trace").asList().stream().map(Position::parse).toList(), site.get("values").asInt(),
                layouts.isEmpty(), layouts.isEmpty() ? List.of(entry(kernel)) : layouts);
    }

    /** Returns the stand-in for a kernel that never reached the device. */
    static Site entryOf(BoundKernel kernel) {
        Layout entry = entry(kernel);
        return new Site("unsupported", "", List.of(entry.position()), 0, true, List.of(entry));
    }

    /** Returns whether the items are about to raise an exception that the JVM itself creates. */
    boolean isFailedCheck() {
        return reason.endsWith("_check") || reason.equals("zero_divisor");
    }

    /** Returns the way to a failed check, for the interpreter to follow. */
    List<Resumer.Step> stepsToFailure() {
        return !isFailedCheck() ? List.of() : trace.stream()
                .map(at -> new Resumer.Step(at.className(), at.methodName(), at.descriptor(), at.bytecodeIndex()))
                .toList();
    }

    /** Returns an item's frames, outermost first. */
    List<Frame> frames(int x, int y, long[] values) {
        List<Frame> frames = new ArrayList<>(layouts.size());
        for (Layout layout : layouts) {
            Position position = layout.position();
            frames.add(new Frame(position.className(), position.methodName(), position.descriptor(),
                    position.bytecodeIndex(), fill(layout.locals(), x, y, values), fill(layout.stack(), x, y, values)));
        }
        return frames;
    }

    private static Object[] fill(List<Word> words, int x, int y, long[] values) {
        Object[] filled = new Object[words.size()];
        for (int index = 0; index < filled.length; index++) {
            filled[index] = words.get(index).valueFor(x, y, values);
        }
        return filled;
    }

    private static Layout entry(BoundKernel kernel) {
        KernelMethod method = kernel.method();
        List<Word> locals = new ArrayList<>();
        for (int argument = 0; argument < kernel.arguments().length; argument++) {
            Object value = kernel.word(argument);
            locals.add(constant(value));
            if (!method.isReference(argument) && (value instanceof Long || value instanceof Double)) {
                locals.add(DEAD);
            }
        }
        for (int dimension = 0; dimension < method.dimensions(); dimension++) {
            locals.add(coordinate(dimension));
        }
        Position start = new Position(method.className(), method.name(), method.descriptor(), 0, 0);
        return new Layout(start, locals, List.of());
    }

    private static List<Word> words(Reply words, BoundKernel kernel, Map<Long, Object> objects) {
        return words.asList().stream().map(word -> word.isNil() ? DEAD : word(word, kernel, objects)).toList();
    }

    private static Word word(Reply word, BoundKernel kernel, Map<Long, Object> objects) {
        LongFunction<Object> decoder = decoder(word.get(0).asText(), objects);
        long payload = word.get(2).asLong();
        return switch (word.get(1).asText()) {
            case "constant" -> constant(decoder.apply(payload));
            case "argument" -> constant(kernel.word((int) payload));
            case "item" -> coordinate((int) payload);
            case "record" -> (x, y, values) -> decoder.apply(values[(int) payload]);
            default -> throw new GpuException("gpujitd broke the protocol: unknown source " + word.get(1).asText());
        };
    }

    private static LongFunction<Object> decoder(String type, Map<Long, Object> objects) {
        return switch (type) {
            case "I" -> bits -> (int) bits;
            case "J" -> bits -> bits;
            case "F" -> bits -> Float.intBitsToFloat((int) bits);
            case "D" -> Double::longBitsToDouble;
            case "L" -> bits -> object(Integer.toUnsignedLong((int) bits), objects);
            default -> throw new GpuException("gpujitd broke the protocol: unknown type " + type);
        };
    }

    private static Object object(long reference, Map<Long, Object> objects) {
        Object object = objects.get(reference);
        if (object == null && reference != 0) {
            throw new GpuException("gpujitd broke the protocol: a record refers to no object of this call");
        }
        return object;
    }

    private static Word constant(Object value) {
        return (x, y, values) -> value;
    }

    private static Word coordinate(int dimension) {
        return (x, y, values) -> dimension == 0 ? x : y;
    }
}
