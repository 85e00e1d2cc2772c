package qualify;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The command line. */
final class Options {
    static final String USAGE = """
            Usage: qualify [OPTION]... [NAME]...

            Runs the self-test, the benchmarks and the conformance suite on each GPU of this host.
            Given NAMEs, such as RangeTest or saxpy, it runs only those classes and workloads.

              --device NAME    Only this device, such as cuda:1, hsa:0 or cpu, or a driver's, such as cuda
              --only PART      Only the suite, or only the benchmarks
              --sanitize       Run a smaller suite, and no benchmark, under the host's compute-sanitizer
              --minutes N      The time for everything (8)
              --jobs N         Classes to run at once (one for each core, up to 12)
              --scale-down N   Divide the sizes of the largest cases by N (1, or 100 with --sanitize)
              --logs FOLDER    Where to keep the logs (a new folder beside the temporary files)

            Exits with 0 if all passed, 1 on a failure or if there is no GPU, 2 on wrong usage, and
            3 if nothing failed but the time ran out.
            """;

    /** Each job has two workers, and each of those takes some of the GPU's memory. */
    private static final int MOST_JOBS = 12;

    String device;
    boolean suite = true;
    boolean benchmarks = true;
    boolean sanitize;
    boolean help;
    int minutes = 8;
    int jobs = Math.min(Runtime.getRuntime().availableProcessors(), MOST_JOBS);
    int scaleDown;
    Path logs;
    final List<String> classes = new ArrayList<>();
    final List<String> workloads = new ArrayList<>();

    /** Throws IllegalArgumentException, with what is wrong. */
    Options(String[] arguments) {
        Iterator<String> words = List.of(arguments).iterator();
        while (words.hasNext()) {
            String word = words.next();
            switch (word) {
                case "--device" -> device = value(word, words);
                case "--only" -> only(value(word, words));
                case "--sanitize" -> sanitize = true;
                case "--minutes" -> minutes = number(word, words);
                case "--jobs" -> jobs = number(word, words);
                case "--scale-down" -> scaleDown = number(word, words);
                case "--logs" -> logs = Path.of(System.getProperty("qualify.caller")).resolve(value(word, words));
                case "--help", "-h" -> help = true;
                default -> name(word);
            }
        }
        boolean everything = classes.isEmpty() && workloads.isEmpty();
        suite &= everything || !classes.isEmpty();
        benchmarks &= !sanitize && (everything || !workloads.isEmpty());
        if (!suite && !benchmarks) {
            throw new IllegalArgumentException("together, these arguments leave nothing to run");
        }
        if (scaleDown == 0) {
            scaleDown = sanitize ? 100 : 1;
        }
    }

    boolean wants(String name) {
        return device == null ? !name.equals("cpu") : name.equals(device) || name.startsWith(device + ":");
    }

    private void only(String part) {
        suite = part.equals("suite");
        benchmarks = part.equals("benchmarks");
        if (!suite && !benchmarks) {
            throw new IllegalArgumentException("--only takes suite or benchmarks, not " + part);
        }
    }

    private void name(String word) {
        if (word.startsWith("-")) {
            throw new IllegalArgumentException("there is no option " + word);
        }
        (word.endsWith("Test") ? classes : workloads).add(word);
    }

    private static String value(String option, Iterator<String> words) {
        if (!words.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return words.next();
    }

    private static int number(String option, Iterator<String> words) {
        String value = value(option, words);
        if (!value.matches("[1-9][0-9]{0,5}")) {
            throw new IllegalArgumentException(option + " takes a whole number from 1 to 999999, not " + value);
        }
        return Integer.parseInt(value);
    }
}
