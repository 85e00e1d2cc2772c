package qualify;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one class of the suite. It prints a line as each case ends, so that a log that is cut short still counts. */
public final class Cases implements TestExecutionListener {
    static final String PASSED = "passed: ";
    static final String FAILED = "FAILED: ";

    private int passes;
    private int failures;

    /** Takes the class's full name. */
    public static void main(String[] arguments) {
        Cases cases = new Cases();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(arguments[0])).build(), cases);
        System.exit(cases.passes > 0 && cases.failures == 0 ? 0 : 1);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            failures++;
            System.out.println(FAILED + test.getDisplayName());
            result.getThrowable().ifPresent(Throwable::printStackTrace);
        } else if (test.isTest()) {
            passes++;
            System.out.println(PASSED + test.getDisplayName());
        }
    }
}
