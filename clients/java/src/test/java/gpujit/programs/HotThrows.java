package gpujit.programs;

import gpujit.Gpu;
import gpujit.Kernel;

/** Prints what gpujit throws for a kernel that HotSpot has begun to throw bare exceptions from. */
public final class HotThrows {
    public static void main(String[] arguments) {
        int[] table = new int[10];
        int[] visits = new int[50_000];
        Kernel kernel = switch (arguments[0]) {
            case "lambda" -> i -> table[i]++;
            case "helper" -> i -> increment(table, i);
            case "resumed" -> i -> {
                visits[i]++;
                increment(table, i);
            };
            default -> throw new IllegalArgumentException(arguments[0]);
        };
        heat(kernel, table.length);
        try (Gpu gpu = Gpu.connect()) {
            gpu.forEach(visits.length, kernel);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " in " + e.getStackTrace()[0].getFileName() + ", visits " + table[0]);
        }
    }

    private static void increment(int[] table, int i) {
        table[i]++;
    }

    private static void heat(Kernel kernel, int failingItem) {
        for (int bareInARow = 0; bareInARow < 100_000;) {
            try {
                kernel.run(failingItem);
            } catch (ArrayIndexOutOfBoundsException e) {
                bareInARow = e.getMessage() == null ? bareInARow + 1 : 0;
            }
        }
    }
}
