package conformance.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Java source, indented as it is written. */
final class SourceText {
    private final List<String> lines = new ArrayList<>();
    private int depth;

    /** With no arguments, the format is the line itself. */
    void line(String format, Object... arguments) {
        String line = arguments.length == 0 ? format : String.format(Locale.ROOT, format, arguments);
        lines.add("    ".repeat(depth) + line);
    }

    void include(SourceText other) {
        other.lines.forEach(this::line);
    }

    void open(String format, Object... arguments) {
        line(format + " {", arguments);
        depth++;
    }

    /** Ends a block and begins the next part of the same statement. */
    void reopen(String clause) {
        depth--;
        open("} " + clause);
    }

    void close() {
        close("");
    }

    void close(String ending) {
        depth--;
        line("}" + ending);
    }

    @Override
    public String toString() {
        return String.join("\n", lines) + "\n";
    }
}
