package gpujit.internal.agent;

import gpujit.internal.classes.LambdaRecipe;
import gpujit.internal.support.Declined;
import java.io.PrintStream;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The shutdown hook that prints, for each call site, where it ran and what that gained, or else why not. */
final class Summary extends Thread {
    private static final int MOST_UNHOOKED = 20;
    /** Why each of the first few such classes was left as it was. */
    private static final Map<String, String> UNHOOKED = new TreeMap<>();

    private final PrintStream output;

    /** Takes the stream now, because the program may replace it. */
    Summary(PrintStream output) {
        super("gpujit-report");
        this.output = output;
    }

    static void noteUnhooked(String className, String reason) {
        synchronized (UNHOOKED) {
            if (UNHOOKED.size() < MOST_UNHOOKED) {
                UNHOOKED.put(className.replace('/', '.'), reason);
            }
        }
    }

    /** Names a pipeline's functions, since one site may serve many. */
    static String nameOf(Pipeline pipeline) {
        StringJoiner names = new StringJoiner(", ");
        for (Pipeline.Function function : pipeline.functions()) {
            try {
                SerializedLambda lambda = LambdaRecipe.reveal(function.object());
                names.add(lambda.getImplClass().replace('/', '.') + "." + lambda.getImplMethodName());
            } catch (Declined | RuntimeException | LinkageError other) {
                names.add(function.object().getClass().getName());
            }
        }
        return names.toString();
    }

    @Override
    public void run() {
        List<String> lines = new ArrayList<>();
        lines.add(Site.all().isEmpty() ? "gpujit: no parallel stream ended in a call that the agent takes"
                : "gpujit: parallel streams, by call site");
        new TreeMap<>(Site.all()).forEach((place, site) -> {
            lines.add(place);
            site.profiles().values().stream().map(Profile::standing)
                    .sorted(Comparator.comparing(Profile.Standing::name).thenComparingInt(Profile.Standing::items))
                    .forEach(standing -> lines.add("  " + describe(standing)));
            new TreeMap<>(site.passedOver()).forEach(
                    (reason, count) -> lines.add("  " + calls(count.sum()) + " on the JVM, because " + reason));
        });
        synchronized (UNHOOKED) {
            UNHOOKED.forEach((name, reason) -> lines.add(name + " was left alone, because " + reason));
        }
        output.println(String.join(System.lineSeparator(), lines));
        output.flush();
    }

    static String describe(Profile.Standing standing) {
        StringJoiner places = new StringJoiner(", ").setEmptyValue("on the JVM");
        if (standing.deviceCalls() > 0) {
            places.add(calls(standing.deviceCalls()) + " on " + standing.device() + time(standing.deviceNanos()));
        }
        if (standing.jvmCalls() > 0) {
            places.add(calls(standing.jvmCalls()) + " on the JVM" + time(standing.jvmNanos()));
        }
        String outcome = standing.whyJvm() != null ? ", because " + standing.whyJvm()
                : standing.jvmCalls() == 0 ? ""
                : format(": %.1f times as fast", standing.jvmNanos() / standing.deviceNanos());
        return format("%s, %,d elements: %s%s", standing.name(), standing.items(), places, outcome);
    }

    private static String calls(long count) {
        return format("%,d %s", count, count == 1 ? "call" : "calls");
    }

    private static String time(double nanos) {
        return format(" at %.2f ms", nanos / 1e6);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
