import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every contender's result on every workload, and the tables that are made of them. */
final class Results {
    /** A workload, or several whose geometric mean is meant. */
    record Row(String title, List<String> workloads) {
        boolean isMean() {
            return workloads.size() > 1;
        }
    }

    private final List<String> names;
    private final Map<Contender, Map<String, Result>> results = new EnumMap<>(Contender.class);

    Results(List<String> names) {
        this.names = names;
    }

    void add(String name, Result result) {
        results.computeIfAbsent(result.contender(), unused -> new HashMap<>()).put(name, result);
    }

    /** Those that took part, but for the stream. */
    List<Contender> challengers() {
        return results.keySet().stream().filter(contender -> contender != Contender.STREAM).toList();
    }

    /** The standard workloads and their mean, then the others and the mean of all. */
    List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (int count = 1; count <= names.size(); count++) {
            String name = names.get(count - 1);
            rows.add(new Row(name, List.of(name)));
            boolean endsGroup = count == names.size()
                    || Workload.STANDARD.contains(name) != Workload.STANDARD.contains(names.get(count));
            if (endsGroup && count > 1) {
                rows.add(new Row("Mean of " + count, names.subList(0, count)));
            }
        }
        return rows;
    }

    /** The geometric mean of one contender's speed over another's. It has no value unless both have every time. */
    Optional<Double> speed(Contender contender, Contender baseline, List<String> workloads) {
        double logarithms = workloads.stream()
                .mapToDouble(name -> Math.log(millis(baseline, name) / millis(contender, name))).sum();
        return Optional.of(Math.exp(logarithms / workloads.size())).filter(Double::isFinite);
    }

    void print(String device) {
        printTimes(device);
        printSpeeds();
        if (device.equals("cpu") && names.containsAll(Workload.STANDARD)) {
            printTargets();
        }
    }

    private Optional<Result> result(Contender contender, String name) {
        return Optional.ofNullable(results.getOrDefault(contender, Map.of()).get(name));
    }

    private double millis(Contender contender, String name) {
        return result(contender, name).flatMap(Result::timing).map(Timing::median).orElse(Double.NaN);
    }

    private void printTimes(String device) {
        Table table = new Table("Workload", results.keySet().stream().map(contender -> contender.title).toList());
        for (String name : names) {
            table.add(name, results.keySet().stream().map(contender -> result(contender, name).map(Result::toString)
                    .orElse(contender.folder == null ? "FAILED" : "")).toList());
        }
        table.print("Whole calls in milliseconds, with gpujit on `" + device + "`:");
    }

    private void printSpeeds() {
        boolean hasIspc = results.containsKey(Contender.ISPC);
        List<String> titles = new ArrayList<>(challengers().stream().map(contender -> contender.title).toList());
        if (hasIspc) {
            titles.add("Kept, over ISPC's AVX2");
        }
        Table table = new Table("Workload", titles);
        for (Row row : rows()) {
            List<String> cells = new ArrayList<>(
                    challengers().stream().map(contender -> cell(contender, Contender.STREAM, row)).toList());
            if (hasIspc) {
                cells.add(cell(Contender.KEPT, Contender.ISPC, row));
            }
            table.add(row.isMean() ? "**" + row.title() + "**" : row.title(), cells);
        }
        table.print("Speed over the parallel stream's. Means are geometric:");
    }

    private String cell(Contender contender, Contender baseline, Row row) {
        return speed(contender, baseline, row.workloads()).map(Table::ratio).orElse("");
    }

    private void printTargets() {
        List<String> standard = Workload.STANDARD;
        String worst = standard.stream().min(Comparator.comparing(
                name -> speed(Contender.KEPT, Contender.STREAM, List.of(name)).orElse(0.0))).orElseThrow();
        Table table = new Table("Speed", List.of("Measured", "At least", "Target"));
        table.add("Arrays kept, over the stream", against(speed(Contender.KEPT, Contender.STREAM, standard), 4.5));
        table.add("Arrays kept, over ISPC's AVX2", against(speed(Contender.KEPT, Contender.ISPC, standard), 1.2));
        table.add("Arrays kept, over the stream, at worst (" + worst + ")",
                against(speed(Contender.KEPT, Contender.STREAM, List.of(worst)), 0.9));
        table.add("With copies, over the stream", against(speed(Contender.COPIES, Contender.STREAM, standard), 2.5));
        table.print("The targets, on the first " + standard.size() + " workloads:");
    }

    private static List<String> against(Optional<Double> speed, double least) {
        return List.of(speed.map(Table::ratio).orElse(""), String.valueOf(least),
                speed.map(measured -> Table.verdict(measured >= least)).orElse("not measured"));
    }
}
