package conformance.generator;

import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What a kernel may capture. Only that which it does is declared, in the scenario that this writes around it. */
final class Captures {
    private static final Pattern NAME = Pattern.compile("(?<![.\\w])[a-z]\\w*");

    /** The value is asked for last, since an array's length may depend on all its uses. */
    private record Declaration(String type, String name, Supplier<String> value, boolean isForEachCall) {
    }

    private final List<Declaration> declarations = new ArrayList<>();
    private int names;

    Captures() {
        declarations.add(new Declaration("Throwable[]", "caught", () -> "in.caught()", true));
    }

    String newName(String stem) {
        return stem + names++;
    }

    /** Returns the name. The value may use those declared before. */
    String declare(String type, String name, Supplier<String> value) {
        declarations.add(new Declaration(type, name, value, false));
        return name;
    }

    String array(Primitive type, String name, int seed, int length) {
        return declare(type + "[]", name, () -> "in.seeded(" + seed + ")." + type + "s(" + length + ")");
    }

    /** If two values differ, the scenario makes a second call, which runs the same code. */
    String number(Primitive type, String first, String second) {
        String name = newName("c");
        boolean changes = !first.equals(second);
        String value = changes ? "call == 0 ? " + first + " : " + second : first;
        declarations.add(new Declaration(type.toString(), name, () -> value, changes));
        return name;
    }

    /** The whole source, given the class's other members and the statement that makes a call. */
    String scenario(String className, SourceText members, SourceText call) {
        Set<String> used = new HashSet<>();
        addNames(call.toString(), used);
        SourceText once = new SourceText();
        SourceText eachTime = new SourceText();
        for (int place = declarations.size() - 1; place >= 0; place--) {
            if (used.contains(declarations.get(place).name())) {
                addNames(declarations.get(place).value().get(), used);
            }
        }
        declarations.stream().filter(each -> used.contains(each.name())).forEach(each -> (each.isForEachCall()
                ? eachTime : once).line(each.type() + " " + each.name() + " = " + each.value().get() + ";"));
        eachTime.include(call);

        SourceText text = new SourceText();
        text.line("import conformance.harness.*;");
        text.line("import static conformance.generator.Things.*;");
        text.open("public class " + className + " implements Scenario");
        text.include(members);
        text.open("public void play(Inputs in, Calls calls)");
        text.include(once);
        if (eachTime.toString().contains("call == 0")) {
            text.open("for (int call = 0; call < 2; call++)");
            text.include(eachTime);
            text.close();
        } else {
            text.include(eachTime);
        }
        text.close();
        text.close();
        return text.toString();
    }

    private static void addNames(String source, Set<String> names) {
        NAME.matcher(source).results().map(MatchResult::group).forEach(names::add);
    }
}
