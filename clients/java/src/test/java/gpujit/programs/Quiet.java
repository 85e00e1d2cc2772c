package gpujit.programs;

import gpujit.Gpu;
import gpujit.GpuException;
import gpujit.Report;

/** Takes every path that might draw a warning from the JVM, prints one line, and exits without closing. */
public final class Quiet {
    public static void main(String[] arguments) {
        int[] values = new int[100_000];
        int[] none = {};
        try {
            Report report = Gpu.connect().forEach(values.length, i -> {
                values[i]++;
                try {
                    values[i] += i == 7 ? none[i] : 0;
                } catch (ArrayIndexOutOfBoundsException e) {
                    values[i] += 41;
                }
            });
            System.out.println(report.device() + " " + report.deoptCount() + " " + values[7]);
        } catch (GpuException failure) {
            System.out.println(failure.getMessage());
        }
    }
}
