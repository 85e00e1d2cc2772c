package conformance.generator;

import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.List;

/** What a statement or an expression may refer to at one point of a method. */
final class Scope {
    enum Role {
        CAPTURED,
        LOCAL,
        /** Assigned only by its loop, so that the loop ends. */
        COUNTER
    }

    /** A uniform variable is only assigned uniform values. Divergent control flow may still make it vary. */
    record Variable(String name, Primitive type, Role role, boolean uniform) {
    }

    private final List<Variable> variables = new ArrayList<>();
    private final List<String> loops = new ArrayList<>();
    private final Primitive result;
    private int depth;
    private boolean inTry;

    /** The outermost scope of a method. {@code result} is null if it is void. */
    Scope(Primitive result) {
        this.result = result;
    }

    Scope nested() {
        Scope inner = new Scope(result);
        inner.variables.addAll(variables);
        inner.loops.addAll(loops);
        inner.depth = depth + 1;
        inner.inTry = inTry;
        return inner;
    }

    Scope inLoop(String label, Variable counter) {
        Scope inner = nested();
        inner.loops.add(label);
        inner.variables.add(counter);
        return inner;
    }

    Scope inTry() {
        Scope inner = nested();
        inner.inTry = true;
        return inner;
    }

    void declare(Variable variable) {
        variables.add(variable);
    }

    List<Variable> variables() {
        return variables;
    }

    List<Variable> variables(Role role) {
        return variables.stream().filter(variable -> variable.role() == role).toList();
    }

    /** The labels of the enclosing loops. */
    List<String> loops() {
        return loops;
    }

    Primitive result() {
        return result;
    }

    int depth() {
        return depth;
    }

    boolean isInTry() {
        return inTry;
    }
}
