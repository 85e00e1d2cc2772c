package conformance.generator;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The command line of a {@link Campaign}. */
final class CampaignOptions {
    private static final String USAGE = """
            Usage: tests/fuzz/kernels.sh [OPTION...] [DEVICE=COUNT...]
            Compares generated kernels with the JVM. The default is cpu=20000 hsa:0=2000 hsa:1=2000 cuda=2000.
            DEVICE@PROGRAM uses another gpujitd than the build's.

              --minutes N       Run for so long, with the counts as proportions
              --seed N          The first kernel. The default is 0
              --stress MODES    Use this $GPUJIT_STRESS throughout, and not each in turn
              --registers N     The same for the cap on registers. 0 is none
              --stop-after N    Give up on a device after so many mismatches. The default is 5
              --no-shrinking    Keep a kernel that fails as it is
              --failures DIR    Where to leave such kernels. The default is build/fuzz/kernels
            """;
    /** More times than any campaign could go through its counts. */
    private static final long ENDLESS = 1_000_000;

    final Map<String, Long> counts = new LinkedHashMap<>();
    Duration time = Duration.ofDays(ENDLESS);
    long seed;
    long mostMismatches = 5;
    boolean shrinks = true;
    Path failures = Path.of("build/fuzz/kernels");
    private String modes;
    private int registers = -1;

    static CampaignOptions parseOrExit(String[] arguments) {
        CampaignOptions options = new CampaignOptions();
        try {
            options.parse(new ArrayDeque<>(List.of(arguments)));
        } catch (IllegalArgumentException wrong) {
            System.err.print("kernels.sh: " + wrong.getMessage() + "\n" + USAGE);
            System.exit(2);
        }
        return options;
    }

    private void parse(Deque<String> words) {
        boolean isTimed = false;
        while (!words.isEmpty()) {
            String word = words.pop();
            switch (word) {
                case "--minutes" -> {
                    time = Duration.ofMillis((long) (60_000 * Double.parseDouble(value(word, words, "\\d*\\.?\\d+"))));
                    isTimed = true;
                }
                case "--seed" -> seed = Long.parseLong(value(word, words, "\\d{1,18}"));
                case "--stress" -> modes = value(word, words, ".*");
                case "--registers" -> registers = Integer.parseInt(value(word, words, "\\d{1,9}"));
                case "--stop-after" -> mostMismatches = Long.parseLong(value(word, words, "[1-9]\\d{0,8}"));
                case "--no-shrinking" -> shrinks = false;
                case "--failures" -> failures = Path.of(value(word, words, ".+"));
                case "--help" -> {
                    System.out.print(USAGE);
                    System.exit(0);
                }
                default -> {
                    if (!word.matches("[a-z][\\w:]*(@[^=]+)?=[1-9]\\d{0,8}")) {
                        throw new IllegalArgumentException("'" + word + "' is no option, and no DEVICE=COUNT");
                    }
                    counts.put(word.split("=")[0], Long.valueOf(word.split("=")[1]));
                }
            }
        }
        if (counts.isEmpty()) {
            parse(new ArrayDeque<>(List.of("cpu=20000", "hsa:0=2000", "hsa:1=2000", "cuda=2000")));
        }
        if (isTimed) {
            counts.replaceAll((device, count) -> count * ENDLESS);
        }
    }

    private static String value(String option, Deque<String> words, String pattern) {
        String value = words.poll();
        if (value == null || !value.matches(pattern)) {
            throw new IllegalArgumentException(
                    option + (value == null ? " needs a value" : " cannot be '" + value + "'"));
        }
        return value;
    }

    long largestCount() {
        return Collections.max(counts.values());
    }

    Stress override(Stress usual) {
        return new Stress(modes == null ? usual.modes() : modes, registers < 0 ? usual.registers() : registers);
    }
}
