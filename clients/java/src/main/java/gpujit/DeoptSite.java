package gpujit;

import java.util.Locale;

/**
 * How many work items left the device at one source line, for one reason.
 *
 * @param reason as {@link Deopt#reason} gives it
 * @param detail as {@link Deopt#detail} gives it
 * @param place the innermost line of the user's own code, or null if none was running, as at a keyed sum's bad key
 * @param combining whether these are a reduction's steps that combine terms, which are no work items of the report
 * @param count how many left
 */
public record DeoptSite(String reason, String detail, StackTraceElement place, boolean combining, long count) {
    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%,d %s%s: %s%s%s", count, combining ? "combining step" : "item",
                count == 1 ? "" : "s", reason, detail.isEmpty() ? "" : " (" + detail + ")",
                place == null ? "" : " at " + place);
    }
}
