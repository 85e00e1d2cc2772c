package gpujit.internal.agent;

import gpujit.internal.classes.Witness;
import java.lang.instrument.Instrumentation;

/**
 * Where {@code -javaagent:gpujit.jar} begins. It offloads a program's parallel streams, in four steps:
 *
 * <ol>
 * <li>{@link Rewriter} puts {@link Hooks} around each terminal operation, and into the linking of each lambda.
 * <li>Every stream stays the JDK's own. At a terminal operation, {@link Pipelines} reads what it has been asked to do.
 * <li>The call's {@link Site} times it, and a {@link Profile} says when the device is worth a try.
 * <li>An {@link Offload} runs it there. Until that has succeeded neither the heap nor the stream has changed, so
 *     whatever goes wrong, the remedy is one: the real stream runs.
 * </ol>
 *
 * <p>What runs for every program, up to the first parallel stream, has no lambdas: linking one would delay start-up.
 */
public final class Agent {
    private static final int WRONG_USAGE = 2;

    private static Instrumentation instrumentation;
    private static boolean reports;
    private static boolean isEager;

    private Agent() {
    }

    /** Takes options that are separated by commas. The agent may be named twice, as by {@code JAVA_TOOL_OPTIONS}. */
    public static void premain(String options, Instrumentation given) {
        for (String option : options == null ? new String[0] : options.split(",")) {
            take(option.strip());
        }
        if (instrumentation == null) {
            instrumentation = given;
            Witness.install(new LoadedClasses());
            given.addTransformer(new Rewriter(), true);
        }
    }

    static Instrumentation instrumentation() {
        return instrumentation;
    }

    static boolean reports() {
        return reports;
    }

    /** Returns whether to offload all that may be, gain or no gain. */
    static boolean isEager() {
        return isEager;
    }

    private static void take(String option) {
        if (option.equals("report")) {
            if (!reports) {
                Runtime.getRuntime().addShutdownHook(new Summary(System.err));
            }
            reports = true;
        } else if (option.equals("eager")) {
            isEager = true;
        } else if (!option.isEmpty()) {
            // An exception here would abort the JVM as if it had crashed.
            System.err.println("gpujit: the agent has no option \"" + option + "\". Its options are report and eager");
            System.exit(WRONG_USAGE);
        }
    }
}
