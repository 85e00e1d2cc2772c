package conformance.generator;

import java.util.Locale;

/** Java source, indented as it is written. */
final class SourceText {
    private final StringBuilder text = new StringBuilder();
    private int depth;

    void line(String format, Object... arguments) {
        text.append("    ".repeat(depth)).append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }

    void open(String format, Object... arguments) {
        line(format + " {", arguments);
        depth++;
    }

    /** Ends a block and begins the next part of the same statement. */
    void reopen(String clause) {
        depth--;
        open("} %s", clause);
    }

    void close() {
        close("");
    }

    void close(String ending) {
        depth--;
        line("}%s", ending);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
