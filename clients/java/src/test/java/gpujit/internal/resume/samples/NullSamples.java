package gpujit.internal.resume.samples;

import java.util.List;

/** Each action that can meet a null, and each way to describe where it came from. */
public final class NullSamples {
    private static NullSamples shared;
    private static int[] sharedInts;

    private NullSamples next;
    private long wide;
    private int index;
    private int[][] rows;

    NullSamples() {
    }

    private static NullSamples none(String text, Object[] objects, StringBuilder builder, long number, List<?> list) {
        return null;
    }

    private static int zero() {
        return 0;
    }

    private void accept(double real, String text) {
        wide = (long) real;
    }

    static void actions(List<Object> log, int variant) throws Exception {
        Object nothing = null;
        NullSamples sample = null;
        switch (variant) {
            case 0 -> log.add(((boolean[]) nothing)[0]);
            case 1 -> log.add(((char[]) nothing)[0]);
            case 2 -> log.add(((short[]) nothing)[0]);
            case 3 -> log.add(((int[]) nothing)[0]);
            case 4 -> log.add(((long[]) nothing)[0]);
            case 5 -> log.add(((float[]) nothing)[0]);
            case 6 -> log.add(((double[]) nothing)[0]);
            case 7 -> log.add(((Object[]) nothing)[0]);
            case 8 -> ((byte[]) nothing)[0] = 1;
            case 9 -> ((long[]) nothing)[variant] = sample == null ? 1L << variant : 2;
            case 10 -> ((double[]) nothing)[0] = variant * 0.5 + 1e9;
            case 11 -> ((Object[]) nothing)[0] = "text " + variant;
            case 12 -> ((float[]) nothing)[1] += 1;
            case 13 -> log.add(((int[]) nothing).length);
            case 14 -> throw (Exception) nothing;
            case 15 -> {
                synchronized (nothing) {
                    log.add("entered");
                }
            }
            case 16 -> log.add(sample.wide);
            case 17 -> sample.wide = 3;
            case 18 -> sample.wide++;
            case 19 -> sample.accept(1, "text");
            case 20 -> nothing.toString();
            case 21 -> ((String) nothing).regionMatches(0, "text", 0, 0);
            case 22 -> ((List<?>) nothing).toArray(new Object[0]);
            case 23 -> log.add((Integer) nothing + 1);
            default -> log.add(((int[]) nothing).clone());
        }
    }

    void paths(List<Object> log, int variant) {
        int[][] table = new int[400][];
        int[] indexes = {0};
        int[][][][][][][] deep = new int[1][1][1][1][1][1][];
        NullSamples cycle = new NullSamples();
        cycle.next = cycle;
        switch (variant) {
            case 0 -> log.add(shared.wide);
            case 1 -> log.add(next.wide);
            case 2 -> log.add(cycle.next.next.rows[0]);
            case 3 -> log.add(cycle.next.next.next.next.next.next.rows[0]);
            case 4 -> log.add(table[0][0]);
            case 5 -> log.add(table[100][0]);
            case 6 -> log.add(table[300][0]);
            case 7 -> log.add(table[variant][0]);
            case 8 -> log.add(table[variant + 1][0]);
            case 9 -> log.add(table[indexes[index]][0]);
            case 10 -> log.add(table[zero()][0]);
            case 11 -> log.add(deep[0][0][0][0][0][0][0]);
            case 12 -> log.add(none("", null, null, 0, log).wide);
            case 13 -> log.add(new NullSamples().next.wide);
            case 14 -> log.add(((int[]) null).length);
            case 15 -> log.add((variant > 0 ? sharedInts : indexes)[0]);
            case 16 -> log.add((variant < 0 ? indexes : sharedInts)[0]);
            case 17 -> log.add((new int[1][])[0][0]);
            case 18 -> log.add(java.util.Objects.requireNonNull(table)[0][0]);
            case 19 -> log.add(table[variant > 0 ? 1 : 2][0]);
            case 20 -> log.add((indexes = sharedInts)[0]);
            default -> log.add(table[variant++][variant]);
        }
    }

    static void parameter(List<Object> log, int variant, String text) {
        log.add(text.length());
    }

    void parameterAssignedEarlier(List<Object> log, int variant, String text) {
        if (variant < 0) {
            text = "assigned";
        }
        log.add(text.length());
    }

    static void parameterAssignedLater(List<Object> log, int variant, String text) {
        for (int i = 0; i < 2; i++) {
            log.add(text.length());
            text = "assigned";
        }
    }

    static void parameterInHandler(List<Object> log, int variant, String text) {
        text = variant < 0 ? "assigned" : null;
        try {
            log.add(1 / variant);
        } catch (ArithmeticException e) {
            log.add(text.length());
        }
    }

    static void parameterAfterReturn(List<Object> log, int variant, String text) {
        if (variant == 0) {
            text = "assigned";
            return;
        }
        switch (variant) {
            case 1 -> log.add(text.length());
            case 2 -> text = "other";
            default -> log.add(text.isEmpty());
        }
    }
}
