package gpujit.programs;

import gpujit.Gpu;
import gpujit.Kernel;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Prints what gpujit throws for a kernel that HotSpot has begun to throw bare exceptions from. */
public final class HotThrows {
    private interface Failing {
        void run() throws Throwable;
    }

    public static void main(String[] arguments) throws Throwable {
        int[] table = new int[10];
        int[] visits = new int[50_000];
        Kernel kernel = switch (arguments[0]) {
            case "lambda" -> i -> table[i]++;
            case "helper", "term" -> i -> increment(table, i);
            case "resumed" -> i -> {
                visits[i]++;
                increment(table, i);
            };
            default -> throw new IllegalArgumentException(arguments[0]);
        };
        heat(() -> kernel.run(table.length));
        // The kernel's code has inlined the helper, whose own code is heated by a call that cannot be inlined.
        MethodHandle helper = MethodHandles.lookup()
                .findStatic(HotThrows.class, "increment", MethodType.methodType(void.class, int[].class, int.class));
        heat(() -> helper.invoke(table, table.length));
        try (Gpu gpu = Gpu.connect()) {
            if (arguments[0].equals("term")) {
                gpu.sumInt(visits.length, i -> {
                    kernel.run(i);
                    return 0;
                });
            } else {
                gpu.forEach(visits.length, kernel);
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " in " + e.getStackTrace()[0].getFileName() + ", visits " + table[0]);
        }
    }

    private static void increment(int[] table, int i) {
        table[i]++;
    }

    private static void heat(Failing code) throws Throwable {
        for (int bareInARow = 0; bareInARow < 100_000;) {
            try {
                code.run();
            } catch (ArrayIndexOutOfBoundsException e) {
                bareInARow = e.getMessage() == null ? bareInARow + 1 : 0;
            }
        }
    }
}
