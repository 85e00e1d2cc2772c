package gpujit.programs.streams;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a case, and gives a pattern for all that the eager agent is to report of the streams that end in it. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Runs {
    /** Matches a line that has calls on the device, and no others. */
    String ON_DEVICE = "elements: \\d+ calls? on cpu at [0-9.]+ ms$";

    /** Each line must match one of these, and each of these a line. None stands for no line at all. */
    String[] value() default ON_DEVICE;
}
