package gpujit.internal.finish;

import gpujit.GpuException;
import gpujit.internal.objects.Kind;
import gpujit.internal.resume.Resumer;
import gpujit.internal.rpc.Reply;
import java.util.Arrays;
import java.util.List;

/**
 * A place where work items leave the device, or a call on a stack, and where the words of its frames come from.
 *
 * @param trace the failing instruction, then the calls that led to it
 * @param valueCount how many values each of the site's records has
 * @param frames outermost first; none if the items have had no effect
 * @param objects those that were replaced by scalars
 * @param resultType the descriptor letter of {@code result}
 * @param result what a lambda's body has returned to the innermost frame, or null
 */
record Site(String reason, String detail, List<Position> trace, int valueCount, boolean hasStack,
        List<FrameSlots> frames, List<Scalars> objects, char resultType, Slot result) {
    /** Stands in for a kernel that never reached the device. */
    static Site ofFallback(Position entry) {
        return new Site("unsupported", "", List.of(entry), 0, false, List.of(), List.of(), 'V', null);
    }

    enum Source {
        CONSTANT, ARGUMENT, ITEM, NEW, OBJECT, RECORD
    }

    /** Where one word comes from. A word that is never read again has no slot. */
    record Slot(Kind kind, Source source, long payload) {
        static Slot parse(Reply slot) {
            if (slot.isNil()) {
                return null;
            }
            String name = slot.get(1).asText();
            Source source = Arrays.stream(Source.values()).filter(known -> known.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new GpuException("gpujitd broke the protocol: unknown source " + name));
            return new Slot(Kind.of(slot.get(0).asText()), source, slot.get(2).asLong());
        }

        static List<Slot> parseAll(Reply slots) {
            return slots.isNil() ? List.of() : slots.asList().stream().map(Slot::parse).toList();
        }
    }

    /** One frame's words. */
    record FrameSlots(Position position, List<Slot> locals, List<Slot> stack, List<Slot> monitors) {
        static FrameSlots parse(Reply frame) {
            return new FrameSlots(Position.parse(frame.get("position")), Slot.parseAll(frame.get("locals")),
                    Slot.parseAll(frame.get("stack")), Slot.parseAll(frame.get("monitors")));
        }
    }

    /** An object's values: an array's elements, or those of the layout's {@code fields} with these indices. */
    record Scalars(Slot identity, Slot classNumber, List<Slot> values, List<Integer> fields) {
        static Scalars parse(Reply object) {
            Reply fields = object.get("fields");
            return new Scalars(Slot.parse(object.get("identity")), Slot.parse(object.get("class")),
                    Slot.parseAll(object.get("values")),
                    fields.isNil() ? List.of() : fields.asList().stream().map(Reply::asInt).toList());
        }
    }

    static Site parse(Reply site) {
        Reply objects = site.get("objects");
        Reply result = site.get("result");
        return new Site(site.get("reason").asText(), site.get("detail").asText(),
                site.get("trace").asList().stream().map(Position::parse).toList(), site.get("values").asInt(),
                site.get("has_stack").asFlag(), site.get("frames").asList().stream().map(FrameSlots::parse).toList(),
                objects.isNil() ? List.of() : objects.asList().stream().map(Scalars::parse).toList(),
                result.isNil() ? 'V' : result.get(0).asText().charAt(0),
                result.isNil() ? null : Slot.parse(result.get(1)));
    }

    /** Returns whether the items have had no effect, and so may simply be run again. */
    boolean afresh() {
        return frames.isEmpty();
    }

    boolean holdsMonitor() {
        return frames.stream().anyMatch(frame -> !frame.monitors().isEmpty());
    }

    /** Returns whether the items are about to raise an exception that the JVM itself creates. */
    boolean isFailedCheck() {
        return reason.endsWith("_check") || reason.equals("zero_divisor") || reason.equals("negative_size");
    }

    /** Returns the way to a failed check, for the interpreter to follow. */
    List<Resumer.Step> stepsToFailure() {
        return !isFailedCheck() ? List.of() : trace.stream()
                .map(at -> new Resumer.Step(at.className(), at.methodName(), at.descriptor(), at.bytecodeIndex()))
                .toList();
    }
}
