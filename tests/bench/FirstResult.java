import gpujit.Gpu;
import java.io.IOException;

/** A small program, for overheads.py. It prints a result and where it ran, then idles until its input ends. */
public final class FirstResult {
    private FirstResult() {
    }

    /** Takes {@code loop} or {@code gpujit}, and a count. It links no lambda but the kernel, since those are slow. */
    public static void main(String[] arguments) throws IOException {
        int[] doubled = new int[Integer.parseInt(arguments[1])];
        if (arguments[0].equals("loop")) {
            for (int i = 0; i < doubled.length; i++) {
                doubled[i] = 2 * i;
            }
            finish(doubled, "jvm");
            return;
        }
        try (Gpu gpu = Gpu.connect()) {
            finish(doubled, gpu.forEach(doubled.length, i -> doubled[i] = 2 * i).device());
        }
    }

    private static void finish(int[] doubled, String device) throws IOException {
        System.out.println(String.join(" ", String.valueOf(doubled[doubled.length - 1]), device));
        System.in.read();
    }
}
