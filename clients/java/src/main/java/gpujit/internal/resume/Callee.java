package gpujit.internal.resume;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;

/** A method that is about to begin, and its operands: any receiver, then a word for each parameter. */
record Callee(MethodCode method, Object[] operands) {
    /** The method's first locals, in which a {@code long} or {@code double} takes two places. */
    Object[] words() {
        List<Object> words = new ArrayList<>();
        Type[] types = method.operandTypes();
        for (int i = 0; i < types.length; i++) {
            words.add(operands[i]);
            if (types[i].getSize() == 2) {
                words.add(null);
            }
        }
        return words.toArray();
    }

    /** Takes the operands of the caller's current instruction off its stack, and returns the new frame. */
    Activation enter(Activation caller) {
        caller.drop(StackEffect.of(caller.instruction()).popped());
        return new Activation(method, words(), caller);
    }
}
