import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws each contender's speed over the parallel stream's as bars, in two columns on one scale. */
final class Chart {
    /** Middle tones on no background, which read on light and dark pages, and to those who confuse red and green. */
    private static final Map<Contender, String> COLOURS = Map.of(Contender.KEPT, "#1f77e0", Contender.COPIES, "#7db8f5",
            Contender.ISPC, "#d9730d", Contender.ISPC_AVX512, "#f0b866", Contender.APARAPI, "#9a8fb0");
    private static final String INK = "#757e89";

    private static final int COLUMN_WIDTH = 420;
    private static final int NAME_WIDTH = 100;
    private static final int LONGEST_BAR = 280;
    private static final int BAR_PITCH = 12;
    private static final int ROW_GAP = 12;
    private static final int LEGEND_PITCH = 166;
    private static final int TOP = 66;

    private final Results results;
    private final String device;
    private final double pixelsPerUnit;
    private final StringBuilder shapes = new StringBuilder();

    Chart(Results results, String device) {
        this.results = results;
        this.device = device;
        this.pixelsPerUnit = LONGEST_BAR / results.rows().stream()
                .flatMap(row -> contendersIn(row).stream().map(contender -> speed(contender, row)))
                .reduce(1.0, Math::max);
    }

    void write(Path file) throws IOException {
        String title = "Speed over a parallel stream (the dashed line), with gpujit on " + device
                + ". Longer is better. Means are geometric.";
        add("<title>%s</title>", title);
        add("<text x='4' y='18' font-size='14' font-weight='bold'>%s</text>", title);
        drawLegend();

        List<Results.Row> rows = results.rows();
        int half = rows.stream().mapToInt(this::height).sum() / 2;
        int split = 0;
        for (int used = 0; used < half; split++) {
            used += height(rows.get(split));
        }
        int bottom = Math.max(drawColumn(rows.subList(0, split), NAME_WIDTH),
                drawColumn(rows.subList(split, rows.size()), COLUMN_WIDTH + NAME_WIDTH));
        Files.writeString(file, String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' role='img'
                  font-family='Helvetica, Arial, sans-serif' font-size='13' fill='%3$s'>
                %4$s</svg>
                """, 2 * COLUMN_WIDTH, bottom, INK, shapes));
    }

    private void drawLegend() {
        int x = 4;
        for (Contender contender : results.challengers()) {
            add("<rect x='%d' y='32' width='12' height='12' fill='%s'/>", x, COLOURS.get(contender));
            add("<text x='%d' y='43'>%s</text>", x + 18, contender.title);
            x += LEGEND_PITCH;
        }
    }

    /** Returns where the column ends. */
    private int drawColumn(List<Results.Row> rows, int left) {
        int top = TOP;
        for (Results.Row row : rows) {
            drawRow(row, left, top);
            top += height(row);
        }
        if (!rows.isEmpty()) {
            add("<path d='M%.1f %dV%d' stroke='%s' stroke-dasharray='3 3'/>", left + pixelsPerUnit, TOP - ROW_GAP / 2,
                    top - ROW_GAP / 2, INK);
        }
        return top;
    }

    private void drawRow(Results.Row row, int left, int top) {
        add("<text x='%d' y='%d' text-anchor='end' font-weight='%s'>%s</text>", left - 8,
                top + (height(row) - ROW_GAP) / 2 + 4, row.isMean() ? "bold" : "normal", row.title());
        int y = top;
        for (Contender contender : contendersIn(row)) {
            double speed = speed(contender, row);
            add("<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>", left, y, speed * pixelsPerUnit,
                    BAR_PITCH - 1, COLOURS.get(contender));
            add("<text x='%.1f' y='%d' font-size='11'>%.1f</text>", left + Math.max(speed, 1) * pixelsPerUnit + 4,
                    y + BAR_PITCH - 2, speed);
            y += BAR_PITCH;
        }
    }

    private List<Contender> contendersIn(Results.Row row) {
        return results.challengers().stream()
                .filter(contender -> results.speed(contender, Contender.STREAM, row.workloads()).isPresent()).toList();
    }

    private double speed(Contender contender, Results.Row row) {
        return results.speed(contender, Contender.STREAM, row.workloads()).orElseThrow();
    }

    private int height(Results.Row row) {
        return contendersIn(row).size() * BAR_PITCH + ROW_GAP;
    }

    private void add(String format, Object... values) {
        shapes.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
