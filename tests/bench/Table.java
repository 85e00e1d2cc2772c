import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table that also lines up in a terminal. The first column is set to the left, and the rest right. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    Table(String first, List<String> more) {
        add(first, more);
    }

    void add(String first, List<String> more) {
        List<String> row = new ArrayList<>(List.of(first));
        row.addAll(more);
        rows.add(row);
    }

    void print(String caption) {
        List<String> lines = new ArrayList<>(rows.stream().map(this::line).toList());
        lines.add(1, columns().mapToObj(column -> "-".repeat(width(column) + 1) + (column == 0 ? "-" : ":"))
                .collect(Collectors.joining("|", "|", "|")));
        System.out.printf("%n%s%n%n%s%n", caption, String.join("\n", lines));
    }

    static String ratio(double ratio) {
        return String.format(Locale.ROOT, "%.2f", ratio);
    }

    static String verdict(boolean met) {
        return met ? "met" : "missed";
    }

    private String line(List<String> row) {
        return columns().mapToObj(column -> ("%" + (column == 0 ? "-" : "") + width(column) + "s")
                .formatted(row.get(column))).collect(Collectors.joining(" | ", "| ", " |"));
    }

    private IntStream columns() {
        return IntStream.range(0, rows.get(0).size());
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }
}
