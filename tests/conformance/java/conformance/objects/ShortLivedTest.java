package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Deopts.NONE;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;
import static conformance.objects.Support.leaveIf;

import conformance.harness.Deopts;
import org.junit.jupiter.api.Test;

/** Objects that live in registers or on a work item's stack behave like any others, also after a deopt. */
class ShortLivedTest {
    private sealed interface Shape permits Point, Circle {
        double size();
    }

    private record Point(float x, long y) implements Shape {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }

        @Override
        public double size() {
            return x + y;
        }
    }

    private record Circle(Point centre, double radius) implements Shape {
        @Override
        public double size() {
            return centre.size() * radius;
        }
    }

    private record Halved(int value) {
        Halved {
            value /= 2;
        }
    }

    private static final class Cell {
        long value;
        byte tiny;
        Cell next;

        Cell(long value, Cell next) {
            this.value = value;
            this.next = next;
        }
    }

    private static final class IntStack {
        private int[] elements = new int[2];
        private int size;

        void push(int value) {
            if (size == elements.length) {
                int[] larger = new int[size * 2];
                for (int k = 0; k < size; k++) {
                    larger[k] = elements[k];
                }
                elements = larger;
            }
            elements[size++] = value;
        }

        int pop() {
            return elements[--size];
        }
    }

    private static Shape choose(int which, int i, Shape old) {
        return switch (which) {
            case 0 -> new Point(i, -i);
            case 1 -> new Circle(new Point(1, i), 0.5);
            case 2 -> old;
            default -> null;
        };
    }

    @Test
    void aRecordCarriedRoundADivergentLoop() {
        check(in -> {
            double[] out = in.doubles(N);
            return i -> {
                Point sum = new Point(0, 0);
                for (int k = 0; k < i % 6; k++) {
                    sum = k % 2 == i % 2 ? sum.plus(new Point(k, i)) : sum.plus(sum);
                }
                out[i] = sum.size();
            };
        });
    }

    @Test
    void aMergeOfTwoClassesAnOldObjectAndNull() {
        check(in -> {
            Shape[] old = each(Shape[]::new, i -> i % 3 == 0 ? new Point(i, 5) : new Circle(new Point(2, 3), i));
            double[] out = in.doubles(N);
            return i -> {
                Shape shape = choose(i % 4, i, old[i]);
                out[i] = shape == null ? -1 : shape instanceof Circle circle ? circle.radius() : shape.size();
                out[i] += shape == old[i] ? 0.25 : 0;
            };
        });
    }

    @Test
    void aMergeThatEscapesOrIsLiveAtADeopt() {
        check(EVERY_SEVENTH, in -> {
            Shape[] old = each(Shape[]::new, i -> new Point(i, 5));
            Shape[] out = new Shape[2 * N];
            int[] visits = in.ints(N);
            return i -> {
                Shape shape = choose(i % 4, visits[i]++, old[i]);
                leaveEverySeventh(i);
                out[2 * i] = i % 5 == 0 ? null : shape;
                out[2 * i + 1] = shape instanceof Circle circle ? circle.centre() : shape;
            };
        });
    }

    @Test
    void theBestSoFarStartsAsNull() {
        check(in -> {
            long[] keys = in.longs(N + 8);
            Point[] out = new Point[N];
            return i -> {
                Point best = null;
                for (int k = 0; k < i % 8; k++) {
                    Point candidate = keys[i + k] % 3 == 0 ? null : new Point(k, keys[i + k]);
                    if (candidate != null && (best == null || candidate.y() < best.y())) {
                        best = candidate;
                    }
                }
                out[i] = best;
            };
        });
    }

    @Test
    void equalObjectsFromOneSiteAreNotTheSame() {
        check(EVERY_SEVENTH, in -> {
            int[] out = in.ints(N);
            return i -> {
                Point first = new Point(1, 2);
                Point previous = first;
                Point current = first;
                for (int k = 0; k < i % 5; k++) {
                    previous = current;
                    current = (i >> k & 8) == 0 ? new Point(1, 2) : current;
                    out[i] = out[i] * 4 + (previous == current ? 1 : 0) + (previous == first ? 2 : 0);
                }
                leaveEverySeventh(i);
                out[i] = out[i] * 4 + (previous == current ? 1 : 0) + (current == first ? 2 : 0);
            };
        });
    }

    @Test
    void anObjectThatEscapesTwiceIsOne() {
        check(EVERY_SEVENTH, in -> {
            Object[] out = new Object[4 * N];
            return i -> {
                Point point = i % 2 == 0 ? new Point(i, 1) : new Point(2, i);
                Circle circle = new Circle(point, 1);
                if (i % 3 == 0) {
                    out[4 * i] = point;
                }
                leaveEverySeventh(i);
                if (i % 5 < 2) {
                    out[4 * i + 1] = circle;
                }
                out[4 * i + 2] = i % 11 < 5 ? point : null;
                out[4 * i + 3] = out[4 * i] == point ? "same" : "other";
            };
        });
    }

    @Test
    void anObjectMadeBeforeALoopEscapesInIt() {
        check(in -> {
            Point[] out = new Point[4 * N];
            return i -> {
                Point point = new Point(i, 0);
                for (int k = 0; k < i % 5; k++) {
                    out[4 * i + k] = point;
                    point = k == i % 3 ? point.plus(point) : point;
                }
            };
        });
    }

    @Test
    void aMutableObjectInBranchesAndLoops() {
        check(EVERY_SEVENTH, in -> {
            long[] out = in.longs(N);
            return i -> {
                Cell cell = new Cell(out[i]++, null);
                Cell alias = cell;
                for (int k = 0; k < i % 4 + 1; k++) {
                    if ((i >> k & 1) == 0) {
                        alias.value *= 3;
                    } else {
                        cell.tiny -= 100;
                    }
                    leaveIf(i % 7 == 3 && k == i % 4 / 2);
                }
                out[i] += cell.value + alias.tiny;
            };
        });
    }

    @Test
    void aStoreThroughAMergeOfMutableObjects() {
        check(EVERY_SEVENTH, in -> {
            Cell[] old = each(Cell[]::new, i -> new Cell(i, null));
            long[] out = in.longs(N);
            return i -> {
                Cell left = new Cell(1, null);
                Cell right = new Cell(2, left);
                Cell chosen = i % 3 == 0 ? left : i % 3 == 1 ? right : old[i];
                chosen.value += 10;
                leaveEverySeventh(i);
                chosen.value *= 5;
                out[i] = left.value + 100 * right.value + 10_000 * right.next.value;
            };
        });
    }

    @Test
    void aCycleIsRebuiltAtADeopt() {
        check(EVERY_SEVENTH, in -> {
            Object[] out = new Object[N];
            int[] visits = in.ints(N);
            return i -> {
                Cell first = new Cell(visits[i]++, null);
                first.next = new Cell(-i, first);
                Object[] pair = {first, new float[] {i, -0f}, new Circle(new Point(i, i), 2)};
                if (i % 7 == 3) {
                    Thread.onSpinWait();
                    out[i] = pair;
                }
                visits[i] += (int) first.next.next.value;
            };
        });
    }

    /** Its constructor would halve the value again, so the record is never made on the device. */
    @Test
    void aRecordThatChangedItsParameterIsLiveAtADeopt() {
        check(Deopts.where("unsupported", i -> true), in -> {
            int[] out = in.ints(N);
            return i -> {
                Halved halved = new Halved(out[i]++);
                leaveEverySeventh(i);
                out[i] += halved.value();
            };
        });
    }

    @Test
    void scratchArraysWithVaryingIndexes() {
        check(EVERY_SEVENTH, in -> {
            int[] keys = in.ints(N + 8);
            long[] out = in.longs(N);
            return i -> {
                int[] window = new int[i % 8 + 1];
                byte[] counts = new byte[4];
                for (int k = 0; k < window.length; k++) {
                    int at = k;
                    for (; at > 0 && window[at - 1] > keys[i + k]; at--) {
                        window[at] = window[at - 1];
                    }
                    window[at] = keys[i + k];
                    counts[keys[i + k] & 3] += 100;
                }
                out[i]++;
                leaveEverySeventh(i);
                out[i] += window[window.length / 2] + (long) counts[i & 3];
            };
        });
    }

    @Test
    void eachNewScratchArrayIsZero() {
        check(in -> {
            long[] out = in.longs(N);
            return i -> {
                long[] previous = new long[3];
                for (int k = 0; k < i % 6; k++) {
                    long[] row = new long[3];
                    row[(i + k) % 3] += previous[k % 3] + i;
                    out[i] = out[i] * 7 + row[0] + row[1] * 2 + row[2] * 3 + previous[i % 3];
                    previous = row;
                }
            };
        });
    }

    @Test
    void aTemporaryListPointsAtOldObjects() {
        check(EVERY_SEVENTH, in -> {
            Cell[] old = each(Cell[]::new, i -> new Cell(i, null));
            return i -> {
                Cell head = old[i];
                for (int k = 0; k < i % 5; k++) {
                    head = new Cell(k, head);
                }
                old[i].tiny++;
                leaveEverySeventh(i);
                for (; head.next != null; head = head.next) {
                    head.next.value += head.value * 3;
                }
            };
        });
    }

    @Test
    void aTemporaryListEscapesOnlyAfterADeopt() {
        check(EVERY_SEVENTH, in -> {
            Cell[] out = new Cell[N];
            long[] sums = in.longs(N);
            return i -> {
                Cell head = null;
                for (int k = 0; k <= i % 5; k++) {
                    head = new Cell(sums[i]++, head);
                }
                if (i % 7 == 3) {
                    Thread.onSpinWait();
                    out[i] = head;
                }
                sums[i] += head.next == null ? 0 : head.next.value;
            };
        });
    }

    @Test
    void aGrowingStack() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                IntStack stack = new IntStack();
                for (int rest = i; rest > 0; rest /= 2) {
                    stack.push(rest);
                }
                while (stack.size > 0) {
                    out[i] = out[i] * 31 + stack.pop();
                }
            };
        });
    }

    /** Far more garbage than a stack or the first heap could hold. */
    @Test
    void garbageFromALongLoop() {
        check(3, NONE, in -> {
            double[] out = in.doubles(3);
            return i -> {
                Point sum = new Point(0, i);
                for (int k = 0; k < 20_000; k++) {
                    sum = sum.plus(new Circle(new Point(1, k), 2).centre());
                }
                out[i] = sum.size();
            };
        });
    }

    @Test
    void aFailedCheckOnAScratchArray() {
        check(Deopts.FAILURES, in -> {
            int[] out = in.ints(N);
            return i -> {
                int[] pair = {out[i]++, i};
                Point point = i % 50 == 1 ? null : new Point(i, 1);
                out[i] += pair[i % 100 == 0 ? 2 : i & 1] + (int) point.y();
            };
        });
    }
}
